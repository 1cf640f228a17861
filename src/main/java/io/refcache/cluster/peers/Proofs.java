package io.refcache.cluster.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How peers show each other that they know a token, without sending it. The caller fetches a
 * challenge, and adds a random nonce. From these, the call's subject and the token, both sides make
 * the key of a {@link Seal}. Its first tags go into the headers of the request and of the answer.
 *
 * <p>A challenge names one process and a moment on its own clock, and a nonce is taken once while
 * that is recent. So no proof works twice, and a stranger's calls leave nothing to remember.
 */
final class Proofs {
  static final String ANSWER = "Refcache-Proof";
  static final Pattern CHALLENGE = Pattern.compile("([0-9a-f-]{36})\\.(\\d{1,18})");

  private static final String SCHEME = "Refcache-Proof ";
  private static final Pattern PROOF =
      Pattern.compile(SCHEME + "(" + CHALLENGE + ") ([0-9a-f-]{36}) ([0-9a-f]{32})");
  private static final Duration RECENT = Duration.ofSeconds(10);
  private static final int MOST_NONCES = 100_000;

  /** One side of a call, which rests on {@code token}. */
  record Session(String token, Seal seal) {
    String tagOfAnswer(Buffer body) {
      return HexFormat.of().formatHex(seal.tag(body));
    }

    boolean acceptsAnswer(Buffer body, @Nullable String tag) {
      return seal.verify(
          body,
          tag != null && tag.matches("[0-9a-f]{32}") ? HexFormat.of().parseHex(tag) : new byte[0]);
    }
  }

  record Call(Session session, String authorization) {}

  private final Tokens tokens;
  private final String process = UUID.randomUUID().toString();
  private final long started = System.nanoTime();

  /** None may be evicted early, so past the limit proofs are refused. */
  private final Cache<String, Boolean> nonces =
      Caffeine.newBuilder().executor(Runnable::run).expireAfterWrite(RECENT.plusSeconds(1)).build();

  Proofs(Tokens tokens) {
    this.tokens = tokens;
  }

  /** A channel is for one node, so that whoever has a dead one's address cannot pass it on. */
  static String channelTo(UUID node) {
    return ChannelMessages.PATH + " " + node;
  }

  String challenge() {
    return process + "." + uptimeMillis();
  }

  /** {@code subject} is the path, or {@link #channelTo}. */
  Call prove(String challenge, String subject, Buffer body) {
    String token = tokens.first();
    String nonce = UUID.randomUUID().toString();
    var seal = new Seal(key(token, challenge, nonce, subject), true);
    String tag = HexFormat.of().formatHex(seal.tag(body));
    return new Call(new Session(token, seal), SCHEME + String.join(" ", challenge, nonce, tag));
  }

  /** Null unless the header proves one of the tokens, for this very request. */
  @Nullable Session check(@Nullable String authorization, String subject, Buffer body) {
    Matcher proof = PROOF.matcher(String.valueOf(authorization));
    if (!proof.matches() || !proof.group(2).equals(process)) {
      return null;
    }
    long age = uptimeMillis() - Long.parseLong(proof.group(3));
    if (age < 0 || age > RECENT.toMillis()) {
      return null;
    }
    String nonce = proof.group(4);
    for (String token : tokens.all()) {
      var seal = new Seal(key(token, proof.group(1), nonce, subject), false);
      if (seal.verify(body, HexFormat.of().parseHex(proof.group(5)))) {
        return isNew(nonce) ? new Session(token, seal) : null;
      }
    }
    return null;
  }

  private boolean isNew(String nonce) {
    nonces.cleanUp();
    return nonces.estimatedSize() < MOST_NONCES && nonces.asMap().putIfAbsent(nonce, true) == null;
  }

  private byte[] key(String token, String challenge, String nonce, String subject) {
    return Hashing.hmacSha256(tokens.databaseKey().getBytes(UTF_8))
        .hashString(String.join("\n", token, challenge, nonce, subject), UTF_8)
        .asBytes();
  }

  private long uptimeMillis() {
    return Duration.ofNanos(System.nanoTime() - started).toMillis();
  }
}

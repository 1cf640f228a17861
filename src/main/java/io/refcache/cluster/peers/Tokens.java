package io.refcache.cluster.peers;

import static com.google.common.base.Preconditions.checkArgument;
import static io.refcache.settings.PeerSettings.FROM_DATABASE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tokens of the management routes. The first is used, and all are accepted. */
public final class Tokens {
  /** A shorter one could be guessed from its fingerprint. */
  private static final int LONG_ENOUGH = 32;

  private record InForce(List<String> configured, List<String> resolved) {}

  private final Supplier<String> databaseSecret;
  private final String databaseKey;
  private volatile InForce inForce;

  Tokens(List<String> configured, Supplier<String> databaseSecret, String databaseKey) {
    this.databaseKey = databaseKey;
    this.databaseSecret = Suppliers.memoize(databaseSecret::get);
    this.inForce = resolve(configured.isEmpty() ? List.of(FROM_DATABASE) : configured);
  }

  /** Says whether they differ from those in force. May block. */
  boolean renew(List<String> configured) {
    List<String> old = inForce.configured();
    if (configured.isEmpty() ? old.equals(List.of(FROM_DATABASE)) : old.equals(configured)) {
      return false;
    }
    checkArgument(
        !configured.isEmpty(),
        "the list is empty; for the database's secret, write: %s",
        FROM_DATABASE);
    inForce = resolve(configured);
    return true;
  }

  /** Tells how far a rotation has come here, and nothing of the tokens. The operator reads it. */
  public String fingerprints() {
    return inForce.configured().stream().map(Tokens::fingerprint).collect(joining(","));
  }

  List<String> configured() {
    return inForce.configured();
  }

  String first() {
    return all().get(0);
  }

  List<String> all() {
    return inForce.resolved();
  }

  /** Goes into every proof, and unlike a token is never sent. */
  String databaseKey() {
    return databaseKey;
  }

  static String bearer(String token) {
    return "Bearer " + token;
  }

  /** The token in an {@code Authorization} header, found in a time that tells nothing of them. */
  @Nullable String borneBy(@Nullable String header) {
    String found = null;
    if (header != null) {
      for (String token : all()) {
        if (MessageDigest.isEqual(header.getBytes(UTF_8), bearer(token).getBytes(UTF_8))) {
          found = token;
        }
      }
    }
    return found;
  }

  private InForce resolve(List<String> configured) {
    return new InForce(
        configured,
        configured.stream()
            .map(token -> token.equals(FROM_DATABASE) ? databaseSecret.get() : token)
            .toList());
  }

  private static String fingerprint(String token) {
    if (token.length() < LONG_ENOUGH) {
      return token.equals(FROM_DATABASE) ? token : "short";
    }
    return Hashing.sha256().hashString(token, UTF_8).toString().substring(0, 8);
  }
}

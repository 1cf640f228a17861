package io.refcache.peers;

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

/** The tokens of the management routes. The first is sent, and all are accepted. */
public final class Tokens {
  /** A shorter one could be guessed from its fingerprint. */
  private static final int LONG_ENOUGH = 32;

  private record InForce(List<String> configured, List<String> headers) {}

  private final Supplier<String> databaseSecret;
  private volatile InForce inForce;

  Tokens(List<String> configured, Supplier<String> databaseSecret) {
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

  String header() {
    return inForce.headers().get(0);
  }

  /** Checks an {@code Authorization} header, in a time that tells nothing of the tokens. */
  boolean accept(@Nullable String header) {
    boolean accepted = false;
    if (header != null) {
      for (String valid : inForce.headers()) {
        accepted |= MessageDigest.isEqual(header.getBytes(UTF_8), valid.getBytes(UTF_8));
      }
    }
    return accepted;
  }

  private InForce resolve(List<String> configured) {
    return new InForce(
        configured,
        configured.stream()
            .map(token -> "Bearer " + (token.equals(FROM_DATABASE) ? databaseSecret.get() : token))
            .toList());
  }

  private static String fingerprint(String token) {
    if (token.length() < LONG_ENOUGH) {
      return token.equals(FROM_DATABASE) ? token : "short";
    }
    return Hashing.sha256().hashString(token, UTF_8).toString().substring(0, 8);
  }
}

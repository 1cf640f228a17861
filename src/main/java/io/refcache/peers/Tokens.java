package io.refcache.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tokens of the management routes. The first is sent, and all are accepted. */
public final class Tokens {
  private final List<String> headers;

  public Tokens(List<String> tokens) {
    this.headers = tokens.stream().map(token -> "Bearer " + token).toList();
  }

  String header() {
    return headers.get(0);
  }

  /** Checks an {@code Authorization} header, in a time that tells nothing of the tokens. */
  public boolean accept(@Nullable String header) {
    boolean accepted = false;
    if (header != null) {
      for (String valid : headers) {
        accepted |= MessageDigest.isEqual(header.getBytes(UTF_8), valid.getBytes(UTF_8));
      }
    }
    return accepted;
  }
}

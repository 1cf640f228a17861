package io.refcache.api.http;

import java.io.IOException;
import java.io.UncheckedIOException;

/** A response body that is computed piece by piece, by one thread at a time. */
@FunctionalInterface
public interface BodyWriter {
  /** A piece ends with the item that brings it to this size. */
  int PIECE_BYTES = 64 * 1024;

  /** Appends the next piece, and says whether another follows. May block. */
  boolean writeNext(ChargedBuffer out) throws IOException;

  /** Appends pieces until {@code out} holds {@code bytes}, and says whether more follow. */
  default boolean fill(ChargedBuffer out, long bytes) {
    try {
      boolean more = true;
      while (more && out.size() < bytes) {
        more = writeNext(out);
      }
      return more;
    } catch (IOException e) {
      // Jackson wraps what the buffer throws.
      throw e.getCause() instanceof RuntimeException cause ? cause : new UncheckedIOException(e);
    }
  }
}

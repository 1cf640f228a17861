package io.refcache.api.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;

/** A response body that is computed piece by piece, by one thread at a time. */
@FunctionalInterface
public interface Chunks {
  /** A piece ends with the item that brings it to this size. */
  int PIECE_BYTES = 64 * 1024;

  /** Appends the next piece, and says whether another follows. May block. */
  boolean writeNext(ByteArrayOutputStream out) throws IOException;

  static Chunks of(Object json) {
    return out -> {
      out.write(Json.write(json));
      return false;
    };
  }
}

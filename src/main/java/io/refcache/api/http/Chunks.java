package io.refcache.api.http;

import java.io.IOException;
import java.io.OutputStream;

/** A response body that is computed piece by piece, by one thread at a time. */
@FunctionalInterface
public interface Chunks {
  /** Appends the next piece, and says whether another follows. May block. */
  boolean writeNext(OutputStream out) throws IOException;

  static Chunks of(Object json) {
    return out -> {
      out.write(Json.write(json));
      return false;
    };
  }
}

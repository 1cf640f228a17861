package io.refcache.model;

import org.jspecify.annotations.Nullable;

/**
 * The database could not answer. For a write, the outcome may be unknown, so this is never reported
 * as a conflict. The message is fit for clients.
 */
public final class UnavailableException extends RuntimeException {
  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

package io.refcache.model;

import org.jspecify.annotations.Nullable;

/**
 * The database or a store could not answer. The message is fit for clients. A write that fails with
 * this changed nothing, unless it is an {@link OutcomeUnknownException}.
 */
public sealed class UnavailableException extends RuntimeException
    permits OutcomeUnknownException, StorageRefusedException {
  public UnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}

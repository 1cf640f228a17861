package io.refcache.model;

import org.jspecify.annotations.Nullable;

/** A write may have been applied, or may yet be. It must never be reported as a conflict. */
public final class OutcomeUnknownException extends UnavailableException {
  public OutcomeUnknownException(String cause, @Nullable Throwable failure) {
    super(cause + ", and the change may or may not have been applied.", failure);
  }
}

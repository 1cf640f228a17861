package io.refcache.model;

/** A bounded queue is full. Nothing was changed, and the caller may try again. */
public class OverloadedException extends RuntimeException {
  public OverloadedException(String message) {
    super(message, null, false, false);
  }
}

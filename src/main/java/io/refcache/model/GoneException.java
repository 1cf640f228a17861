package io.refcache.model;

/** A request goes on from a state that is no longer on record. The message is fit for clients. */
public final class GoneException extends RuntimeException {
  public GoneException(String message) {
    super(message, null, false, false);
  }
}

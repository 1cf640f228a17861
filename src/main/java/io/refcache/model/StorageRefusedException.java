package io.refcache.model;

/**
 * A warehouse's store has refused the server, and would again: its settings or rights are wrong.
 */
public final class StorageRefusedException extends UnavailableException {
  public StorageRefusedException(String message) {
    super(message, null);
  }
}

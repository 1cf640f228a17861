package io.refcache.store;

import io.refcache.model.Receipt;

/** Receipts of writes that were refused, for a protocol that repeats a refusal to a retry. */
public interface Refusals {
  /**
   * Stores the receipt unless its key has one, and returns the one that the key has now. No write
   * with that key is applied afterwards.
   */
  Receipt keep(Receipt refusal);
}

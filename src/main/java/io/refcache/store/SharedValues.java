package io.refcache.store;

import java.util.function.UnaryOperator;

/**
 * Small texts that belong to no branch, so that no merge or reset changes them. Every node caches
 * them under holds, as it does refs: a read is never stale, and a hit asks nobody.
 *
 * <p>A name begins with {@link io.refcache.model.ValueUpdate#PREFIX}. A name without a value has
 * the empty text.
 */
public interface SharedValues {
  /** Blocks only on a miss. */
  String get(String name);

  /**
   * Replaces a value atomically, and returns the new one. Writes nothing if that is the same.
   *
   * @param change runs again after a lost race or a lost reply, so it may meet its own result
   */
  String update(String name, UnaryOperator<String> change);
}

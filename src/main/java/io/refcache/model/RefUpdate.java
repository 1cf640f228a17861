package io.refcache.model;

import org.jspecify.annotations.Nullable;

/**
 * A compare-and-set on one ref.
 *
 * @param expected the state that the ref must have, or null if it must not exist
 * @param tip the new tip, or null to delete the ref
 */
public record RefUpdate(String name, @Nullable Ref expected, RefType type, @Nullable Hash tip) {
  public static RefUpdate create(String name, RefType type, Hash tip) {
    return new RefUpdate(name, null, type, tip);
  }

  public static RefUpdate move(Ref expected, Hash tip) {
    return new RefUpdate(expected.name(), expected, expected.type(), tip);
  }

  public static RefUpdate delete(Ref expected) {
    return new RefUpdate(expected.name(), expected, expected.type(), null);
  }
}

package io.refcache.tools;

import io.refcache.model.Hash;
import org.jspecify.annotations.Nullable;

/**
 * An object that should be there and whole, and is not.
 *
 * @param namedBy one of the objects that refer to it; null for the tip of a ref
 */
public record Damage(Kind kind, Hash object, @Nullable Hash namedBy) {
  public enum Kind {
    MISSING,
    DAMAGED
  }

  public String describe() {
    return "Object %s, %s, is %s."
        .formatted(
            object,
            namedBy == null ? "the tip of a ref" : "named by " + namedBy,
            kind == Kind.MISSING ? "missing" : "damaged, or of a later release");
  }

  /** For work that must not go on past damage. */
  public MaintenanceException refusal() {
    return new MaintenanceException(describe() + " `refcache verify` lists all damage.");
  }
}

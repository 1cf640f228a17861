package io.refcache.catalog.reads;

import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Branch;
import org.projectnessie.model.Detached;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Tag;

/**
 * What a {@link Revision} stood for when it was read.
 *
 * @param ref null if detached
 */
public record Resolved(@Nullable Ref ref, Hash commit) {
  /** The effective reference of a response. */
  public Reference toReference() {
    return ref == null ? Detached.of(commit.toString()) : reference(ref.name(), ref.type(), commit);
  }

  public static Reference reference(String name, RefType type, Hash commit) {
    return type == RefType.BRANCH
        ? Branch.of(name, commit.toString())
        : Tag.of(name, commit.toString());
  }
}

package io.refcache.catalog.merge;

import io.refcache.model.IndexEntry;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the base of a merge holds under one key. */
sealed interface BaseEntry {
  /** The one state from which both sides started; {@code entry} is null if the key was absent. */
  record Known(@Nullable IndexEntry entry) implements BaseEntry {
    @Override
    public Set<UUID> contentIds() {
      return entry == null ? Set.of() : Set.of(entry.contentId());
    }
  }

  /** There are several merge bases, and they conflict over the key. */
  record Ambiguous(Set<UUID> contentIds) implements BaseEntry {
    static Ambiguous between(BaseEntry one, BaseEntry other) {
      var ids = new HashSet<>(one.contentIds());
      ids.addAll(other.contentIds());
      return new Ambiguous(Set.copyOf(ids));
    }
  }

  /** The contents that the key held, or may have held. */
  Set<UUID> contentIds();

  /** An ambiguous entry matches nothing, so every side counts as having changed it. */
  default boolean matches(BaseEntry other) {
    return this instanceof Known && equals(other);
  }

  /** Whether two sides each created the key as a namespace, which is no conflict. */
  default boolean becameNamespaceIn(BaseEntry one, BaseEntry other) {
    return equals(new Known(null)) && isNamespace(one) && isNamespace(other);
  }

  private static boolean isNamespace(BaseEntry side) {
    return side instanceof Known known && known.entry() != null && known.entry().isNamespace();
  }
}

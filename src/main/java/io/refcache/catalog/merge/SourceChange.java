package io.refcache.catalog.merge;

import io.refcache.model.IndexEntry;
import org.jspecify.annotations.Nullable;

/** A key that the source of a merge changed, in its three versions. Null stands for absent. */
record SourceChange(
    String key, BaseEntry base, @Nullable IndexEntry source, @Nullable IndexEntry target) {}

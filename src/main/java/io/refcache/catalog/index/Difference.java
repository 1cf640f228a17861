package io.refcache.catalog.index;

import io.refcache.model.IndexEntry;
import org.jspecify.annotations.Nullable;

/** A key whose value differs between two trees. At most one side is null. */
public record Difference(String key, @Nullable IndexEntry from, @Nullable IndexEntry to) {}

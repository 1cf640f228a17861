package io.refcache.catalog.writes;

import io.refcache.model.RefType;
import org.jspecify.annotations.Nullable;

/**
 * A ref as it is after its latest deletion or assignment was undone.
 *
 * @param replaced the tip that it had; null if it did not exist
 * @param undone when the change was made that is now undone
 */
public record RestoredRef(
    String name, RefType type, String tip, @Nullable String replaced, String undone) {}

package io.refcache.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One change of a ref. Commits that reached the database together share an entry.
 *
 * @param before null if the change created the ref
 * @param after null if the change deleted the ref
 */
public record RefLogEntry(@Nullable Ref before, @Nullable Ref after, Instant time) {}

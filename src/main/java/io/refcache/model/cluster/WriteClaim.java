package io.refcache.model.cluster;

import java.util.Set;
import java.util.UUID;

/**
 * What the database checks before it lets a change land.
 *
 * @param fence must not be below the one in the writer's row
 * @param acknowledged must contain every caching member
 */
public record WriteClaim(UUID writer, long holdNumber, long fence, Set<UUID> acknowledged) {}

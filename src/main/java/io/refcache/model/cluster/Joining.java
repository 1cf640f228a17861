package io.refcache.model.cluster;

import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A new row of the members table, which replaces the node's earlier ones.
 *
 * @param number rises with each join of the node, so that a late one cannot replace a newer one
 */
public record Joining(
    UUID id, UUID node, long number, MemberRole role, @Nullable String address, Duration term) {}

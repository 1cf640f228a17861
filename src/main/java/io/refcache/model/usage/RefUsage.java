package io.refcache.model.usage;

import io.refcache.model.RefType;
import java.time.Instant;

/**
 * A ref in a ranking.
 *
 * @param lastActive the latest of its creation, its last read, its last commit and its last move
 */
public record RefUsage(String name, RefType type, Usage usage, Instant lastActive) {}

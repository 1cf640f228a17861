package io.refcache.cluster.coherence;

import java.util.UUID;
import java.util.function.Supplier;

/**
 * All that the protocol needs of the world.
 *
 * @param randomIds never repeats
 * @param newEntries makes an empty cache for each session
 */
public record Environment(
    Authority authority,
    Transport transport,
    Scheduler scheduler,
    Supplier<UUID> randomIds,
    Supplier<RefEntries> newEntries,
    Events events) {}

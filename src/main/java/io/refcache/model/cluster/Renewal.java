package io.refcache.model.cluster;

import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A heartbeat. It takes effect if the row is not revoked and its counter is at least {@code
 * confirmedCounter} and below {@code counter}: a range, since earlier replies may have been lost.
 */
public record Renewal(
    UUID id,
    long confirmedCounter,
    long counter,
    long finishedBelow,
    @Nullable String address,
    Set<UUID> reaches,
    String status) {}

package io.refcache.model.cluster;

import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One session of a node in the members table.
 *
 * @param node the same for all stays of one process
 * @param address host and port of its management interface, if it knows them
 * @param counter raised by each renewal
 * @param finishedBelow all of its holds with a lower number are finished
 * @param reaches the candidates that answered its last probe
 * @param status why it does not cache, for people; empty if it does
 */
public record Member(
    UUID id,
    UUID node,
    MemberRole role,
    @Nullable String address,
    Duration term,
    long counter,
    boolean revoked,
    long finishedBelow,
    Set<UUID> reaches,
    String status) {}

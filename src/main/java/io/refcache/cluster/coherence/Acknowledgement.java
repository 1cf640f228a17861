package io.refcache.cluster.coherence;

import java.util.OptionalLong;
import java.util.UUID;

/**
 * A member's answer to a hold.
 *
 * @param ticket present if the member wants the new tip with the release
 */
public record Acknowledgement(UUID member, OptionalLong ticket) {}

package io.refcache.model.cluster;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The members at one instant.
 *
 * @param cacheGeneration changes when all caches must be emptied
 * @param latestVersion the highest ref version given out; only a restore lowers it
 * @param serverStart when the database server started; it differs after a failover
 * @param horizon no expired commit has a higher generation
 * @param earlier the members that run release 0.2.0
 */
public record MemberTable(
    List<Member> members,
    UUID cacheGeneration,
    long latestVersion,
    Instant serverStart,
    long horizon,
    List<Earlier> earlier) {
  /** A member of release 0.2.0. It is beating if it has renewed its row within its lease term. */
  public record Earlier(Member member, boolean beating) {}

  public Optional<Member> find(UUID id) {
    return members.stream().filter(member -> member.id().equals(id)).findAny();
  }
}

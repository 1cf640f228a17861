package io.refcache.usage.report;

import io.refcache.model.usage.RefUsage;
import io.refcache.model.usage.UsageGap;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.usage.UsageGaps;
import io.refcache.store.postgres.usage.UsageRankings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Rankings of the refs that exist, by what has been written to the database. Every call blocks,
 * scans the counts of all refs, and may throw {@link io.refcache.model.UnavailableException}.
 */
public final class UsageReports {
  private final UsageRankings rankings;
  private final UsageGaps gaps;

  public UsageReports(Database database) {
    this.rankings = new UsageRankings(database);
    this.gaps = new UsageGaps(database);
  }

  /** Most reads and commits first. Refs without any are left out. */
  public List<RefUsage> busiestRefs(int limit, Predicate<String> visible) {
    return first(rankings::busiestRefs, limit, visible);
  }

  /** Longest idle first. A ref that was never used has been idle since it was created. */
  public List<RefUsage> idleRefs(Duration idleFor, int limit, Predicate<String> visible) {
    return idleRefs(idleFor, Instant.EPOCH, "", limit, visible);
  }

  /** Goes on after the ref that has the given {@link RefUsage#lastActive} and name. */
  public List<RefUsage> idleRefs(
      Duration idleFor, Instant afterTime, String afterName, int limit, Predicate<String> visible) {
    return first(
        (after, size) ->
            after == null
                ? rankings.idleRefs(idleFor, afterTime, afterName, size)
                : rankings.idleRefs(idleFor, after.lastActive(), after.name(), size),
        limit,
        visible);
  }

  /** Why refs may only seem to have been idle for so long. Ask after listing them. */
  public @Nullable UsageGap gapWithin(Duration idleFor) {
    return gaps.within(idleFor).orElse(null);
  }

  private static List<RefUsage> first(
      Ranking<RefUsage> ranking, int limit, Predicate<String> visible) {
    return ranking.first(
        limit,
        RefUsage::name,
        page -> page.stream().filter(ref -> visible.test(ref.name())).toList());
  }
}

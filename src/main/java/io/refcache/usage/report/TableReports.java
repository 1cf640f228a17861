package io.refcache.usage.report;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.model.Hash;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageSubject;
import io.refcache.model.usage.UsageTotal;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.usage.UsageRankings;
import io.refcache.store.postgres.usage.UsageStore;
import io.refcache.usage.Subjects;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse.Entry;

/**
 * Rankings of the tables and views that one commit has, by their usage on all refs. Namespaces are
 * left out. Every call blocks, and may throw {@link io.refcache.model.UnavailableException}.
 */
public final class TableReports {
  /** Older counts are forgotten, so a longer idleness cannot be told. */
  public static final Duration LONGEST_IDLENESS = UsageStore.TABLE_LIFE;

  private static final int KEYS_PER_LOOK_UP = 1000;

  public record TableUsage(ContentKey key, Usage usage) {}

  private final Repository repository;
  private final UsageRankings rankings;
  private final UsageStore store;

  public TableReports(Database database, Repository repository) {
    this.repository = repository;
    this.rankings = new UsageRankings(database);
    this.store = new UsageStore(database);
  }

  /** Most reads and commits first. Tables without any are left out. */
  public List<TableUsage> busiest(Hash commit, int limit, Predicate<Entry> visible) {
    Ranking<Map.Entry<String, Usage>> ranking = rankings::busiestTables;
    return ranking.first(limit, Map.Entry::getKey, page -> present(commit, page, visible)).stream()
        .map(row -> new TableUsage(ContentKey.fromPathString(row.getKey()), row.getValue()))
        .toList();
  }

  /** In key order. A table with no counts at all is idle for any duration. */
  public List<TableUsage> idle(
      Hash commit, KeyRange range, Duration idleFor, int limit, Predicate<Entry> visible) {
    Iterator<List<Entry>> pages =
        Iterators.partition(tables(commit, range, visible), KEYS_PER_LOOK_UP);
    List<TableUsage> idle = new ArrayList<>();
    while (idle.size() < limit && pages.hasNext()) {
      List<ContentKey> keys = pages.next().stream().map(Entry::getName).toList();
      Map<UsageSubject, UsageTotal> totals =
          store.totals(keys.stream().map(Subjects::table).distinct().toList());
      for (ContentKey key : keys) {
        UsageTotal total = requireNonNull(totals.get(Subjects.table(key)));
        Usage usage = total.stored();
        long lastUse = Math.max(usage.lastReadMillis(), usage.lastCommitMillis());
        if (idle.size() < limit && lastUse < total.asOfMicros() / 1000 - idleFor.toMillis()) {
          idle.add(new TableUsage(key, usage));
        }
      }
    }
    return idle;
  }

  private List<Map.Entry<String, Usage>> present(
      Hash commit, List<Map.Entry<String, Usage>> page, Predicate<Entry> visible) {
    if (page.isEmpty()) {
      return page;
    }
    List<ContentKey> keys =
        page.stream().map(row -> ContentKey.fromPathString(row.getKey())).toList();
    Set<String> found = new HashSet<>();
    tables(commit, new KeyRange(null, null, null, keys), visible)
        .forEachRemaining(entry -> found.add(Subjects.table(entry.getName()).name()));
    return page.stream().filter(row -> found.contains(row.getKey())).toList();
  }

  private Iterator<Entry> tables(Hash commit, KeyRange range, Predicate<Entry> visible) {
    return repository.entries(
        commit,
        range,
        entry -> !entry.getType().equals(Content.Type.NAMESPACE) && visible.test(entry),
        false);
  }
}

package io.refcache.api.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.ComparisonChain;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Paging;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.Read;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.model.Hash;
import io.refcache.model.RefEvent;
import io.refcache.model.RefMove;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import io.refcache.store.ChangeLog;
import io.refcache.support.MemoryAccount;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** Pages of the record of changes, as one caller may see it. */
@Singleton
final class ChangeReads {
  private static final ResultKind CHANGES =
      new ResultKind("CHANGES", 2, ResultKind.Source.ALL_REFS, ResultKind.Cost.SCAN);
  private static final int DEFAULT_PAGE = 100;
  static final int LARGEST_PAGE = 1000;

  /** A page ends when it has looked at this many changes of refs, or holds this many keys. */
  private static final int MOST_SCANNED = 20_000;

  private static final int MOST_KEYS = 4000;
  private static final int BYTES_PER_KEY = 400;

  /** For the rows of one query, decoded. */
  private static final int SCAN_BYTES = 4 << 20;

  /** How far the times of changes may be out of order. */
  private static final Duration DISORDER = Duration.ofMinutes(10);

  /**
   * One event, as clients get it.
   *
   * @param cursor leads on from this change, in either direction
   * @param moreKeys whether keys changed that are not listed, other than hidden ones
   * @param description of a change of keys or grants, which has no ref
   */
  record Entry(
      String cursor,
      String time,
      RefEvent.Kind type,
      @Nullable String ref,
      @Nullable RefType refType,
      @Nullable String caller,
      @Nullable String oldHash,
      @Nullable String newHash,
      @Nullable String source,
      List<ContentKey> keys,
      boolean moreKeys,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) String description) {}

  /**
   * {@code cursor} leads on from all that was looked at. A page with {@code hasMore} may be empty.
   */
  record Page(List<Entry> changes, String cursor, boolean hasMore) {}

  private final ChangeLog log;
  private final Repository repository;
  private final Revisions revisions;

  ChangeReads(ChangeLog log, Repository repository, Revisions revisions) {
    this.log = log;
    this.repository = repository;
    this.revisions = revisions;
  }

  Read<BodyWriter> describe(String rawQuery) {
    return new Read<>(
        CHANGES,
        List.of(),
        rawQuery,
        read -> {
          var query = new Query(rawQuery);

          String cursor = query.get("cursor");
          var view = new RecordView(log);
          return ApiVersion.V2.body(
              page(
                  view,
                  view::read,
                  read.caller(),
                  filter(read.caller(), query),
                  cursor == null ? null : Cursor.parse(cursor),
                  query.isChoice("order", "newest", "oldest"),
                  Paging.size(query, DEFAULT_PAGE, LARGEST_PAGE)));
        });
  }

  ChangeFilter filter(Caller caller, Query query) {
    ChangeFilter filter = ChangeFilter.of(query, revisions);
    if (filter.ref() != null) {
      caller.require(Permission.VIEW_REFERENCE, filter.ref());
      caller.require(Permission.LIST_COMMIT_LOG, filter.ref());
    }
    return filter;
  }

  /** With no cursor, from the oldest change or, backwards, the newest. */
  Page page(
      RecordView view,
      Function<ChangeLog.Range, List<RefMove>> source,
      Caller caller,
      ChangeFilter filter,
      @Nullable Cursor given,
      boolean backwards,
      int size) {
    if (given != null) {
      view.require(given, backwards);
    }
    ChangeLog.Extent extent = view.extent();
    long low = given != null && !backwards ? given.version() : firstVersion(filter, extent);
    long high =
        filter.until() == null
            ? extent.settled()
            : Math.min(extent.settled(), log.versionAt(filter.until().plus(DISORDER), extent));
    Cursor from =
        given == null
            ? Cursor.before(backwards ? high + 1 : low)
            : backwards ? given.beforeItsEvent() : given;
    // The cursor's own change may have events left. A name of one character more, or none, lies
    // just beyond it.
    var range =
        new ChangeLog.Range(
            from.version(),
            backwards ? from.name() + " " : "",
            backwards ? low : high,
            backwards,
            filter.ref(),
            filter.kinds().equals(Set.of(RefEvent.Kind.DELETE)));

    MemoryAccount.current().charge(SCAN_BYTES);
    Page page =
        scan(
            view,
            source,
            range,
            from,
            (move, index) -> entry(view, caller, filter, move, index),
            size);
    MemoryAccount.current().release(SCAN_BYTES);
    view.confirm(backwards ? null : given);
    return page;
  }

  long firstVersion(ChangeFilter filter, ChangeLog.Extent extent) {
    return filter.since() == null
        ? extent.trimmed() + 1
        : log.versionAt(filter.since().minus(DISORDER), extent);
  }

  private interface Selector {
    @Nullable Entry select(RefMove move, int event);
  }

  private static Page scan(
      RecordView view,
      Function<ChangeLog.Range, List<RefMove>> source,
      ChangeLog.Range range,
      Cursor from,
      Selector selector,
      int size) {
    boolean backwards = range.backwards();
    List<Entry> entries = new ArrayList<>();
    int scanned = 0;
    int keys = 0;
    long previous = from.version();
    for (List<RefMove> moves = source.apply(range);
        !moves.isEmpty();
        moves = source.apply(range.after(moves.get(moves.size() - 1)))) {
      for (RefMove move : moves) {
        // Between two versions, where a cursor names no ref: the caller may not be allowed to see
        // this one.
        if (++scanned > MOST_SCANNED && move.version() != previous) {
          return new Page(
              entries, view.before(move.version() + (backwards ? 1 : 0)).toString(), true);
        }
        previous = move.version();
        int events = move.eventsOrGuess().size();
        for (int step = 0; step < events; step++) {
          int index = backwards ? events - 1 - step : step;
          Entry entry =
              isBefore(move, index, from) == backwards ? selector.select(move, index) : null;
          if (entry != null) {
            entries.add(entry);
            keys += entry.keys().size();
            MemoryAccount.current().charge(BYTES_PER_KEY * (2L + entry.keys().size()));
            if (entries.size() == size || keys >= MOST_KEYS) {
              return new Page(entries, entry.cursor(), true);
            }
          }
        }
      }
    }
    return new Page(
        entries,
        view.before(backwards ? range.limit() : Math.max(from.version(), range.limit() + 1))
            .toString(),
        false);
  }

  private static boolean isBefore(RefMove move, int index, Cursor cursor) {
    return ComparisonChain.start()
            .compare(move.version(), cursor.version())
            .compare(move.name(), cursor.name())
            .compare(index, cursor.event())
            .result()
        < 0;
  }

  /** Null if the event is hidden or not wanted. */
  private @Nullable Entry entry(
      RecordView view, Caller caller, ChangeFilter filter, RefMove move, int index) {
    List<RefEvent> events = move.eventsOrGuess();
    RefEvent event = events.get(index);
    if (event.kind() == RefEvent.Kind.ACCESS) {
      return filter.passes(move, event)
              && !filter.asksForKeys()
              && filter.refPart().isEmpty()
              && caller.may(new Action(Permission.MANAGE_ACCESS, ""))
          ? new Entry(
              view.after(move, index).toString(),
              move.time().toString(),
              event.kind(),
              null,
              null,
              event.caller(),
              null,
              null,
              null,
              List.of(),
              false,
              event.description())
          : null;
    }
    if (!filter.passes(move, event) || !caller.maySeeHistoryOf(move.name())) {
      return null;
    }
    Hash from = index == 0 ? move.from() : events.get(index - 1).tip();
    Hash to = index == events.size() - 1 ? move.to() : event.tip();
    Predicate<RefEvent.Key> visible =
        key ->
            caller.may(new Action(Permission.READ_CONTENT_KEY, move.name(), key.key(), key.type()));
    List<RefEvent.Key> keys = event.keys();
    boolean complete = event.hasAllKeys() || from == null || to == null;
    Predicate<RefEvent.Key> matches = key -> filter.passes(key.key()) && visible.test(key);
    boolean found = !filter.asksForKeys() || keys.stream().anyMatch(matches);
    if (!complete && from != null && to != null) {
      try {
        if (keys.isEmpty()) {
          keys =
              repository
                  .changedKeys(from, to, KeyRange.ALL)
                  .limit(RefEvent.MOST_KEYS + 1L)
                  .toList();
          complete = keys.size() <= RefEvent.MOST_KEYS;
        }
        found =
            found
                || repository
                    .changedKeys(from, to, new KeyRange(null, null, filter.key(), List.of()))
                    .anyMatch(matches);
      } catch (RepositoryException | IllegalStateException deletedOrDamaged) {
        // It may have changed the key.
        found = true;
      }
    }
    boolean showsSource =
        !event.source().isEmpty()
            && caller.may(new Action(Permission.VIEW_REFERENCE, event.source()));
    return found
        ? new Entry(
            view.after(move, index).toString(),
            move.time().toString(),
            event.kind(),
            move.name(),
            move.type(),
            event.caller(),
            Objects.toString(from, null),
            Objects.toString(to, null),
            showsSource ? event.source() : null,
            keys.stream()
                .limit(RefEvent.MOST_KEYS)
                .filter(visible)
                .map(RefEvent.Key::key)
                .distinct()
                .toList(),
            !complete,
            "")
        : null;
  }
}

package io.refcache.api.history;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import io.refcache.access.Caller;
import io.refcache.api.history.ContentChanges.Change;
import io.refcache.api.history.ContentChanges.Item;
import io.refcache.api.history.ContentChanges.Span;
import io.refcache.api.history.ContentChanges.State;
import io.refcache.api.http.BodyWriter;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.Revisions;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.CommitMessages;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadContext;
import io.refcache.catalog.Repository;
import io.refcache.catalog.merge.PastMerges;
import io.refcache.catalog.merge.Trails.Commits;
import io.refcache.catalog.merge.Trails.Move;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.model.Hash;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;

/**
 * Both sides of a merge, table by table; or, once it is made, what became of the source's changes.
 */
@Singleton
record Reviews(Repository repository, Revisions revisions, ContentChanges changes) {
  private static final ResultKind REVIEW =
      new ResultKind("REVIEW", 1, ResultKind.Source.COMMITS, ResultKind.Cost.FILES);

  record CommitLine(String hash, String subject) {}

  /**
   * What one side did. Its commits are given only where the other side has changed the content too.
   */
  record Side(Item change, @Nullable Integer commitCount, List<CommitLine> commits) {}

  /**
   * @param target null if it has not changed the content, or the caller may not see that
   * @param taken how the target would change by taking the source's side; null unless both have
   *     changed it, and differently
   * @param joined how it would change where one side has only renamed the content
   * @param fate null before the merge
   */
  record Row(
      ContentKey key,
      Side source,
      @Nullable Side target,
      @Nullable Item taken,
      @Nullable Item joined,
      PastMerges.@Nullable Fate fate) {}

  /**
   * @param merged the target has all of the source's commits
   * @param keptAll and has left out, undone or dropped none of their changes
   */
  record Page(
      String baseHash,
      boolean merged,
      boolean keptAll,
      @Nullable String mergeHash,
      List<Row> tables,
      boolean hasMore,
      @Nullable String token) {}

  Read<BodyWriter> describe(String rawQuery) {
    var query = new Query(rawQuery);
    return new Read<>(
        REVIEW,
        DiffPage.revisions(query, "target", "source", revisions.defaultBranch()),
        rawQuery,
        read -> ApiVersion.V2.body(page(read, query)));
  }

  private Page page(ReadContext read, Query query) {
    var page = new DiffPage<Row>(read, query);
    Hash target = page.first.at().commit();
    Hash source = page.second.at().commit();
    Hash base = repository.mergeBase(target, source);
    PastMerges past =
        base.equals(source)
            ? repository.trails().pastMerges(source, target, changes::isInAWarehouse)
            : null;
    var ofSource = new Span(past == null ? base : past.fork(), page.first, source, page.second);
    var range = new KeyRange(null, null, null, query.all("key").stream().map(Keys::parse).toList());
    page.fill(
        changes,
        ofSource,
        range,
        true,
        all ->
            past == null
                ? beforeMerge(read, ofSource, new Span(base, page.first, target, page.first), all)
                : change ->
                    new Row(
                        change.latest().key(),
                        side(read, change, page.second, null),
                        null,
                        null,
                        null,
                        past.of(change.latest().key())));
    Hash merge = past == null ? null : past.newest();
    return new Page(
        ofSource.from().toString(),
        past != null,
        past != null && past.keptAll(),
        merge == null ? null : merge.toString(),
        page.items,
        page.nextToken != null,
        page.nextToken);
  }

  private Function<Change, Row> beforeMerge(
      ReadContext read, Span ofSource, Span ofTarget, List<Change> all) {
    Map<Change, Change> opposite = changesOfTarget(ofTarget, all);
    Multimap<ContentKey, Change> subjects = HashMultimap.create();
    opposite.forEach(
        (own, other) ->
            Stream.concat(own.keys(), other.keys()).forEach(key -> subjects.put(key, own)));
    Map<Change, Commits> bySource = commits(ofSource, ofTarget, subjects);
    Map<Change, Commits> byTarget = commits(ofTarget, ofSource, subjects);
    return change -> {
      Change other = opposite.get(change);
      return new Row(
          change.latest().key(),
          side(read, change, ofSource.after(), bySource.get(change)),
          other == null ? null : side(read, other, ofTarget.after(), byTarget.get(change)),
          other == null || Objects.equals(other.to(), change.to())
              ? null
              : changes.weigh(read, new Change(other.to(), change.to())),
          other == null ? null : joined(read, change, other),
          null);
    };
  }

  private @Nullable Item joined(ReadContext read, Change ofSource, Change ofTarget) {
    State base = ofSource.from();
    State theirs = ofSource.to();
    State ours = ofTarget.to();
    if (base == null
        || theirs == null
        || ours == null
        || !(theirs.content().equals(base.content()) || ours.content().equals(base.content()))) {
      return null;
    }
    var result =
        new State(
            theirs.key().equals(base.key()) ? ours.key() : theirs.key(),
            theirs.content().equals(base.content()) ? ours.content() : theirs.content());
    return result.equals(ours) ? null : changes.weigh(read, new Change(ours, result));
  }

  /** For each change of the source, that of the same content, or else that of the same key. */
  private Map<Change, Change> changesOfTarget(Span span, List<Change> ofSource) {
    Set<UUID> ids =
        ofSource.stream()
            .flatMap(change -> Stream.ofNullable(change.from()))
            .map(State::id)
            .collect(toSet());
    Map<UUID, Move> moves = repository.trails().moves(span.from(), span.to(), ids);
    List<ContentKey> keys =
        Stream.concat(
                ofSource.stream().flatMap(Change::keys),
                moves.values().stream().flatMap(move -> Stream.ofNullable(move.to())))
            .distinct()
            .toList();
    Map<ContentKey, Change> byKey =
        keys.isEmpty()
            ? Map.of()
            : Maps.uniqueIndex(
                changes.byKey(span, new KeyRange(null, null, null, keys)),
                change -> change.latest().key());
    Map<Change, Change> found = new HashMap<>();
    for (Change change : ofSource) {
      Move move = change.from() == null ? null : moves.get(change.from().id());
      Change moved = move == null || move.to() == null ? null : byKey.get(move.to());
      Change other =
          moved != null
              ? new Change(change.from(), moved.to())
              : change.keys().map(byKey::get).filter(Objects::nonNull).findFirst().orElse(null);
      if (other != null) {
        found.put(change, other);
      }
    }
    return found;
  }

  private Map<Change, Commits> commits(
      Span side, Span other, Multimap<ContentKey, Change> subjects) {
    AuthorizedCommit tip = side.after();
    return tip.caller().maySeeHistoryOf(tip.ref())
        ? repository.trails().commits(side.to(), other.to(), subjects)
        : Map.of();
  }

  private Side side(
      ReadContext read, Change change, AuthorizedCommit tip, @Nullable Commits commits) {
    return new Side(
        changes.weigh(read, change),
        commits == null ? null : commits.count(),
        commits == null
            ? List.of()
            : commits.newest().stream().map(hash -> line(tip, hash)).toList());
  }

  /** The message is that of another branch if a merge has brought the commit. */
  private CommitLine line(AuthorizedCommit tip, Hash commit) {
    Caller caller = tip.caller();
    String ref =
        !caller.isLimitedByRef() || repository.isInHistory(commit, tip.at().commit())
            ? tip.ref()
            : Detached.REF_NAME;
    String message =
        caller.maySeeHistoryOf(ref)
            ? CommitMessages.shown(
                    repository,
                    caller,
                    ref,
                    repository.history(commit, commit, false).next().getCommitMeta())
                .getMessage()
            : "";
    return new CommitLine(commit.toString(), message.lines().findFirst().orElse(""));
  }
}

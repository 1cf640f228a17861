package io.refcache.tools;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.FluentIterable;
import io.refcache.model.Commit;
import io.refcache.model.Hash;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.ObjectRows.Row;
import io.refcache.tools.disk.TempFiles;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.ObjIntConsumer;

/** Reads many commits from the database, in bounded memory and in no particular order. */
public record CommitScan(ObjectLoader loader) {
  /** {@code isYoung} as in {@link ObjectRows#list}. */
  public record Stored(CommitEntry entry, boolean isYoung, boolean isImported) {}

  /** All commits, whether or not a ref reaches them. */
  public Iterable<Stored> stored(OffsetDateTime time, long epoch, Progress progress) {
    var listed = new AtomicLong();
    return FluentIterable.from(loader.rows().list(time, epoch))
        .transformAndConcat(
            page -> {
              List<Stored> commits = commitsAmong(page);
              progress.report(listed.addAndGet(page.size()), "objects listed");
              return commits;
            });
  }

  /** Hands over each commit that the tips reach, once. */
  public void reachedFrom(
      List<Hash> tips, TempFiles files, BiConsumer<Commit, CommitEntry> action) {
    var history = new ObjectWalk(files, loader, ObjectWalk::ancestors);
    history.add(tips, null);
    history.visit(
        found -> {
          if (!(found.object() instanceof Commit commit)) {
            throw new Damage(Damage.Kind.DAMAGED, found.object().id(), null).refusal();
          }
          action.accept(commit, CommitEntry.of(commit, found.bytes().length));
        });
  }

  /** Hands over each of the commits, with the size of its stored form. */
  public void load(List<Hash> ids, ObjIntConsumer<Commit> action) {
    loader.load(
        ids.stream().map(id -> new ObjectLink(id, null)).toList(),
        found -> action.accept((Commit) found.object(), found.bytes().length));
  }

  private List<Stored> commitsAmong(List<Row> page) {
    Set<Hash> young = page.stream().filter(Row::isYoung).map(Row::id).collect(toSet());
    List<Stored> commits = new ArrayList<>();
    load(
        page.stream().filter(Row::isCommit).map(Row::id).toList(),
        (commit, bytes) ->
            commits.add(
                new Stored(
                    CommitEntry.of(commit, bytes),
                    young.contains(commit.id()),
                    commit.nonce() == Commit.IMPORTED)));
    return commits;
  }
}

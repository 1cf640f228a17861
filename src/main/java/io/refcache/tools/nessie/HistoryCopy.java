package io.refcache.tools.nessie;

import static io.refcache.tools.nessie.NessieSource.idOf;
import static io.refcache.tools.nessie.NessieSource.parentsOf;
import static java.util.stream.Collectors.toSet;

import io.refcache.catalog.CommitImporter;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.RepositoryException;
import io.refcache.store.ObjectStore;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.Progress;
import io.refcache.tools.StatementBatcher;
import io.refcache.tools.disk.Codec;
import io.refcache.tools.disk.DiskStack;
import io.refcache.tools.disk.TempFiles;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/**
 * Copies the commits that are lacking here, parents first. The API lists history newest first, so
 * this goes down to a known commit, noting only every so many hashes, and then back up. What was
 * stored is known to the next run, which is all that resuming needs.
 */
final class HistoryCopy {
  /** Small, because a page holds all operations of its commits. */
  private static final int COMMITS_PER_STRETCH = 25;

  private static final int COMMITS_PER_PAGE = 250;

  /** Where the commits go. */
  interface Target {
    /** Those of the commits that are still to be copied. */
    Set<Hash> lacking(Set<Hash> commits);

    /** Takes what {@link CommitImporter} makes. */
    void store(List<EncodedObject> objects);

    /**
     * Is shown each commit before it is built, and may refuse it.
     *
     * @param inheritedKeys those that a root holds without an operation
     */
    default void admit(LogEntry entry, long inheritedKeys) {}
  }

  private sealed interface Pending {}

  /** Consecutive commits, which are fetched when their turn comes. */
  private record Stretch(Hash newest, int count) implements Pending {}

  /** A commit that waits for an ancestor. */
  private record Fetched(LogEntry entry) implements Pending {}

  private static final Codec<Pending> CODEC =
      new Codec<>(
          (out, pending) -> {
            out.writeBoolean(pending instanceof Stretch);
            if (pending instanceof Stretch stretch) {
              Codec.writeBytes(out, stretch.newest().toBytes());
              out.writeInt(stretch.count());
            } else {
              Codec.writeBytes(out, SourceJson.write(((Fetched) pending).entry()));
            }
          },
          in ->
              in.readBoolean()
                  ? new Stretch(Codec.readHash(in), in.readInt())
                  : new Fetched(SourceJson.read(Codec.readBytes(in), LogEntry.class)));

  private final NessieSource source;
  private final Target target;
  private final CommitImporter importer;
  private final Progress progress;
  private final DiskStack<Pending> stack;
  private long found;
  private long copied;

  HistoryCopy(
      NessieSource source, ObjectStore objects, Target target, TempFiles files, Progress progress) {
    this.source = source;
    this.target = target;
    this.importer = new CommitImporter(objects::findAll, target::store);
    this.progress = progress;
    this.stack = new DiskStack<>(files, CODEC);
  }

  /** Stores all that the tips reach, and returns the number of commits that this took. */
  long copy(List<Hash> tips) {
    for (List<Hash> batch : StatementBatcher.of(tips)) {
      for (Hash tip : lacking(batch)) {
        if (!lacking(List.of(tip)).isEmpty()) {
          descend(tip);
        }
        for (Pending next = stack.poll(); next != null; next = stack.poll()) {
          advance(
              next instanceof Stretch stretch
                  ? source.history(stretch.newest(), stretch.count(), true)
                  : List.of(((Fetched) next).entry()));
        }
      }
    }
    importer.flush();
    return copied;
  }

  /** Stacks the first-parent history of a lacking commit, with the oldest stretch on top. */
  private void descend(Hash newest) {
    Hash next = newest;
    // Most merged branches are short.
    int pageSize = COMMITS_PER_STRETCH;
    while (!next.isEmpty()) {
      List<LogEntry> page = source.history(next, pageSize, false);
      List<Hash> ids = page.stream().map(NessieSource::idOf).toList();
      Set<Hash> lacking = lacking(ids);
      int count = (int) ids.stream().takeWhile(lacking::contains).count();
      for (int start = 0; start < count; start += COMMITS_PER_STRETCH) {
        int size = Math.min(COMMITS_PER_STRETCH, count - start);
        stack.push(new Stretch(ids.get(start), size));
      }
      found += count;
      progress.report(found, "new commits found");
      List<Hash> parents = count < ids.size() ? List.of() : parentsOf(page.get(count - 1));
      next = parents.isEmpty() ? Hash.EMPTY : parents.get(0);
      pageSize = COMMITS_PER_PAGE;
    }
  }

  /** Copies the commits, oldest first. If one lacks a parent, stacks the rest and then that. */
  private void advance(List<LogEntry> newestFirst) {
    for (int left = newestFirst.size(); left > 0; left--) {
      LogEntry entry = newestFirst.get(left - 1);
      Set<Hash> lackingParents = lacking(parentsOf(entry));
      if (!lackingParents.isEmpty()) {
        newestFirst.subList(0, left).forEach(waiting -> stack.push(new Fetched(waiting)));
        descend(lackingParents.iterator().next());
        return;
      }
      add(entry);
    }
  }

  private void add(LogEntry entry) {
    List<Hash> parents = parentsOf(entry);
    List<Operation> operations = NessieSource.operationsOf(entry);
    try {
      boolean isRoot = parents.isEmpty() || parents.get(0).isEmpty();
      target.admit(entry, isRoot ? inherit(idOf(entry), operations) : 0);
      importer.add(idOf(entry), parents, entry.getCommitMeta(), operations);
    } catch (RepositoryException e) {
      throw new MaintenanceException(
          "Commit " + idOf(entry) + " cannot be imported: " + e.getMessage(), e);
    }
    progress.report(++copied, "commits copied");
  }

  /** Where Nessie's history was cut, the root has keys whose operations are gone. */
  private long inherit(Hash root, List<Operation> operations) {
    Set<ContentKey> own = operations.stream().map(Operation::getKey).collect(toSet());
    var count = new AtomicLong();
    source.contents(
        root,
        page -> {
          page.keySet().removeIf(own::contains);
          count.addAndGet(page.size());
          importer.inherit(page);
        });
    return count.get();
  }

  /** Those of the commits that the target neither has nor is about to get. */
  private Set<Hash> lacking(Collection<Hash> commits) {
    var unknown = new HashSet<>(commits);
    unknown.removeIf(id -> id.isEmpty() || importer.isPending(id));
    return unknown.isEmpty() ? unknown : target.lacking(unknown);
  }
}

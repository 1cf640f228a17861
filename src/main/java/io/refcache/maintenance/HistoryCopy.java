package io.refcache.maintenance;

import static io.refcache.maintenance.NessieSource.idOf;
import static io.refcache.maintenance.NessieSource.parentsOf;

import io.refcache.model.Hash;
import io.refcache.repository.CommitImporter;
import io.refcache.repository.RepositoryException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.projectnessie.model.LogResponse.LogEntry;

/**
 * Copies the commits that are lacking here, parents first. The API lists history newest first, so
 * this goes down to a known commit, noting only every so many hashes, and then back up. What was
 * stored is known to the next run, which is all that resuming needs.
 */
final class HistoryCopy {
  /** Small, because a page holds all operations of its commits. */
  private static final int COMMITS_PER_STRETCH = 25;

  private static final int COMMITS_PER_PAGE = 250;

  /** Consecutive commits to copy. {@code fetched} is filled, oldest first, when its turn comes. */
  private record Stretch(Hash newest, int count, Deque<LogEntry> fetched) {}

  private final NessieSource source;
  private final CommitImporter importer;
  private final Progress progress;
  private final Deque<Stretch> stack = new ArrayDeque<>();
  private long found;
  private long copied;

  HistoryCopy(NessieSource source, CommitImporter importer, Progress progress) {
    this.source = source;
    this.importer = importer;
    this.progress = progress;
  }

  /** Stores all that the tips reach, and returns the number of commits that this took. */
  long copy(List<Hash> tips) {
    for (List<Hash> batch : Batches.of(tips)) {
      for (Hash tip : importer.lacking(batch)) {
        if (!importer.lacking(List.of(tip)).isEmpty()) {
          descend(tip);
        }
        while (!stack.isEmpty()) {
          advance(stack.element());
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
      Set<Hash> lacking = importer.lacking(ids);
      int count = (int) ids.stream().takeWhile(lacking::contains).count();
      for (int start = 0; start < count; start += COMMITS_PER_STRETCH) {
        int size = Math.min(COMMITS_PER_STRETCH, count - start);
        stack.push(new Stretch(ids.get(start), size, new ArrayDeque<>()));
      }
      found += count;
      progress.report(found, "new commits found");
      List<Hash> parents = count < ids.size() ? List.of() : parentsOf(page.get(count - 1));
      next = parents.isEmpty() ? Hash.EMPTY : parents.get(0);
      pageSize = COMMITS_PER_PAGE;
    }
  }

  /** Copies the oldest commit of the stretch or, first, stacks a parent that it lacks. */
  private void advance(Stretch stretch) {
    if (stretch.fetched().isEmpty()) {
      source.history(stretch.newest(), stretch.count(), true).forEach(stretch.fetched()::push);
    }
    LogEntry entry = stretch.fetched().element();
    Set<Hash> lackingParents = importer.lacking(parentsOf(entry));
    if (!lackingParents.isEmpty()) {
      descend(lackingParents.iterator().next());
      return;
    }
    try {
      importer.add(
          idOf(entry),
          parentsOf(entry),
          entry.getCommitMeta(),
          Objects.requireNonNullElse(entry.getOperations(), List.of()));
    } catch (RepositoryException e) {
      throw new MaintenanceException(
          "Commit " + idOf(entry) + " cannot be imported: " + e.getMessage(), e);
    }
    progress.report(++copied, "commits copied");
    stretch.fetched().remove();
    if (stretch.fetched().isEmpty()) {
      stack.pop();
    }
  }
}

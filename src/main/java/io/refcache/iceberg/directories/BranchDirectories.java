package io.refcache.iceberg.directories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.catalog.reads.Resolved;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RepositoryException;
import io.refcache.model.ValueUpdate;
import io.refcache.store.SharedValues;
import io.refcache.support.MemoryAccount;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Detached;
import org.projectnessie.model.DiffResponse.DiffEntry;
import org.projectnessie.model.IcebergTable;

/**
 * Credentials cannot be limited to new files. So each branch has numbered directories of its own in
 * a table's, and moves on to the next before another ref takes files from it.
 *
 * <p>A branch's shared value holds the commit that was last taken from it, a number for all tables,
 * and how far single tables are ahead of that. It outlasts the branch, whose name may return.
 */
public final class BranchDirectories {
  /** With more tables ahead than this, all move on. */
  private static final int MOST_AHEAD = 500;

  /**
   * Clients keep their credentials when a commit or a refresh names a later directory. A policy has
   * room for few paths, so this many directories lie each within the one before.
   */
  private static final int NESTED = 16;

  /** One of a branch's directories. Its paths are relative to one of the table's. */
  public record Current(String parent, long number) {
    public String path() {
      return parent + "/" + number / NESTED + "/n".repeat((int) (number % NESTED));
    }

    /** They hold this one and some later ones, but no earlier one. */
    public List<String> writablePaths() {
      return List.of(path(), parent + "/" + (number / NESTED + 1));
    }
  }

  private final SharedValues values;
  private final Repository repository;
  private final String defaultBranch;
  private final boolean inUse;

  /** {@code inUse} is false where nobody is ever confined to such a directory. */
  public BranchDirectories(
      SharedValues values, Repository repository, String defaultBranch, boolean inUse) {
    this.values = values;
    this.repository = repository;
    this.defaultBranch = defaultBranch;
    this.inUse = inUse;
  }

  /** {@code table} is null for a staged one. Blocks only on a miss. */
  public Current current(String branch, @Nullable UUID table) {
    return new Current(
        // Paths get to other branches by a merge, and must not tell the name.
        "branch-" + Hash.digest(branch.getBytes(UTF_8)).toString().substring(0, 16),
        numberOf(branch, table) + numberOf(Detached.REF_NAME, table));
  }

  /** Call before the ref {@code taker} gets the commit {@code source}, or any of its changes. */
  public void seal(Revision source, String taker) {
    if (!inUse) {
      return;
    }
    Resolved at;
    try {
      at = repository.resolve(source, "Source hash");
    } catch (RepositoryException e) {
      // The write says so itself, unless it is a retry that has a receipt.
      return;
    }
    String origin = originOf(at);
    if (!origin.equals(taker) && !at.commit().isEmpty()) {
      values.update(nameOf(origin), value -> sealed(value, at.commit()));
    }
  }

  /** Any hash goes with any name. If the branch is not known, its tables move on on all. */
  private String originOf(Resolved at) {
    Ref named = at.ref();
    if (named != null && repository.isInHistory(at.commit(), named.tip())) {
      return named.name();
    }
    Hash tip = repository.resolve(new Revision(defaultBranch, null, List.of()), "Hash").commit();
    return repository.isInHistory(at.commit(), tip) ? defaultBranch : Detached.REF_NAME;
  }

  private String sealed(String value, Hash commit) {
    if (value.isEmpty()) {
      return commit + " 1";
    }
    List<String> words = Splitter.on(' ').splitToList(value);
    Optional<List<String>> changed = changedTables(Hash.parse(words.get(0)), commit);
    if (changed.filter(List::isEmpty).isPresent()) {
      return value;
    }
    long all = Long.parseLong(words.get(1));
    Map<String, Long> ahead = new TreeMap<>();
    for (int i = 2; i < words.size(); i += 2) {
      ahead.put(words.get(i), Long.parseLong(words.get(i + 1)));
    }
    long furthest = ahead.values().stream().max(Long::compare).orElse(0L);
    changed.orElse(List.of()).forEach(table -> ahead.merge(table, 1L, Long::sum));
    return changed.isEmpty() || ahead.size() > MOST_AHEAD
        ? commit + " " + (all + furthest + 1)
        : ahead.entrySet().stream()
            .map(each -> each.getKey() + " " + each.getValue())
            .collect(joining(" ", commit + " " + all + " ", ""));
  }

  /** Empty if that is not known, since a cleanup has deleted the earlier commit. */
  private Optional<List<String>> changedTables(Hash from, Hash to) {
    try (var memory = MemoryAccount.current().scope()) {
      return Optional.of(
          Streams.stream(repository.diff(from, to, KeyRange.ALL, key -> true))
              .map(DiffEntry::getTo)
              .filter(IcebergTable.class::isInstance)
              .map(table -> wordFor(UUID.fromString(requireNonNull(table.getId()))))
              .distinct()
              .limit(MOST_AHEAD + 1)
              .toList());
    } catch (RepositoryException e) {
      return Optional.empty();
    }
  }

  /** Searches the text, because every load with credentials comes by here. */
  private long numberOf(String branch, @Nullable UUID table) {
    String value = values.get(nameOf(branch));
    if (value.isEmpty()) {
      return 0;
    }
    int own = table == null ? -1 : value.indexOf(wordFor(table));
    return numberAfter(value, 0) + (own < 0 ? 0 : numberAfter(value, own));
  }

  private static long numberAfter(String value, int word) {
    int start = value.indexOf(' ', word) + 1;
    int end = value.indexOf(' ', start);
    return Long.parseLong(value, start, end < 0 ? value.length() : end, 10);
  }

  /** Two tables with one word move on together, which does no harm. */
  private static String wordFor(UUID table) {
    return "t" + table.toString().substring(0, 8);
  }

  private static String nameOf(String branch) {
    return ValueUpdate.PREFIX + "directories/" + branch;
  }
}

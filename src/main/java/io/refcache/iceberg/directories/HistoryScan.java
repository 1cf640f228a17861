package io.refcache.iceberg.directories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.refcache.catalog.Repository;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.model.RefEvent;
import io.refcache.model.RefMove;
import io.refcache.model.RepositoryException;
import io.refcache.model.TooLargeException;
import io.refcache.store.ChangeLog;
import io.refcache.store.OwnerStore;
import io.refcache.support.MemoryAccount;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.projectnessie.model.LogResponse.LogEntry;
import org.projectnessie.model.Operation;

/**
 * Notes the directory of every table that any commit has held, since the files outlast a drop. It
 * goes through all stored contents once for the whole catalog, and from then on follows the log.
 */
final class HistoryScan {
  private static final int BATCH = 1000;

  private final DirectoryScan tips;
  private final ChangeLog log;
  private final Repository repository;
  private final OwnerStore owners;
  private final String scope;
  private final ReentrantLock lock = new ReentrantLock();

  HistoryScan(
      DirectoryScan tips,
      ChangeLog log,
      Repository repository,
      OwnerStore owners,
      Warehouses warehouses) {
    this.tips = tips;
    this.log = log;
    this.repository = repository;
    this.owners = owners;
    String roots =
        warehouses.all().stream().map(each -> each.root().text()).sorted().collect(joining("\n"));
    this.scope = Hash.digest(roots.getBytes(UTF_8)).toString();
  }

  /** Returns when every table that was committed before the call has been noted. */
  void catchUp() {
    DirectoryScan.awaitTurn(lock);
    try {
      long scanned = owners.scannedVersion(scope);
      ChangeLog.Extent extent = log.extent();
      if (scanned < extent.trimmed() || !follow(scanned, extent.settled())) {
        // First, because only the tips tell the tables' names.
        tips.catchUp();
        owners.forEachStoredTable(
            tables ->
                note(
                    tables.stream()
                        .flatMap(each -> tips.userOf(each.id(), each.id(), each.file()).stream())
                        .toList()));
      }
      if (scanned < extent.settled()) {
        owners.setScannedVersion(scope, extent.settled());
      }
    } finally {
      lock.unlock();
    }
  }

  /** False if the log does not tell all that was added. */
  private boolean follow(long after, long last) {
    var range = ChangeLog.Range.between(after, last);
    for (List<RefMove> moves = after < last ? log.read(range) : List.of();
        !moves.isEmpty();
        moves = log.read(range)) {
      Set<DirectoryOwner> found = new HashSet<>();
      for (RefMove move : moves) {
        if (!collect(move, found)) {
          return false;
        }
        range = range.after(move);
      }
      note(found);
    }
    return log.mark(after).trimmed() <= after;
  }

  private boolean collect(RefMove move, Set<DirectoryOwner> found) {
    if (move.events().isEmpty()
        || move.events().stream().anyMatch(event -> event.kind() == RefEvent.Kind.IMPORT)) {
      return false;
    } else if (move.from() == null || move.isReset()) {
      // Its commits were made by earlier moves.
      return true;
    }
    try (var memory = MemoryAccount.current().scope()) {
      Iterator<LogEntry> commits = repository.history(requireNonNull(move.to()), move.from(), true);
      while (commits.hasNext()) {
        LogEntry commit = commits.next();
        if (move.from().toString().equals(commit.getCommitMeta().getHash())) {
          break;
        }
        for (Operation operation : requireNonNull(commit.getOperations())) {
          if (operation instanceof Operation.Put put) {
            tips.userOf(put.getKey(), put.getContent()).ifPresent(found::add);
          }
        }
      }
      return true;
    } catch (RepositoryException | TooLargeException cleanedUpOrTooLargeToHoldWhole) {
      return false;
    }
  }

  private void note(Iterable<DirectoryOwner> users) {
    Iterables.partition(users, BATCH).forEach(owners::addCandidates);
  }
}

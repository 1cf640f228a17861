package io.refcache.iceberg.directories;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Iterators;
import com.google.common.util.concurrent.Uninterruptibles;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.model.Ref;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.store.RefStore;
import io.refcache.support.Heap;
import io.refcache.support.MemoryAccount;
import io.refcache.support.NonBlocking;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;

/**
 * Finds the directories of the tables on all refs. Tables that came through API v2 or an import
 * have no recorded owner, and without this the first to ask would get their files.
 */
public final class DirectoryScan {
  private static final int BATCH = 1000;

  private final RefStore refs;
  private final Repository repository;
  private final String defaultBranch;
  private final Warehouses warehouses;
  private final Consumer<List<DirectoryOwner>> found;
  private final ReentrantLock lock = new ReentrantLock();

  // Guarded by the lock. A tip that was scanned needs no second scan, and only a diff against it
  // does.
  private final Set<Hash> scanned =
      Collections.newSetFromMap(
          Caffeine.newBuilder()
              .executor(Runnable::run)
              .maximumSize(Heap.share(8 << 10, 200_000))
              .<Hash, Boolean>build()
              .asMap());
  private Hash baseline = Hash.EMPTY;

  public DirectoryScan(
      RefStore refs,
      Repository repository,
      String defaultBranch,
      Warehouses warehouses,
      Consumer<List<DirectoryOwner>> found) {
    this.refs = refs;
    this.repository = repository;
    this.defaultBranch = defaultBranch;
    this.warehouses = warehouses;
    this.found = found;
  }

  /** Returns when every table that a ref held at the call has been noted. */
  public void catchUp() {
    awaitTurn(lock);
    try {
      Hash tip = refs.find(defaultBranch).map(Ref::tip).orElse(Hash.EMPTY);
      // A cleanup may delete the baseline after a reset. Then the next scan starts afresh.
      Hash from = baseline;
      baseline = Hash.EMPTY;
      scan(from, tip);
      baseline = tip;
      RefPage page = refs.list(new RefQuery(null, "", "", null, BATCH));
      while (true) {
        page.refs().forEach(ref -> scan(tip, ref.tip()));
        if (page.snapshot() == null) {
          return;
        }
        String last = page.refs().get(page.refs().size() - 1).name();
        page = refs.list(new RefQuery(null, "", last, page.snapshot(), BATCH));
      }
    } finally {
      lock.unlock();
    }
  }

  static void awaitTurn(ReentrantLock lock) {
    NonBlocking.beforeBlocking();
    if (!Uninterruptibles.tryLockUninterruptibly(lock, Duration.ofSeconds(10))) {
      throw new OverloadedException(
          "This node is still looking for the directories of existing tables. Try again.");
    }
  }

  private void scan(Hash from, Hash tip) {
    if (scanned.contains(tip)) {
      return;
    }
    try (var memory = MemoryAccount.current().scope()) {
      Iterators.partition(repository.diff(from, tip, KeyRange.ALL, key -> true), BATCH)
          .forEachRemaining(
              changes -> {
                List<DirectoryOwner> users =
                    changes.stream()
                        .flatMap(change -> userOf(change.getKey(), change.getTo()).stream())
                        .toList();
                if (!users.isEmpty()) {
                  found.accept(users);
                }
              });
    }
    scanned.add(tip);
  }

  Optional<DirectoryOwner> userOf(ContentKey key, @Nullable Content content) {
    return content instanceof IcebergContent table
        ? userOf(
            requireNonNull(table.getId()), key.toPathStringEscaped(), table.getMetadataLocation())
        : Optional.empty();
  }

  Optional<DirectoryOwner> userOf(String contentId, String name, String file) {
    return warehouses
        .find(file)
        .map(Location::tableDirectory)
        .filter(warehouses::isBelowARoot)
        .map(
            directory ->
                new DirectoryOwner(directory.asDirectory(), UUID.fromString(contentId), name));
  }
}

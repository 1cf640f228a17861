package io.refcache.iceberg.directories;

import static java.util.stream.Collectors.joining;

import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.store.ChangeLog;
import io.refcache.store.OwnerStore;
import io.refcache.store.RefStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Namespace;

/**
 * With access rules on: which directories that no other table has are still not a caller's to take.
 * Those hold somebody's files, or lie where somebody's will come.
 */
public final class DirectoryRule {
  /** A client of Nessie's API writes a table's first files before the catalog hears of it. */
  private static final Duration LONGEST_JOB = Duration.ofDays(1);

  /** As Refcache, Nessie's catalog and Trino end the names that they choose. */
  private static final Pattern RANDOM_NAME =
      Pattern.compile(".*[_-]\\p{XDigit}{8}(-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}");

  private final Warehouses warehouses;
  private final HistoryScan history;
  private final Repository repository;
  private final String defaultBranch;

  public DirectoryRule(
      Warehouses warehouses,
      OwnerStore owners,
      RefStore refs,
      ChangeLog log,
      Repository repository,
      String defaultBranch) {
    this.warehouses = warehouses;
    var tips =
        new DirectoryScan(refs, repository, defaultBranch, warehouses, owners::addCandidates);
    this.history = new HistoryScan(tips, log, repository, owners, warehouses);
    this.repository = repository;
    this.defaultBranch = defaultBranch;
  }

  /** Makes sure that the store of owners knows all other tables. */
  public void learnOwners() {
    history.catchUp();
  }

  /** {@code written} says that the table's first files are there already. */
  void require(ContentKey key, Location directory, boolean written) {
    Warehouse warehouse = warehouses.of(directory.text());
    if (warehouse.hasFiles(directory)) {
      if (!written || warehouse.hasFileFromBefore(directory, Instant.now().minus(LONGEST_JOB))) {
        throw new DirectoryTakenException(
            directory,
            "overlaps files that are there already, which takes the permission REGISTER_TABLE");
      }
    } else if (!RANDOM_NAME.matcher(directory.text()).matches()) {
      var own =
          new Location(
              warehouse.root().asDirectory()
                  + key.getElements().stream().map(Location::asSegment).collect(joining("/")));
      if (!own.contains(directory) || isNamespace(key)) {
        throw new DirectoryTakenException(
            directory,
            "may be meant for other tables. Without the permission REGISTER_TABLE, it must end with _ and a UUID"
                + (own.contains(directory) ? "" : ", or lie in " + own));
      }
    }
  }

  /** On a branch of their own, a caller could replace a namespace with a table. */
  private boolean isNamespace(ContentKey key) {
    var tip = repository.resolve(new Revision(defaultBranch, null, List.of()), "Hash").commit();
    return repository.contents(tip, List.of(key)).get(key) instanceof Namespace;
  }
}

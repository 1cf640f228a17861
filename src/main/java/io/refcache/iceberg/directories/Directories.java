package io.refcache.iceberg.directories;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toCollection;

import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.store.OwnerStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * Gives directories to tables. The server uses its own rights for a table only in that table's
 * directories, so pointing a table at another's files gains nothing.
 */
public final class Directories {
  /** A session policy has room for few. */
  public static final int MAX_PER_TABLE = 8;

  private static final int ABANDONED_PER_ROUND = 500;

  /**
   * What a table asks for.
   *
   * @param reservation names the request that creates the table; null if it exists
   */
  public record Claimant(
      UUID contentId, ContentKey key, OwnerStore.Sharing sharing, @Nullable Hash reservation) {
    /** A table that exists, and shares no directory. */
    public Claimant(UUID contentId, ContentKey key) {
      this(contentId, key, OwnerStore.Sharing.NONE, null);
    }
  }

  /** Where the name of a directory comes from. */
  public enum Origin {
    /** It is new and random, so no other table can be using it. */
    SERVER,
    CHOSEN,
    /** A client of Nessie's API chose it, and has written the table's files there. */
    WRITTEN
  }

  private final Warehouses warehouses;
  private final Ties ties;
  private final OwnerStore owners;
  private final @Nullable DirectoryRule rule;
  private final Memoizer<List<Location>> known;

  /**
   * @param rule null while access rules are off, when any caller may read any table anyway
   */
  public Directories(
      Warehouses warehouses,
      Ties ties,
      OwnerStore owners,
      @Nullable DirectoryRule rule,
      ResultCache<Result> results) {
    this.warehouses = warehouses;
    this.ties = ties;
    this.owners = owners;
    this.rule = rule;
    this.known =
        new Memoizer<>(
            results,
            "DIRECTORIES",
            all -> all.stream().mapToInt(each -> 96 + 2 * each.text().length()).sum());
  }

  /**
   * The directories of a table that exists. One that was not made through the REST catalog gets
   * those of {@code wanted} that no other table uses.
   *
   * @param file its metadata file, which must lie in one of them
   */
  public List<Location> of(UUID contentId, ContentKey key, List<Location> wanted, Location file) {
    // A table gains directories only with a new file.
    return known.get(
        contentId + " " + file,
        () -> {
          List<Location> owned = ownedBy(contentId);
          // A table that has an owner's credentials could plant a file that names any directory.
          if (rule == null || owned.isEmpty()) {
            var claimant = new Claimant(contentId, key);
            for (Location directory :
                wanted.stream().sorted(comparing(each -> !each.contains(file))).toList()) {
              boolean mayAsk = rule == null || directory.contains(file) || file.isInAny(owned);
              if (mayAsk
                  && !directory.isInAny(owned)
                  && owned.size() < MAX_PER_TABLE
                  && (tryClaim(claimant, directory, true).isPresent() || rule == null)) {
                owned.add(directory);
              }
            }
          }
          if (rule != null && !file.isInAny(owned)) {
            throw new ForbiddenException(
                "The metadata of %s lies in a directory that another table uses, or that is not its own. A caller with the permission REGISTER_TABLE can register it anew.",
                key);
          }
          return List.copyOf(owned);
        });
  }

  /**
   * Gives a table all of {@code wanted}, or refuses.
   *
   * @param owned those that it has already
   * @return the table's content id, which for a repeated reservation is not the claimant's
   */
  public UUID claim(Claimant claimant, List<Location> wanted, List<Location> owned, Origin origin) {
    boolean chosenByClient = origin != Origin.SERVER;
    List<Location> lacking =
        wanted.stream().filter(directory -> !directory.isInAny(owned)).toList();
    if (!lacking.isEmpty() && owned.size() + lacking.size() > MAX_PER_TABLE) {
      throw new BadRequestException(
          "A table can have at most %d directories over its life.", MAX_PER_TABLE);
    }
    lacking.forEach(directory -> ties.require(claimant.key(), directory));
    UUID contentId = claimant.contentId();
    for (Location directory : lacking) {
      if (rule != null
          && chosenByClient
          && claimant.sharing() == OwnerStore.Sharing.NONE
          && !isHeldAlready(claimant, directory)) {
        rule.require(claimant.key(), directory, origin == Origin.WRITTEN);
      }
      contentId =
          tryClaim(
                  new Claimant(
                      contentId, claimant.key(), claimant.sharing(), claimant.reservation()),
                  directory,
                  chosenByClient)
              .orElseThrow(() -> taken(directory));
      // Files that were there before may be another catalog's.
      if (claimant.sharing() != OwnerStore.Sharing.ANY
          && (!chosenByClient || !warehouses.of(directory.text()).hasFiles(directory))) {
        owners.markCreated(directory.asDirectory(), contentId);
      }
    }
    return contentId;
  }

  /** Judges as {@link #claim} does, for a table that has no id yet. Its first load claims. */
  public void requireFree(ContentKey key, List<Location> wanted, Origin origin) {
    if (rule != null) {
      rule.learnOwners();
      for (Location directory : wanted) {
        ties.require(key, directory);
        if (!owners.isFree(directory.asDirectory())) {
          throw taken(directory);
        }
        rule.require(key, directory, origin == Origin.WRITTEN);
      }
    }
  }

  public boolean rulesAreOn() {
    return rule != null;
  }

  public List<Location> ownedBy(UUID contentId) {
    return locations(owners.directoriesOf(contentId));
  }

  public List<UUID> sharersOf(UUID contentId) {
    return owners.sharersOf(contentId);
  }

  public void confirm(UUID contentId) {
    owners.confirm(contentId);
  }

  /**
   * Forgets some staged tables that never got a commit. One that has files waits for gc, which
   * finds them by its directory. So does one whose commit landed and was not confirmed.
   */
  public void forgetAbandoned() {
    for (UUID table : owners.abandoned(ABANDONED_PER_ROUND)) {
      if (ownedBy(table).stream()
          .allMatch(
              directory ->
                  warehouses.holds(directory.text())
                      && !warehouses.of(directory.text()).hasFiles(directory))) {
        owners.release(table);
      }
    }
  }

  /** Those of a staged table. */
  public List<Location> reservedBy(Hash reservation) {
    return locations(owners.reservedDirectories(reservation));
  }

  /** By its staging, or by the table on another branch. */
  private boolean isHeldAlready(Claimant claimant, Location directory) {
    Hash reservation = claimant.reservation();
    return directory.isInAny(
        reservation != null ? reservedBy(reservation) : ownedBy(claimant.contentId()));
  }

  private static DirectoryTakenException taken(Location directory) {
    return new DirectoryTakenException(
        directory,
        "overlaps the directory of another table, which may be on another branch or dropped");
  }

  private Optional<UUID> tryClaim(Claimant claimant, Location directory, boolean mayBeInUse) {
    if (rule != null && mayBeInUse) {
      rule.learnOwners();
    }
    return owners.claim(
        new DirectoryOwner(
            directory.asDirectory(), claimant.contentId(), claimant.key().toPathStringEscaped()),
        claimant.sharing(),
        claimant.reservation());
  }

  private static List<Location> locations(List<String> directories) {
    return directories.stream()
        .map(directory -> new Location(Location.withoutLastSlash(directory)))
        .collect(toCollection(ArrayList::new));
  }
}

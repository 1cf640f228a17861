package io.refcache.tools.gc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.directories.DirectoryScan;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.model.Ref;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.PostgresOwnerStore.Use;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.StatementBatcher;
import io.refcache.tools.gc.Collector.Reason;
import io.refcache.tools.gc.TableFates.Fate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.projectnessie.model.ContentKey;

/** The directories that tables have or had, and which of them the catalog's own records protect. */
final class TableDirectories {
  private static final Pattern DEFAULT_NAME =
      Pattern.compile(".*_\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}/");

  /** Its files are those below it that lie in no other. */
  static final class Directory {
    /** With a slash at the end. */
    final String path;

    private final List<Use> uses = new ArrayList<>();

    private Directory(String path) {
      this.path = path;
    }

    Location location() {
      return new Location(Location.withoutLastSlash(path));
    }

    /** The name of the latest table to get it. */
    String table() {
      return uses.get(uses.size() - 1).name();
    }

    Stream<UUID> tables() {
      return uses.stream().map(Use::table);
    }

    /** Every table that got it found it empty. */
    boolean isCreated() {
      return uses.stream().allMatch(Use::created);
    }
  }

  private final IcebergCatalog catalog;
  private final Collector.Options options;
  private final PostgresOwnerStore owners;
  private final NavigableMap<String, Directory> all = new TreeMap<>();
  private final ListMultimap<UUID, Directory> byTable = ArrayListMultimap.create();

  /** Tables that came through API v2 or an import have none on record until someone looks. */
  TableDirectories(IcebergCatalog catalog, Collector.Options options) {
    this.catalog = catalog;
    this.options = options;
    this.owners = new PostgresOwnerStore(catalog.stores().database());
    List<Use> found = new ArrayList<>();
    if (options.includeRegistered()) {
      new DirectoryScan(
              catalog.stores().refs(),
              catalog.repository(),
              catalog.stores().description().defaultBranch(),
              catalog.warehouses(),
              users -> {
                if (options.delete()) {
                  owners.addCandidates(users);
                } else {
                  users.forEach(
                      user ->
                          found.add(
                              new Use(
                                  user.directory(),
                                  user.contentId(),
                                  user.name(),
                                  false,
                                  false,
                                  null)));
                }
              })
          .catchUp();
    }
    owners.forEachUse(this::add);
    found.forEach(this::add);
  }

  private void add(Use use) {
    Directory directory = all.computeIfAbsent(use.directory(), Directory::new);
    if (directory.tables().noneMatch(use.table()::equals)) {
      directory.uses.add(use);
      byTable.put(use.table(), directory);
    }
  }

  /** Each before those in it. */
  Collection<Directory> all() {
    return all.values();
  }

  List<Directory> of(UUID table) {
    return byTable.get(table);
  }

  /** Those of the tables that a ref has under that name or namespace, or that ended there. */
  Set<Directory> named(ContentKey name, TableFates fates) {
    Set<UUID> held = new HashSet<>();
    var range = new KeyRange(null, null, name, List.of());
    catalog.stores().refs().all().stream()
        .map(Ref::tip)
        .distinct()
        .forEach(
            tip ->
                catalog
                    .repository()
                    .entries(tip, range, entry -> true, false)
                    .forEachRemaining(
                        entry -> held.add(UUID.fromString(requireNonNull(entry.getContentId())))));
    Predicate<Use> isNamed =
        use ->
            held.contains(use.table())
                || (!fates.of(use.table()).equals(Optional.of(Fate.HELD))
                    && ContentKey.fromPathString(use.name()).startsWith(name));
    Set<Directory> named =
        all.values().stream()
            .filter(directory -> directory.uses.stream().anyMatch(isNamed))
            .collect(toSet());
    if (named.isEmpty()) {
      throw new MaintenanceException(
          "No table with a directory in a warehouse has the name or namespace '" + name + "'.");
    }
    return named;
  }

  List<String> inside(Directory directory) {
    return List.copyOf(
        all.subMap(directory.path, false, directory.path + Character.MAX_VALUE, false).keySet());
  }

  /** The innermost one. {@code path} is in canonical form. */
  Optional<Directory> holding(String path) {
    for (int end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) {
      Directory directory = all.get(path.substring(0, end + 1));
      if (directory != null) {
        return Optional.of(directory);
      }
    }
    return Optional.empty();
  }

  /** Empty if nothing on record keeps gc out. */
  Optional<Reason> protection(Directory directory, TableFates fates) {
    // A directory that has become a link leads to files that are not known to be ours.
    if (!catalog.warehouses().find(directory.path).equals(Optional.of(directory.location()))) {
      return Optional.of(Reason.OUTSIDE);
    }
    List<Fate> known = directory.uses.stream().flatMap(use -> fateOf(use, fates).stream()).toList();
    if (known.isEmpty()) {
      // Only the job that staged a table was ever told its random name.
      return directory.isCreated() && DEFAULT_NAME.matcher(directory.path).matches()
          ? Optional.empty()
          : Optional.of(Reason.NO_TABLE);
    } else if (!directory.isCreated() && !options.includeRegistered()) {
      return Optional.of(Reason.REGISTERED);
    } else if (!known.contains(Fate.HELD) && known.contains(Fate.DROPPED) && !options.dropped()) {
      return Optional.of(Reason.DROPPED);
    }
    return Optional.empty();
  }

  /** A cleanup deletes the commits of a deleted branch, and a purge there must outlast them. */
  void remember(TableFates fates) {
    for (boolean purged : List.of(true, false)) {
      List<UUID> changed =
          all.values().stream()
              .flatMap(directory -> directory.uses.stream())
              .filter(use -> !Boolean.valueOf(purged).equals(use.purged()))
              .map(Use::table)
              .filter(
                  table ->
                      fates.of(table).filter(fate -> (fate == Fate.PURGED) == purged).isPresent())
              .toList();
      StatementBatcher.of(changed).forEach(some -> owners.setPurged(some, purged));
    }
  }

  /** Empty if the table is not known ever to have existed. */
  private static Optional<Fate> fateOf(Use use, TableFates fates) {
    return fates
        .of(use.table())
        .or(
            () ->
                Optional.ofNullable(use.purged())
                    .map(purged -> purged ? Fate.PURGED : Fate.DROPPED))
        .or(() -> Optional.of(Fate.DROPPED).filter(unused -> use.created() && !use.reserved()));
  }
}

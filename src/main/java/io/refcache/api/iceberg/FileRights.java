package io.refcache.api.iceberg;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.iceberg.directories.BranchDirectories;
import io.refcache.iceberg.tables.WritePaths;
import io.refcache.iceberg.warehouse.Grant;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.S3Access;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the rules let a caller do with the files of a table that they may read. All refs share the
 * table's directories, and each may know it by another name. So only a caller whom the rules limit
 * by neither may list those, or replace a file there.
 *
 * @param branch where the caller may commit to the table; null if they may not
 * @param missing why they may not; null also on a tag or a commit
 */
record FileRights(
    @Nullable String branch,
    @Nullable Action missing,
    boolean readsEverywhere,
    boolean writesEverywhere) {
  static final FileRights NONE = new FileRights(null, null, false, false);

  /** For a caller who may commit to the table on the branch. */
  static FileRights ofWriter(Caller caller, String branch) {
    boolean reads = readsEverywhere(caller);
    return new FileRights(
        branch,
        null,
        reads,
        reads
            && caller.mayEverywhere(Permission.COMMIT_CHANGE_AGAINST_REFERENCE)
            && caller.mayEverywhere(Permission.UPDATE_ENTITY));
  }

  static FileRights ofReader(Caller caller, @Nullable Action missing) {
    return new FileRights(null, missing, readsEverywhere(caller), false);
  }

  /** {@code change} is what a commit to the table would be. */
  static FileRights onBranch(Caller caller, Action change) {
    return Stream.of(new Action(Permission.COMMIT_CHANGE_AGAINST_REFERENCE, change.ref()), change)
        .filter(action -> !caller.may(action))
        .findFirst()
        .map(action -> ofReader(caller, action))
        .orElseGet(() -> ofWriter(caller, change.ref()));
  }

  /** For a reader's new files. Null where the table's own paths are to be served. */
  @Nullable String subdirectory() {
    return missing == null ? null : WritePaths.MISSING + missing.permission();
  }

  /** The grant for signatures, which can tell an upload to create its file or fail. */
  Grant signed(String principal, List<Location> owned) {
    return new Grant(
        principal,
        owned,
        readsEverywhere ? owned : List.of(),
        branch == null ? List.of() : owned,
        !writesEverywhere,
        missing == null
            ? "The table is read-only here, since this is a tag or a commit"
            : "The table is read-only here. " + missing.denial());
  }

  /** {@code table} is null for a staged one. Blocks only on a miss. */
  Vending vending(S3Access s3, BranchDirectories directories, @Nullable UUID table) {
    boolean staged = table == null;
    if (branch == null || writesEverywhere) {
      return new Vending(this, null, staged, false);
    }
    return s3.confinesWriters()
        ? new Vending(this, directories.current(branch, table), staged, false)
        : new Vending(this, null, staged, s3.signs(true));
  }

  /**
   * The rights as credentials carry them.
   *
   * @param own the only directory to which they may write; null for all or none
   * @param signs they only read, so a client that can is to have its requests signed
   */
  record Vending(
      FileRights rights, BranchDirectories.@Nullable Current own, boolean staged, boolean signs) {
    /** Where the client is to put new files; null for where the table says. */
    @Nullable String subdirectory() {
      return own != null ? own.path() : rights.subdirectory();
    }

    /** {@code bases} are the directories that get the subdirectory. */
    Grant grant(String principal, List<Location> owned, List<Location> bases) {
      return new Grant(
          principal,
          owned,
          // Trino makes sure that a new table's directory is empty.
          rights.readsEverywhere() || staged
              ? owned
              : own == null ? List.of() : below(bases, List.of(own.parent())),
          own != null
              ? below(bases, own.writablePaths())
              : rights.writesEverywhere() ? owned : List.of(),
          false,
          "");
    }

    private static List<Location> below(List<Location> bases, List<String> paths) {
      return bases.stream()
          .flatMap(base -> paths.stream().map(path -> new Location(base.asDirectory() + path)))
          .toList();
    }
  }

  private static boolean readsEverywhere(Caller caller) {
    return caller.mayEverywhere(Permission.VIEW_REFERENCE)
        && caller.mayEverywhere(Permission.READ_ENTITY_VALUE);
  }
}

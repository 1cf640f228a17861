package io.refcache.store;

import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Which table owns which directory. Nothing is ever removed, since history may still use it. */
public interface OwnerStore {
  /** Which other owners of the very same directory a claim accepts. */
  enum Sharing {
    NONE,
    /** Earlier tables of the same name. */
    SAME_NAME,
    ANY
  }

  /**
   * Records an owner, unless another table has a directory above, below or equal to this one.
   *
   * @param reservation for a table that does not exist yet. A repeated claim with it gets the first
   *     one's content id.
   * @return the owner's content id; empty if the claim is refused
   */
  Optional<UUID> claim(DirectoryOwner owner, Sharing sharing, @Nullable Hash reservation);

  /** Whether no table has a directory above, below or equal to this one. */
  boolean isFree(String directory);

  /** Ends the reservations of a table that now exists. */
  void confirm(UUID contentId);

  /** Some of the tables whose reservations ran out, chosen at random. */
  List<UUID> abandoned(int most);

  /** Frees the directories of a table that is still {@link #abandoned}. */
  void release(UUID contentId);

  /**
   * Notes that an owner's directory was empty, so that whatever it comes to hold is the catalog's.
   */
  void markCreated(String directory, UUID contentId);

  List<String> directoriesOf(UUID contentId);

  /** The other tables that have or had one of its directories. */
  List<UUID> sharersOf(UUID contentId);

  List<String> reservedDirectories(Hash reservation);

  /** Notes directories that tables use without owning them. They block other tables' claims. */
  void addCandidates(List<DirectoryOwner> users);

  /** A table or view that some commit holds, with one of its metadata files. */
  record StoredTable(String id, String file) {}

  /** Hands over every stored state of each, whether or not a ref reaches its commit. */
  void forEachStoredTable(Consumer<List<StoredTable>> pages);

  /** The version of the log up to which all candidates are noted; -1 for none. */
  long scannedVersion(String scope);

  void setScannedVersion(String scope, long version);
}

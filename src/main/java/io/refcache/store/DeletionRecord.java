package io.refcache.store;

import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * What a write must know of the files that {@code gc} has condemned or deleted. A file is named by
 * the fingerprints of its location.
 */
public interface DeletionRecord {
  /** A file that is too late to save. Unless {@code confirmed}, its deletion is under way. */
  record Lost(String location, boolean confirmed) {}

  /** Has {@code gc} keep these metadata files, and what they name, until a write has ended. */
  void announce(List<String> metadataFiles);

  /** Those of the directories that hold a condemned or deleted file. */
  Set<String> touched(Collection<String> directories);

  boolean has(long[] fingerprints);

  /** Takes back the condemnation of these files. */
  List<Lost> save(long[] fingerprints);
}

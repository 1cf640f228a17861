package io.refcache.catalog.merge;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.projectnessie.model.CommitMeta;

/** Properties by which a commit tells later merges what its operations do not show. */
final class CommitNotes {
  /** On the copy of a merge commit, whose changes may be those of any other commit. */
  static final String COPIED_MERGE = "refcache.copied-merge";

  /** The commit that this one reverts. */
  static final String REVERTS = "refcache.reverts";

  /** The Iceberg snapshot to which this commit restores its table. */
  static final String RESTORES = "refcache.restores-snapshot";

  /** The content ids of the tables for which a merge was told a side. */
  static final String CHOSEN = "refcache.chosen-tables";

  /** Those of which a merge left out a compaction. */
  static final String UNCOMPACTED = "refcache.uncompacted-tables";

  private static final String ALL = "*";
  private static final int MOST_TABLES = 1000;

  private CommitNotes() {}

  static CommitMeta with(CommitMeta meta, String name, String value) {
    return meta.getAllProperties().containsKey(name)
        ? meta
        : meta.toBuilder().putProperties(name, value).build();
  }

  /** Too long a list stands for all tables, which only makes later merges more careful. */
  static CommitMeta withTables(CommitMeta meta, String name, Set<UUID> tables) {
    if (tables.size() > MOST_TABLES) {
      return with(meta, CHOSEN, ALL);
    }
    return tables.isEmpty()
        ? meta
        : with(meta, name, tables.stream().map(UUID::toString).sorted().collect(joining(",")));
  }

  /** Those of {@code among} that a note lists. */
  static Set<UUID> tables(CommitMeta meta, String name, Set<UUID> among) {
    String listed = meta.getProperties().get(name);
    return listed == null
        ? Set.of()
        : among.stream()
            .filter(id -> listed.equals(ALL) || listed.contains(id.toString()))
            .collect(toSet());
  }

  /** For a copy, of which they would not be true. */
  static CommitMeta without(CommitMeta meta) {
    Map<String, List<String>> kept = new LinkedHashMap<>(meta.getAllProperties());
    return kept.keySet().removeAll(Set.of(RESTORES, CHOSEN, UNCOMPACTED))
        ? meta.toBuilder().allProperties(kept).build()
        : meta;
  }
}

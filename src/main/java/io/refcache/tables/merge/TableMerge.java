package io.refcache.tables.merge;

import static java.util.stream.Collectors.joining;

import io.refcache.settings.TableMerges;
import io.refcache.tables.TableChanges;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;

/**
 * The three-way merge of one table's metadata. It throws a {@link MergeConflict} wherever it is in
 * doubt.
 */
record TableMerge(
    TableMetadata base, TableMetadata source, TableMetadata target, FileIO io, Set<Rule> rules) {
  /** {@code metadata} is the very object of a side that needs no change. */
  record Result(TableMetadata metadata, String summary) {}

  Result run(TableMerges mode, BooleanSupplier sharesCommits) {
    if (state(source).equals(state(base))) {
      return new Result(target, "nothing, since the source at most expired snapshots");
    }
    var lineage = new Lineage(base, target);
    // These would be lost if the result were built on the source's metadata.
    List<Snapshot> own = lineage.ownSnapshots(source);
    if (own.isEmpty() && state(target).equals(state(base))) {
      return new Result(source, "the source's state, since the target at most expired snapshots");
    }
    requireSameTable(source, "source");
    requireSameTable(target, "target");
    Schema schema = new SchemaMerge(base, source, target, rules).run();
    Side theirs = side(source, "source", true);
    Side ours = side(target, "target", false);
    requireReadable(theirs, schema);
    requireReadable(ours, schema);

    List<String> parts = new ArrayList<>();
    TableMetadata merged;
    if (theirs.files().isEmpty()) {
      merged = new LayoutMerge(base, source, target, schema).metadata();
    } else if (ours.files().isEmpty()
        && (own.isEmpty() || (lineage.areAncestors(own) && !theirs.files().onlyAppends()))) {
      // The source's own snapshots keep the order of its rows and deletes.
      merged = new LayoutMerge(base, target, source, schema).metadata();
      parts.add(describe(theirs.files()));
    } else {
      boolean applies = appliesFiles(theirs, ours, mode, sharesCommits);
      merged =
          new MergeSnapshot(theirs, ours, new LayoutMerge(base, source, target, schema), io)
              .commit(applies);
      parts.add(
          applies
              ? describe(theirs.files())
              : "the source's compaction is left out, which changes no row");
    }
    parts.addAll(TableChanges.ofLayout(target, merged));
    return new Result(
        merged, parts.isEmpty() ? "nothing that the target lacks" : String.join("; ", parts));
  }

  /** False for a compaction that is in the way. The target has its rows anyway. */
  private boolean appliesFiles(
      Side theirs, Side ours, TableMerges mode, BooleanSupplier sharesCommits) {
    try {
      new FileRules(theirs, ours, mode, io, rules).check(sharesCommits);
      return true;
    } catch (MergeConflict conflict) {
      if (theirs.lineage().onlyCompacts()) {
        return false;
      }
      throw conflict;
    }
  }

  /** All that tells two states apart, but for their histories. */
  private static List<Object> state(TableMetadata table) {
    return Arrays.asList(
        table.uuid(),
        table.location(),
        table.formatVersion(),
        table.lastColumnId(),
        table.schema().asStruct(),
        table.schema().identifierFieldIds(),
        LayoutMerge.shape(table.spec()),
        table.sortOrder().fields(),
        table.properties(),
        table.refs());
  }

  private void requireSameTable(TableMetadata side, String name) {
    if (!Objects.equals(side.uuid(), base.uuid())) {
      throw new MergeConflict("the " + name + " has another table under this name");
    } else if (!side.location().equals(base.location())) {
      throw new MergeConflict("the " + name + " moved the table to another location");
    } else if (side.formatVersion() != base.formatVersion()) {
      throw new MergeConflict(
          "the " + name + " upgraded the table to format " + side.formatVersion());
    } else if (!side.encryptionKeys().isEmpty()
        || side.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw new MergeConflict("the table is encrypted");
    }
  }

  private Side side(TableMetadata side, String name, boolean withStatistics) {
    var lineage = new Lineage(base, side);
    if (lineage.leftBase()) {
      throw new MergeConflict(
          "the " + name + " replaced the table, or rolled it back to before the two sides parted");
    }
    return new Side(FileChanges.between(base, side, io, withStatistics), lineage);
  }

  private void requireReadable(Side side, Schema schema) {
    if (rules.contains(Rule.REQUIRED_COLUMNS) && !side.files().added(FileContent.DATA).isEmpty()) {
      SchemaMerge.requireValues(schema, side.metadata().schema());
    }
    for (ContentFile<?> deletes : side.files().added(FileContent.EQUALITY_DELETES)) {
      for (int id : deletes.equalityFieldIds()) {
        if (schema.findField(id) == null) {
          throw new MergeConflict(
              "the column with id " + id + " was dropped, and one side deletes rows by it");
        }
      }
    }
  }

  private static String describe(FileChanges files) {
    List<String> parts = new ArrayList<>();
    Map.of("adds", files.added().values(), "removes", files.removed().values())
        .forEach(
            (verb, all) -> {
              List<ContentFile<?>> data =
                  all.stream().filter(file -> file.content() == FileContent.DATA).toList();
              if (!data.isEmpty()) {
                parts.add(
                    "%s %s with %s"
                        .formatted(
                            verb,
                            count(data.size(), "data file"),
                            count(data.stream().mapToLong(ContentFile::recordCount).sum(), "row")));
              }
              if (data.size() < all.size()) {
                parts.add(verb + " " + count(all.size() - data.size(), "delete file"));
              }
            });
    return parts.stream().sorted().collect(joining(", "));
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}

package io.refcache.iceberg.merge;

import com.google.common.base.Suppliers;
import com.google.common.collect.Sets;
import io.refcache.catalog.merge.ContentMerger;
import io.refcache.catalog.merge.ContentMerger.History;
import io.refcache.catalog.merge.ContentMerger.Purpose;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.tables.SnapshotMarks;
import io.refcache.iceberg.tables.TableChanges;
import io.refcache.settings.TableMerges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;

/**
 * Applies the difference from {@code base} to {@code source} to {@code target}. It throws a {@link
 * MergeConflict} wherever it is in doubt.
 *
 * @param load gives an earlier state of the table, if its metadata file is still there
 */
record TableMerge(
    Purpose purpose,
    TableMetadata base,
    TableMetadata source,
    TableMetadata target,
    History history,
    Function<Content, Optional<TableMetadata>> load,
    Manifests live) {
  /** {@code metadata} is the very object of a side, if that will do. */
  record Result(TableMetadata metadata, String summary, boolean leftOutCompaction) {}

  /** What becomes of the rows. {@code plan} is null if no file changes. */
  private record Rows(@Nullable FilePlan plan, String operation, boolean leftOutCompaction) {
    static final Rows UNCHANGED = new Rows(null, "", false);
  }

  Result run(TableMerges mode) {
    boolean unchanged = base.equals(target);
    if (!purpose.undoes()
        && (unchanged || purpose == Purpose.MERGE)
        && FastForward.isPossible(
            source,
            target,
            () -> unchanged && purpose != Purpose.TAKE && history.sourceGrewFromBase())) {
      return new Result(source, "the source's state, which holds all of the target's", false);
    } else if (!unchanged && mode == TableMerges.OFF) {
      throw new MergeConflict(TableMerges.NAME + " is off");
    }
    boolean replaces = purpose == Purpose.RESTORE || purpose == Purpose.TAKE;
    if (!Objects.equals(source.uuid(), target.uuid())
        || !Objects.equals(base.uuid(), target.uuid())) {
      if (!unchanged) {
        throw new MergeConflict("one side has another table under this name");
      } else if (!source.location().equals(target.location())) {
        // It was registered over this one, and they have no past in common.
        return new Result(source, "", false);
      }
      replaces = true;
    }
    requireSupported(unchanged);

    Side theirs = side(source, history::ofSource, null);
    Side ours = side(target, history::ofTarget, columnsOfInterest(theirs));
    var columns = new SchemaMerge(theirs, ours, purpose);
    Rows rows =
        replaces
            ? copying(theirs.files(), DataOperations.OVERWRITE)
            : combine(theirs, ours, columns.schema(), mode);
    columns.requireReadable();

    var layout = new LayoutMerge(base, source, target, columns, purpose);
    List<String> parts = new ArrayList<>();
    if (rows.plan() != null) {
      Map<String, String> marks = new HashMap<>(marksFor(source.currentSnapshot()));
      if (!rows.plan().copies() && !ours.files().isEmpty()) {
        marks.remove(SnapshotMarks.SAME_FILES);
      }
      layout.publish(
          new SnapshotWriter(
                  target, rows.plan(), layout, SnapshotIdGeneratorUtil.generateSnapshotID(), live)
              .write(rows.operation(), marks, layout.metadata().currentSchemaId()));
      parts.add(rows.plan().files().describe());
    } else if (rows.leftOutCompaction()) {
      parts.add("the source's compaction is left out, which changes no row");
    }
    layout.mergeRefs((snapshot, id) -> copyOf(snapshot, id, layout));
    TableMetadata merged = layout.finish();
    parts.addAll(TableChanges.ofLayout(target, merged));
    return new Result(
        merged,
        parts.isEmpty() ? "nothing that the target lacks" : String.join("; ", parts),
        rows.leftOutCompaction());
  }

  private Rows combine(Side theirs, Side ours, Schema schema, TableMerges mode) {
    FileChanges wanted = theirs.files();
    boolean onlyAppends = Activity.showsOnlyAppends(base, target);
    if (purpose == Purpose.MERGE
        && !base.equals(target)
        && (!onlyAppends || !base.schema().sameSchema(target.schema()))
        && history.targetUndidMerge()) {
      throw new MergeConflict(
          "the target has undone an earlier merge of this branch, so this one would bring only what came after it. To get all, revert that undo first. To get only the later commits, transplant them");
    }
    if (wanted.isSameAs(ours.files())) {
      return Rows.UNCHANGED;
    }
    // Rows that both sides got must still be in the same files, or they could return or double.
    boolean mayShare =
        !purpose.undoes()
            && !base.equals(target)
            && !(purpose == Purpose.TRANSPLANT && ours.files().isEmpty())
            && !(onlyAppends && Activity.showsOnlyAppends(base, source));
    if (mayShare
        && history.sharesCommits()
        && !(theirs.activity().onlyAppends() && ours.activity().onlyAppends())) {
      throw new MergeConflict(
          "a commit was copied from one side to the other, and files were rewritten or removed since, so its rows could return or be added twice. If the copy was reverted, revert that revert");
    }
    if (wanted.isEmpty()) {
      return Rows.UNCHANGED;
    }
    try {
      if (!ours.files().isEmpty()) {
        new RowRules(purpose, theirs, ours, schema, mode, live.io()).check();
      }
      FilePlan plan = FilePlan.adding(theirs, ours, schema, live.io());
      return plan.files().isEmpty() ? Rows.UNCHANGED : new Rows(plan, operationOf(theirs), false);
    } catch (MergeConflict conflict) {
      if (ours.files().isEmpty()) {
        return copying(
            FileChanges.between(target, source, live, null),
            operationOf(theirs).replace(DataOperations.APPEND, DataOperations.OVERWRITE));
      } else if (theirs.activity().onlyCompacts()) {
        return new Rows(null, "", true);
      } else if (purpose == Purpose.MERGE
          && ours.activity().passedThrough(source.currentSnapshot())) {
        return Rows.UNCHANGED;
      } else if (ours.activity().onlyCompacts()
          || (purpose == Purpose.MERGE
              && theirs.activity().passedThrough(target.currentSnapshot()))) {
        return copying(FileChanges.between(target, source, live, null), DataOperations.OVERWRITE);
      }
      throw conflict;
    }
  }

  private static Rows copying(FileChanges fromTarget, String operation) {
    return fromTarget.isEmpty()
        ? Rows.UNCHANGED
        : new Rows(FilePlan.copying(fromTarget), operation, false);
  }

  private static String operationOf(Side side) {
    if (side.activity().onlyCompacts()) {
      return DataOperations.REPLACE;
    } else if (side.files().onlyAdds() && !side.activity().rewrites()) {
      return DataOperations.APPEND;
    }
    return DataOperations.OVERWRITE;
  }

  private Side side(
      TableMetadata side,
      Supplier<List<ContentMerger.Step>> steps,
      @Nullable Set<Integer> columns) {
    FileChanges files = FileChanges.between(base, side, live, columns);
    return new Side(
        files,
        Suppliers.memoize(
            () ->
                Activity.showsOnlyAppends(base, side)
                    ? new Activity(files)
                    : new Activity(files, steps.get(), load)));
  }

  /** Those of which the rules ask what the target's new files hold. */
  private Set<Integer> columnsOfInterest(Side theirs) {
    Set<Integer> ids =
        new HashSet<>(
            Sets.difference(
                target.schema().idToName().keySet(), source.schema().idToName().keySet()));
    ids.addAll(source.schema().identifierFieldIds());
    ids.addAll(target.schema().identifierFieldIds());
    theirs
        .files()
        .added(FileContent.EQUALITY_DELETES)
        .forEach(file -> ids.addAll(file.equalityFieldIds()));
    return ids;
  }

  /**
   * For a branch or tag of the table's own. Its manifests hold the source's numbers, so they are
   * written anew.
   */
  private Snapshot copyOf(Snapshot snapshot, long id, LayoutMerge layout) {
    TableMetadata then =
        TableFormat.edit(
            source,
            json -> {
              json.put("current-snapshot-id", snapshot.snapshotId());
              json.remove(List.of("refs", "snapshot-log"));
            });
    return new SnapshotWriter(
            target,
            FilePlan.copying(FileChanges.between(target, then, live, null)),
            layout,
            id,
            live)
        .write(
            DataOperations.OVERWRITE, marksFor(snapshot), layout.schemaIdFor(snapshot.schemaId()));
  }

  private static Map<String, String> marksFor(@Nullable Snapshot snapshot) {
    return snapshot == null
        ? Map.of(SnapshotMarks.MERGED, "-1")
        : Map.of(
            SnapshotMarks.MERGED,
            Long.toString(snapshot.snapshotId()),
            SnapshotMarks.SAME_FILES,
            Long.toString(SnapshotMarks.filesOf(snapshot)));
  }

  private void requireSupported(boolean unchanged) {
    for (TableMetadata side : List.of(source, target)) {
      String name = side.equals(source) ? "source" : "target";
      if (!side.encryptionKeys().isEmpty()
          || side.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
        throw new MergeConflict("the table is encrypted");
      } else if (!unchanged && side.formatVersion() > base.formatVersion()) {
        throw new MergeConflict(
            "the " + name + " upgraded the table to format " + side.formatVersion());
      }
    }
  }
}

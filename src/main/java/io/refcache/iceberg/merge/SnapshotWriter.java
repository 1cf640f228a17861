package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.tables.AddedFiles;
import io.refcache.iceberg.tables.ScratchTable;
import io.refcache.iceberg.tables.SnapshotMarks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotParser;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Makes a plan one new snapshot on top of the target's current one. */
final class SnapshotWriter {
  private static final int FILES_PER_MANIFEST = 20_000;

  /** Each total of a summary, with what raises and what lowers it. */
  private static final List<List<String>> TOTALS =
      List.of(
          List.of("total-records", "added-records", "deleted-records"),
          List.of("total-files-size", "added-files-size", "removed-files-size"),
          List.of("total-data-files", "added-data-files", "deleted-data-files"),
          List.of("total-delete-files", "added-delete-files", "removed-delete-files"),
          List.of("total-position-deletes", "added-position-deletes", "removed-position-deletes"),
          List.of("total-equality-deletes", "added-equality-deletes", "removed-equality-deletes"));

  private record Numbered(ContentFile<?> file, long number) {}

  private record Group(int specId, boolean isData) {}

  private final TableMetadata target;
  private final FilePlan plan;
  private final LayoutMerge layout;
  private final Manifests cached;
  private final FileIO io;
  private final long id;
  private final int format;
  private final SnapshotSummary.Builder counts = SnapshotSummary.builder();
  private final Map<Group, List<Numbered>> added = new LinkedHashMap<>();
  private boolean addsAgain;

  SnapshotWriter(
      TableMetadata target, FilePlan plan, LayoutMerge layout, long id, Manifests cached) {
    this.cached = cached;
    this.target = target;
    this.plan = plan;
    this.layout = layout;
    this.io = cached.io();
    this.id = id;
    this.format = layout.metadata().formatVersion();
  }

  /** Incremental readers and running writers trust the {@code operation} that a snapshot names. */
  Snapshot write(String operation, Map<String, String> marks, int schemaId) {
    FileChanges files = plan.files();
    for (Map.Entry<String, ContentFile<?>> each : files.added().entrySet()) {
      ContentFile<?> file = each.getValue();
      Long rowId = plan.keepsRowIds() ? file.firstRowId() : null;
      add(
          layout.copy(file, files.side(), rowId),
          requireNonNull(plan.numbers().get(each.getKey())));
    }
    List<ManifestFile> kept = keptManifests(unnoticedChanges(operation));
    List<ManifestFile> manifests = new ArrayList<>();
    for (Map.Entry<Group, List<Numbered>> group : added.entrySet()) {
      for (List<Numbered> some : Lists.partition(group.getValue(), FILES_PER_MANIFEST)) {
        manifests.add(manifest(group.getKey(), out -> some.forEach(each -> add(out, each))));
      }
    }
    manifests.addAll(kept);

    Snapshot parent = target.currentSnapshot();
    long number =
        format == 1 ? 0 : Math.max(plan.lastNumber(), layout.metadata().lastSequenceNumber() + 1);
    long firstRowId = layout.nextRowId();
    String list = newFile("snap-" + id + "-");
    Map<String, String> header =
        Map.of(
            "snapshot-id", Long.toString(id),
            "parent-snapshot-id", parent == null ? "null" : Long.toString(parent.snapshotId()),
            "sequence-number", Long.toString(number),
            "format-version", Integer.toString(format));
    long rowIds =
        ManifestList.write(io.newOutputFile(list), format, manifests, header, number, firstRowId);

    ObjectNode json =
        JsonUtil.mapper()
            .createObjectNode()
            .put("snapshot-id", id)
            .put("sequence-number", number)
            // A log whose times run backwards does not parse.
            .put(
                "timestamp-ms",
                Math.max(System.currentTimeMillis(), target.lastUpdatedMillis() + 1))
            .put("manifest-list", list)
            .put("schema-id", schemaId);
    if (parent != null) {
      json.put("parent-snapshot-id", parent.snapshotId());
    }
    if (format >= 3) {
      json.put("first-row-id", firstRowId).put("added-rows", rowIds);
    }
    ObjectNode summary = json.putObject("summary").put("operation", operation);
    withTotals(counts.build(), parent).forEach(summary::put);
    marks.forEach(summary::put);
    if (addsAgain
        || (plan.copies()
            && manifests.stream().anyMatch(each -> each.content() == ManifestContent.DELETES))) {
      summary.put(SnapshotMarks.BARRIER, "true");
    }
    return SnapshotParser.fromJson(json.toString());
  }

  /**
   * Tells the data files whose deletes change in a way that a running writer does not look for: it
   * notices only new deletes with a high sequence number. Null if there are none.
   */
  private @Nullable Predicate<ContentFile<?>> unnoticedChanges(String operation) {
    FileChanges files = plan.files();
    Set<String> noticed = new HashSet<>(files.removed().keySet());
    if (!plan.copies()) {
      files
          .added(FileContent.POSITION_DELETES)
          .forEach(file -> noticed.add(Deletes.dataFileOf(file)));
    }
    noticed.remove(null);
    Predicate<ContentFile<?>> matters =
        file -> !FileChanges.isData(file) && !noticed.contains(Deletes.dataFileOf(file));
    var older =
        new Deletes(
            plan.copies() ? files.added().values().stream().filter(matters).toList() : List.of(),
            files.side());
    // A compaction removes only deletes that it has applied.
    if (DataOperations.REPLACE.equals(operation)
        || (older.isEmpty() && files.removed().values().stream().noneMatch(matters))) {
      return null;
    }
    var undone =
        Deletes.live(
            target,
            0,
            matters.and(file -> files.removed().containsKey(FileChanges.idOf(file))),
            io);
    return file ->
        FileChanges.isData(file)
            && !(undone.applyingTo(file, target).isEmpty() && older.around(file, target).isEmpty());
  }

  private List<ManifestFile> keptManifests(@Nullable Predicate<ContentFile<?>> unnoticed) {
    FileChanges files = plan.files();
    List<ManifestFile> all =
        FileChanges.manifests(target, io).stream()
            .filter(manifest -> manifest.hasAddedFiles() || manifest.hasExistingFiles())
            .toList();
    if (files.removed().isEmpty() && files.renumbered().isEmpty() && unnoticed == null) {
      return all;
    }
    Set<String> holding =
        files.removed().values().stream()
            .map(ContentFile::manifestLocation)
            .collect(toCollection(HashSet::new));
    // The target may have moved a file to a manifest of its own.
    boolean moved =
        !files.renumbered().isEmpty()
            || !all.stream().map(ManifestFile::path).collect(toSet()).containsAll(holding);
    Set<ManifestFile> untouched =
        new HashSet<>(FileChanges.manifests(plan.copies() ? files.side() : files.base(), io));
    Set<String> missing = new HashSet<>(files.removed().keySet());
    List<ManifestFile> kept = new ArrayList<>();
    if (moved) {
      // Most manifests that only the target has hold none of the files, which the cache can tell.
      cached.forEach(
          all.stream()
              .filter(manifest -> !untouched.contains(manifest) || (plan.copies() && format >= 3))
              .toList(),
          target,
          Set.of(),
          (manifest, live) -> {
            if (live.stream()
                .map(FileChanges::idOf)
                .anyMatch(name -> missing.contains(name) || files.renumbered().containsKey(name))) {
              holding.add(manifest.path());
            }
          });
    }
    for (ManifestFile manifest : all) {
      boolean mayChange =
          holding.contains(manifest.path())
              || (unnoticed != null && manifest.content() == ManifestContent.DATA);
      kept.add(
          mayChange
              ? rewritten(manifest, requireNonNullElse(unnoticed, file -> false), missing)
              : manifest);
    }
    if (!missing.isEmpty()) {
      throw new MergeConflict("the target no longer has the file " + missing.iterator().next());
    }
    return kept;
  }

  /**
   * A data file whose rows change {@code unnoticed} is removed and added again. A running writer
   * sees that, and would otherwise commit what it computed from the earlier rows.
   */
  private ManifestFile rewritten(
      ManifestFile manifest, Predicate<ContentFile<?>> unnoticed, Set<String> missing) {
    List<ContentFile<?>> live = new ArrayList<>();
    AddedFiles.forEachFile(manifest, target, io, live::add);
    FileChanges files = plan.files();
    if (live.stream()
        .noneMatch(
            file ->
                missing.contains(FileChanges.idOf(file))
                    || files.renumbered().containsKey(FileChanges.idOf(file))
                    || unnoticed.test(file))) {
      return manifest;
    }
    // The library reads which snapshot added a file, but does not show it.
    Queue<Long> snapshots = new ArrayDeque<>();
    cached.forEach(
        List.of(manifest),
        target,
        Set.of(),
        (same, all) -> all.forEach(file -> snapshots.add(file.snapshotId())));
    PartitionSpec spec = layout.metadata().spec(manifest.partitionSpecId());
    return manifest(
        new Group(spec.specId(), manifest.content() == ManifestContent.DATA),
        out -> {
          for (ContentFile<?> file : live) {
            String name = FileChanges.idOf(file);
            ContentFile<?> wanted = files.renumbered().getOrDefault(name, file);
            ContentFile<?> copy =
                FileCopies.of(
                    file,
                    spec,
                    file.sortOrderId(),
                    wanted.firstRowId() != null ? wanted.firstRowId() : file.firstRowId(),
                    Set.of());
            long snapshot = snapshots.remove();
            boolean removed = files.removed().containsKey(name);
            missing.remove(name);
            if (removed || unnoticed.test(file)) {
              counts.deletedFile(spec, copy);
              delete(out, copy, file);
              if (!removed) {
                addsAgain = true;
                add(FileChanges.kept(copy, null), wanted.dataSequenceNumber());
              }
            } else {
              keep(out, copy, snapshot, wanted.dataSequenceNumber(), file.fileSequenceNumber());
            }
          }
        });
  }

  private void add(ContentFile<?> file, long number) {
    PartitionSpec spec = layout.metadata().spec(file.specId());
    if (file instanceof DataFile data) {
      counts.addedFile(spec, data);
    } else {
      counts.addedFile(spec, (DeleteFile) file);
    }
    added
        .computeIfAbsent(
            new Group(file.specId(), FileChanges.isData(file)), unused -> new ArrayList<>())
        .add(new Numbered(file, format == 1 ? 0 : number));
  }

  private ManifestFile manifest(Group group, Consumer<ManifestWriter<?>> fill) {
    PartitionSpec spec = layout.metadata().spec(group.specId());
    if (spec.partitionType().fields().stream()
        .anyMatch(field -> field.type() instanceof Types.FixedType)) {
      // The library writes such a value in a way that only it reads.
      throw new MergeConflict("the table is partitioned by a column of the type fixed");
    }
    OutputFile file = io.newOutputFile(newFile(""));
    ManifestWriter<?> writer =
        group.isData()
            ? ManifestFiles.write(format, spec, file, id)
            : ManifestFiles.writeDeleteManifest(format, spec, file, id);
    try (writer) {
      fill.accept(writer);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toManifestFile();
  }

  // A manifest holds one kind of file, and its writer is made for that kind.

  @SuppressWarnings("unchecked")
  private static <F extends ContentFile<F>> void add(ManifestWriter<F> out, Numbered entry) {
    out.add((F) entry.file(), entry.number());
  }

  @SuppressWarnings("unchecked")
  private static <F extends ContentFile<F>> void delete(
      ManifestWriter<F> out, ContentFile<?> file, ContentFile<?> numbered) {
    out.delete((F) file, numbered.dataSequenceNumber(), numbered.fileSequenceNumber());
  }

  @SuppressWarnings("unchecked")
  private static <F extends ContentFile<F>> void keep(
      ManifestWriter<F> out,
      ContentFile<?> file,
      long snapshot,
      long number,
      @Nullable Long written) {
    out.existing((F) file, snapshot, number, written);
  }

  private String newFile(String prefix) {
    return new ScratchTable(layout.metadata(), io)
        .metadataFileLocation(prefix + UUID.randomUUID() + ".avro");
  }

  private static Map<String, String> withTotals(
      Map<String, String> counts, @Nullable Snapshot parent) {
    Map<String, String> summary = new LinkedHashMap<>(counts);
    for (List<String> names : TOTALS) {
      Long before = parent == null ? Long.valueOf(0) : SnapshotMarks.number(parent, names.get(0));
      if (before != null) {
        long change =
            Long.parseLong(counts.getOrDefault(names.get(1), "0"))
                - Long.parseLong(counts.getOrDefault(names.get(2), "0"));
        summary.put(names.get(0), Long.toString(before + change));
      }
    }
    return summary;
  }
}

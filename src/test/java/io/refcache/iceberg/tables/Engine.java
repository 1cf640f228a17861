package io.refcache.iceberg.tables;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.avro.AvroFormatModel;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.assertj.core.api.Assertions;

/**
 * Writes and reads real rows as a query engine does, with Iceberg's library and data files in Avro.
 */
public final class Engine {
  /** {@code uid} differs between the versions of a row, and {@code key} does not. */
  public static final Schema SCHEMA =
      new Schema(
          Types.NestedField.required(1, "uid", Types.LongType.get()),
          Types.NestedField.required(2, "key", Types.LongType.get()),
          Types.NestedField.required(3, "part", Types.IntegerType.get()),
          Types.NestedField.optional(4, "note", Types.StringType.get()));

  private static final String FILE = MetadataColumns.FILE_PATH.name();
  private static final String POSITION = MetadataColumns.ROW_POSITION.name();
  public static final String ROW_ID = MetadataColumns.ROW_ID.name();

  static {
    // The library registers its three formats together, which fails without Parquet.
    try {
      FormatModelRegistry.register(
          AvroFormatModel.create(
              Record.class,
              Void.class,
              (schema, fileSchema, engineSchema) ->
                  org.apache.iceberg.data.avro.DataWriter.create(fileSchema),
              (schema, fileSchema, engineSchema, constants) ->
                  PlannedDataReader.create(schema, constants)));
    } catch (IllegalArgumentException registered) {
      Assertions.assertThat(registered).hasMessageContaining("already");
    }
  }

  private final Table table;

  public Engine(Table table) {
    this.table = table;
  }

  /** By Iceberg's own reader, with the file and position of each row. */
  public List<Record> rows() {
    return table.currentSnapshot() == null
        ? List.of()
        : read(
            IcebergGenerics.read(table)
                .project(
                    TypeUtil.join(
                        stored(),
                        new Schema(MetadataColumns.FILE_PATH, MetadataColumns.ROW_POSITION)))
                .build());
  }

  public static List<Record> read(CloseableIterable<Record> scan) {
    try (scan) {
      return Streams.stream(scan).map(Record::copy).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Record row(long uid, long key) {
    Record row = GenericRecord.create(table.schema());
    row.setField("uid", uid);
    row.setField("key", key);
    row.setField(
        "part",
        table.schema().findType("part").equals(Types.LongType.get())
            ? (Object) (key % 4)
            : (Object) (int) (key % 4));
    return row;
  }

  public void append(List<Record> rows) {
    appending(rows).commit();
  }

  // These write their files, and leave the commit to the caller. They validate it as Spark does.

  public AppendFiles appending(List<Record> rows) {
    AppendFiles append = table.newAppend();
    write(rows).forEach(append::appendFile);
    return append;
  }

  public ReplacePartitions replacingPartitions(List<Record> rows) {
    ReplacePartitions replace = table.newReplacePartitions();
    write(rows).forEach(replace::addFile);
    return replace;
  }

  /** Copy on write: replaces the files of {@code gone}. */
  public OverwriteFiles overwriting(List<Record> gone, List<Record> added) {
    Set<String> paths = gone.stream().map(Engine::fileOf).collect(toSet());
    Set<Object> uids = gone.stream().map(row -> row.getField("uid")).collect(toSet());
    OverwriteFiles overwrite =
        table
            .newOverwrite()
            .validateFromSnapshot(table.currentSnapshot().snapshotId())
            .conflictDetectionFilter(Expressions.alwaysTrue())
            .validateNoConflictingData()
            .validateNoConflictingDeletes();
    tasks(paths).forEach(task -> overwrite.deleteFile(task.file()));
    write(
            Stream.concat(
                    rows().stream()
                        .filter(
                            row ->
                                paths.contains(fileOf(row)) && !uids.contains(row.getField("uid"))),
                    added.stream())
                .toList())
        .forEach(overwrite::addFile);
    return overwrite;
  }

  /**
   * Merge on read: a deletion vector in format 3, and else a position delete file, which names its
   * data file or does not.
   */
  public RowDelta deletingByPosition(Record gone, List<Record> added, boolean fileScoped) {
    return unchecked(() -> positionDelta(gone, added, fileScoped));
  }

  private RowDelta positionDelta(Record gone, List<Record> added, boolean fileScoped)
      throws IOException {
    FileScanTask task = tasks(Set.of(fileOf(gone))).get(0);
    PartitionSpec spec = table.specs().get(task.file().specId());
    RowDelta delta =
        table
            .newRowDelta()
            .validateFromSnapshot(table.currentSnapshot().snapshotId())
            .validateDataFilesExist(List.of(fileOf(gone)))
            .validateDeletedFiles()
            .validateNoConflictingDataFiles()
            .validateNoConflictingDeleteFiles();
    if (format() == 3) {
      Set<Object> left =
          rows().stream()
              .filter(row -> fileOf(row).equals(fileOf(gone)))
              .map(row -> row.getField(POSITION))
              .collect(toSet());
      left.remove(gone.getField(POSITION));
      var vectors =
          new BaseDVFileWriter(
              OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
              path -> null);
      try (vectors) {
        LongStream.range(0, task.file().recordCount())
            .filter(at -> !left.contains(at))
            .forEach(at -> vectors.delete(fileOf(gone), at, spec, task.file().partition()));
      }
      vectors.result().deleteFiles().forEach(delta::addDeletes);
      task.deletes().stream().filter(ContentFileUtil::isDV).forEach(delta::removeDeletes);
    } else {
      PositionDeleteWriter<Record> writer =
          Avro.writeDeletes(newFile(".avro"))
              .withSpec(spec)
              .withPartition(task.file().partition())
              .buildPositionWriter();
      try (writer) {
        writer.write(
            PositionDelete.<Record>create().set(fileOf(gone), (Long) gone.getField(POSITION)));
      }
      var file = FileMetadata.deleteFileBuilder(spec).copy(writer.toDeleteFile());
      delta.addDeletes(
          fileScoped
              ? file.withReferencedDataFile(fileOf(gone)).build()
              : file.withMetrics(new Metrics(1L, null, null, null, null)).build());
    }
    write(added).forEach(delta::addRows);
    return delta;
  }

  /**
   * An equality delete for all partitions, with the rows that replace it, as an upsert writes them.
   */
  public void deleteByKey(long key, List<Record> added) {
    unchecked(() -> equalityDelta(key, added)).commit();
  }

  private static <T> T unchecked(Callable<T> work) {
    try {
      return work.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  private RowDelta equalityDelta(long key, List<Record> added) throws IOException {
    Schema keys = table.schema().select("key");
    EqualityDeleteWriter<Record> writer =
        Avro.writeDeletes(newFile(".avro"))
            .createWriterFunc(org.apache.iceberg.data.avro.DataWriter::create)
            .rowSchema(keys)
            .withSpec(table.specs().get(0))
            .equalityFieldIds(2)
            .buildEqualityWriter();
    try (writer) {
      writer.write(GenericRecord.create(keys).copy("key", key));
    }
    RowDelta delta =
        table
            .newRowDelta()
            .addDeletes(
                FileMetadata.deleteFileBuilder(table.specs().get(0))
                    .copy(writer.toDeleteFile())
                    .ofEqualityDeletes(2)
                    .withMetrics(
                        metrics(List.of(GenericRecord.create(keys).copy("key", key)), keys))
                    .build());
    write(added).forEach(delta::addRows);
    return delta;
  }

  /**
   * Rewrites the chosen files. The result commits that on a later state of the table, under the
   * sequence number of this one.
   */
  public Consumer<Table> planCompaction(Predicate<String> chosen) {
    Set<String> paths = paths().stream().filter(chosen).collect(toSet());
    List<FileScanTask> tasks = tasks(paths);
    List<DataFile> written =
        write(rows().stream().filter(row -> paths.contains(fileOf(row))).toList());
    Snapshot start = table.currentSnapshot();
    return later -> {
      if (!tasks.isEmpty()) {
        RewriteFiles rewrite =
            later
                .newRewrite()
                .validateFromSnapshot(start.snapshotId())
                .dataSequenceNumber(start.sequenceNumber());
        tasks.forEach(task -> rewrite.deleteFile(task.file()));
        written.forEach(rewrite::addFile);
        rewrite.commit();
      }
    };
  }

  public void compact() {
    planCompaction(path -> true).accept(table);
  }

  public int format() {
    return TableUtil.formatVersion(table);
  }

  public static String fileOf(Record row) {
    return row.getField(FILE).toString();
  }

  private Set<String> paths() {
    return Streams.stream(table.newScan().planFiles())
        .map(task -> task.file().location())
        .collect(toSet());
  }

  private List<FileScanTask> tasks(Set<String> paths) {
    return Streams.stream(table.newScan().planFiles())
        .filter(task -> paths.contains(task.file().location()))
        .toList();
  }

  /** In format 3, a row that is written again keeps its id. */
  private Schema stored() {
    return format() == 3
        ? TypeUtil.join(table.schema(), new Schema(MetadataColumns.ROW_ID))
        : table.schema();
  }

  private List<DataFile> write(List<Record> rows) {
    Schema schema = stored();
    Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
    for (Record row : rows) {
      Record copy = GenericRecord.create(schema);
      schema.columns().forEach(column -> copy.setField(column.name(), row.getField(column.name())));
      var partition = new PartitionKey(table.spec(), schema);
      partition.partition(copy);
      partitions.computeIfAbsent(partition, unused -> new ArrayList<>()).add(copy);
    }
    List<DataFile> files = new ArrayList<>();
    partitions.forEach(
        (partition, some) -> {
          try {
            DataWriter<Record> writer =
                Avro.writeData(newFile(".avro"))
                    .schema(schema)
                    .createWriterFunc(org.apache.iceberg.data.avro.DataWriter::create)
                    .withSpec(table.spec())
                    .withPartition(partition)
                    .build();
            try (writer) {
              some.forEach(writer::write);
            }
            files.add(
                DataFiles.builder(table.spec())
                    .copy(writer.toDataFile())
                    .withMetrics(metrics(some, table.schema()))
                    .build());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
    return files;
  }

  /** As writers of Parquet give them. That of Avro gives none. */
  private static Metrics metrics(List<Record> rows, Schema schema) {
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (Types.NestedField column : schema.columns()) {
      if (column.type().isPrimitiveType()) {
        List<Object> sorted =
            rows.stream()
                .map(row -> row.getField(column.name()))
                .filter(Objects::nonNull)
                .sorted()
                .toList();
        values.put(column.fieldId(), (long) rows.size());
        nulls.put(column.fieldId(), (long) rows.size() - sorted.size());
        if (!sorted.isEmpty()) {
          lower.put(column.fieldId(), Conversions.toByteBuffer(column.type(), sorted.get(0)));
          upper.put(
              column.fieldId(),
              Conversions.toByteBuffer(column.type(), sorted.get(sorted.size() - 1)));
        }
      }
    }
    return new Metrics((long) rows.size(), null, values, nulls, null, lower, upper);
  }

  private OutputFile newFile(String ending) {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ending));
  }
}

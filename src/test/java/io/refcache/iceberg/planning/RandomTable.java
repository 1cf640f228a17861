package io.refcache.iceberg.planning;

import com.google.common.collect.Iterables;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A table with a random past, and random filters for it. Its files are only named. */
final class RandomTable {
  private static final List<String> TYPES =
      List.of(
          "boolean",
          "int",
          "long",
          "float",
          "double",
          "decimal(9,2)",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "string",
          "uuid",
          "fixed[2]",
          "binary");
  private static final List<String> TRANSFORMS =
      List.of("identity", "identity", "bucket[4]", "truncate[2]", "year", "month", "day", "hour");
  private static final List<String> TEXTS =
      List.of("", "a", "ab", "abc", "b", "b\"\\", "\u00e9t\u00e9", "\uffee", "\ud83d\ude00");

  final Table table;
  private final Random random;
  private final int format;
  private final List<DataFile> live = new ArrayList<>();
  private final Set<String> withVector = new HashSet<>();
  private final Set<Integer> pinned = new HashSet<>();
  private int names;

  RandomTable(RESTCatalog catalog, String name, int format, Random random) {
    this.random = random;
    this.format = format;
    List<NestedField> columns = new ArrayList<>();
    for (String type :
        Iterables.concat(
            TYPES, format == 3 ? List.of("timestamp_ns", "timestamptz_ns") : List.<String>of())) {
      columns.add(
          NestedField.builder()
              .withId(columns.size() + 1)
              .withName("C" + names++)
              .ofType(Types.fromPrimitiveString(type))
              .isOptional(random.nextInt(4) > 0)
              .build());
    }
    columns.add(
        NestedField.optional(
            90,
            "inner",
            Types.StructType.of(NestedField.optional(91, "x", Types.IntegerType.get()))));
    table =
        catalog
            .buildTable(TableIdentifier.of("db", name), new Schema(columns))
            .withProperty("format-version", "" + format)
            .withProperty("commit.manifest.min-count-to-merge", "4")
            .create();
    append();
  }

  void change() {
    switch (random.nextInt(format == 1 ? 8 : 12)) {
      case 0, 1, 2 -> append();
      case 3, 4 -> changePartitioning();
      case 5, 6 -> changeSchema();
      case 7 -> {
        DataFile gone = live.remove(random.nextInt(live.size()));
        table.newDelete().deleteFile(gone).commit();
        append();
      }
      default -> delete();
    }
  }

  private void append() {
    AppendFiles append = random.nextBoolean() ? table.newAppend() : table.newFastAppend();
    for (int left = 1 + random.nextInt(random.nextBoolean() ? 5 : 120); left > 0; left--) {
      PartitionSpec spec = table.spec();
      var partition = new PartitionData(spec.partitionType());
      for (int i = 0; i < spec.fields().size(); i++) {
        PartitionField field = spec.fields().get(i);
        Type type = table.schema().findType(field.sourceId());
        partition.set(
            i, random.nextInt(8) == 0 ? null : apply(field.transform(), type, value(type)));
      }
      DataFile file =
          DataFiles.builder(spec)
              .withPath(path(".parquet"))
              .withPartition(partition)
              .withFileSizeInBytes(1000L + random.nextInt(1 << 30))
              .withSplitOffsets(random.nextBoolean() ? null : List.of(4L, 5L + random.nextInt(900)))
              .withMetrics(metrics(primitives(table.schema())))
              .build();
      append.appendFile(file);
      live.add(file);
    }
    append.commit();
  }

  private void delete() {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (int left = 1 + random.nextInt(12); left > 0; left--) {
      DataFile of = pick(live);
      var file =
          FileMetadata.deleteFileBuilder(table.specs().get(of.specId()))
              .withPartition(widened(of))
              .withFileSizeInBytes(500)
              .withRecordCount(1)
              .withPath(path(".parquet"));
      if (random.nextInt(3) == 0 || withVector.contains(of.location())) {
        NestedField key =
            pick(
                primitives(table.schema()).stream()
                    .filter(column -> !column.type().toString().matches("uuid|float|double"))
                    .toList());
        pinned.add(key.fieldId());
        file.ofEqualityDeletes(key.fieldId()).withMetrics(metrics(List.of(key)));
      } else if (format == 3) {
        withVector.add(of.location());
        file.ofPositionDeletes()
            .withPath(table.location() + "/data/all.puffin")
            .withFormat(FileFormat.PUFFIN)
            .withReferencedDataFile(of.location())
            .withContentOffset(withVector.size() * 10L)
            .withContentSizeInBytes(10);
      } else if (random.nextBoolean()) {
        var bound =
            Map.of(
                MetadataColumns.DELETE_FILE_PATH.fieldId(),
                Conversions.toByteBuffer(Types.StringType.get(), of.location()));
        file.ofPositionDeletes().withMetrics(new Metrics(1L, null, null, null, null, bound, bound));
      } else {
        file.ofPositionDeletes()
            .withReferencedDataFile(random.nextBoolean() ? of.location() : null);
      }
      delta.addDeletes(file.build());
    }
    delta.commit();
  }

  private PartitionData widened(DataFile file) {
    var partition = new PartitionData(table.specs().get(file.specId()).partitionType());
    for (int i = 0; i < partition.size(); i++) {
      Object value = file.partition().get(i, Object.class);
      Type type = partition.getType(i);
      partition.set(
          i,
          value instanceof Integer narrow && type instanceof Types.LongType
              ? (Object) narrow.longValue()
              : value instanceof Float narrow && type instanceof Types.DoubleType
                  ? (Object) narrow.doubleValue()
                  : value);
    }
    return partition;
  }

  private void changePartitioning() {
    List<PartitionField> fields =
        table.spec().fields().stream().filter(field -> !field.transform().isVoid()).toList();
    NestedField column = pick(primitives(table.schema()));
    // The library takes nanoseconds in a partition for microseconds.
    Transform<?, ?> transform =
        column.type() instanceof Types.TimestampNanoType
            ? pick(List.of(Transforms.hour(), Transforms.month(), Transforms.bucket(4)))
            : transformOf(column.type());
    if (fields.size() > 1
        || fields.stream().anyMatch(field -> field.sourceId() == column.fieldId())) {
      table.updateSpec().removeField(pick(fields).name()).commit();
    } else {
      pinned.add(column.fieldId());
      table
          .updateSpec()
          .addField("p" + names++, term(table.schema().findColumnName(column.fieldId()), transform))
          .commit();
    }
    append();
  }

  private void changeSchema() {
    NestedField column = pick(table.schema().columns());
    String wider =
        Map.of("int", "long", "float", "double", "decimal(9, 2)", "decimal(20,2)")
            .get(column.type().toString());
    var update = table.updateSchema();
    if (wider != null) {
      update.updateColumn(column.name(), Types.fromPrimitiveString(wider));
    } else if (random.nextBoolean()
        || pinned.contains(column.fieldId())
        || column.type().isNestedType()) {
      update.renameColumn(column.name(), "C" + names++);
    } else {
      // The name comes back for another column.
      table.updateSchema().deleteColumn(column.name()).commit();
      update =
          table.updateSchema().addColumn(column.name(), Types.fromPrimitiveString(pick(TYPES)));
    }
    update.commit();
    append();
  }

  /** With gaps, nulls and NaN, as writers leave them. */
  private Metrics metrics(List<NestedField> columns) {
    long rows = 1L + random.nextInt(3);
    var counts =
        List.of(
            new HashMap<Integer, Long>(),
            new HashMap<Integer, Long>(),
            new HashMap<Integer, Long>());
    var bounds = List.of(new HashMap<Integer, ByteBuffer>(), new HashMap<Integer, ByteBuffer>());
    for (NestedField column : columns) {
      int id = column.fieldId();
      List<Object> values =
          Stream.generate(
                  () -> column.isOptional() && random.nextInt(5) == 0 ? null : value(column.type()))
              .limit(rows)
              .toList();
      List<Object> sorted =
          values.stream()
              .filter(Objects::nonNull)
              .filter(value -> !isNaN(value) || random.nextInt(4) == 0)
              .sorted(Comparators.forType(column.type().asPrimitiveType()))
              .toList();
      if (random.nextInt(10) > 0) {
        counts.get(0).put(id, rows);
        counts.get(1).put(id, values.stream().filter(Objects::isNull).count());
      }
      if (column.type().toString().matches("float|double") && random.nextInt(4) > 0) {
        counts.get(2).put(id, values.stream().filter(RandomTable::isNaN).count());
      }
      if (!sorted.isEmpty() && random.nextInt(10) > 0) {
        bounds.get(0).put(id, Conversions.toByteBuffer(column.type(), sorted.get(0)));
        bounds
            .get(1)
            .put(id, Conversions.toByteBuffer(column.type(), sorted.get(sorted.size() - 1)));
      }
    }
    return new Metrics(
        rows,
        counts.get(0),
        counts.get(0),
        counts.get(1),
        counts.get(2),
        bounds.get(0),
        bounds.get(1));
  }

  /** Half of its columns are those that partition the table. */
  Expression filter(Schema schema, int depth) {
    if (depth > 0 && random.nextBoolean()) {
      Expression left = filter(schema, depth - 1);
      return switch (random.nextInt(4)) {
        case 0 -> Expressions.not(left);
        case 1 -> Expressions.or(left, filter(schema, depth - 1));
        default -> Expressions.and(left, filter(schema, depth - 1));
      };
    }
    List<NestedField> special =
        primitives(schema).stream().filter(column -> pinned.contains(column.fieldId())).toList();
    NestedField column =
        pick(special.isEmpty() || random.nextBoolean() ? primitives(schema) : special);
    // The library gets a transform wrong where the column itself is a partition field.
    boolean isField =
        table.specs().values().stream()
            .anyMatch(spec -> spec.identitySourceIds().contains(column.fieldId()));
    Transform<?, ?> transform =
        random.nextInt(5) == 0 && !isField ? transformOf(column.type()) : Transforms.identity();
    UnboundTerm<Object> term = term(schema.findColumnName(column.fieldId()), transform);
    String type = transform.getResultType(column.type()).toString();
    Expression.Operation operation =
        Expression.Operation.fromString(
            pick(
                List.of(
                    ("is_null not_null lt lt_eq gt gt_eq eq eq eq not_eq in not_in"
                            + (type.matches("float|double")
                                ? " is_nan not_nan"
                                : type.equals("string") && transform.isIdentity()
                                    ? " starts_with starts_with not_starts_with"
                                    : ""))
                        .split(" ", -1))));
    if (operation.name().matches(".*_(NULL|NAN)")) {
      return Expressions.predicate(operation, term);
    }
    return Expressions.predicate(
        operation,
        term,
        Stream.generate(() -> apply(transform, column.type(), value(column.type())))
            .filter(value -> !isNaN(value))
            .map(value -> type.endsWith("_ns") ? Expressions.nanos((Long) value) : value)
            .limit(operation.name().endsWith("IN") ? 2 + random.nextInt(3) : 1)
            .toList());
  }

  private Object value(Type type) {
    int small = random.nextInt(41) - 20;
    return switch (type.typeId()) {
      case BOOLEAN -> small > 0;
      case INTEGER -> small;
      case DATE -> small * 17;
      case LONG -> small == 20 ? Long.MAX_VALUE - 100 : (long) small;
      case FLOAT -> small > 16 ? Float.NaN : small == 16 ? -0f : small / 10f;
      case DOUBLE ->
          small > 16 ? Double.NaN : small == 16 ? Double.NEGATIVE_INFINITY : small / 10.0;
      case DECIMAL -> BigDecimal.valueOf(small * 37L, 2);
      case TIME -> Math.abs(small) * 1_000_001L;
      case TIMESTAMP -> small * 1_800_000_000L * (small % 3 == 0 ? 1000 : 1) + small % 2;
      case TIMESTAMP_NANO -> small * 1_800_000_000_000L * (small % 3 == 0 ? 1000 : 1) + small % 2;
      case STRING -> pick(TEXTS) + (small > 0 ? pick(TEXTS) : "");
      case UUID -> new UUID(small, small);
      case FIXED -> ByteBuffer.wrap(new byte[] {(byte) (small * 6), 1});
      default ->
          ByteBuffer.wrap(
              Arrays.copyOf(new byte[] {(byte) (small * 6), 1, 2}, Math.abs(small) % 4));
    };
  }

  private Transform<?, ?> transformOf(Type type) {
    return pick(
        TRANSFORMS.stream()
            .map(Transforms::fromString)
            .filter(each -> each.canTransform(type))
            .toList());
  }

  @SuppressWarnings("unchecked")
  private static UnboundTerm<Object> term(String name, Transform<?, ?> transform) {
    return transform.isIdentity()
        ? Expressions.ref(name)
        : Expressions.transform(name, (Transform<?, Object>) transform);
  }

  @SuppressWarnings("unchecked")
  private static Object apply(Transform<?, ?> transform, Type type, Object value) {
    return ((Transform<Object, Object>) transform).bind(type).apply(value);
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  static List<NestedField> primitives(Schema schema) {
    return new TreeSet<>(schema.idToName().keySet())
        .stream().map(schema::findField).filter(column -> column.type().isPrimitiveType()).toList();
  }

  private String path(String ending) {
    return table.location() + "/data/" + Long.toHexString(random.nextLong()) + ending;
  }

  <T> T pick(List<T> all) {
    return all.get(random.nextInt(all.size()));
  }
}

package io.refcache.iceberg.planning;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.MoreExecutors;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ContentFileParser;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.ResidualEvaluator;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the server's plans equal to those of Iceberg's library. {@code -Dplans.seed} moves the
 * seeds.
 */
class RandomPlansIT {
  private static NodeProcess node;
  private static RESTCatalog catalog;

  @BeforeAll
  static void start() {
    node =
        new NodeProcess(TestDatabase.create())
            .set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("warehouse"))
            .start();
    catalog = Rest.catalog(node.url() + "/iceberg");
    catalog.createNamespace(Namespace.of("db"));
  }

  @AfterAll
  static void stop() {

    node.close();
  }

  static LongStream seeds() {
    long first = Long.getLong("plans.seed", 0);
    return LongStream.range(first, first + Long.getLong("plans.tables", 9));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aPlanHasTheFilesThatIcebergFinds(long seed) throws IOException {
    var random = new Random(seed * 7919);
    var past = new RandomTable(catalog, "t" + seed, 1 + (int) (seed % 3), random);
    IntStream.range(0, 16).forEach(step -> past.change());
    Table table = past.table;
    List<Snapshot> snapshots = Lists.newArrayList(table.snapshots());
    Set<Integer> sizes = new HashSet<>();
    for (int round = 0; round < 60; round++) {
      int end = random.nextInt(snapshots.size());
      long id = snapshots.get(end).snapshotId();
      boolean travels = round % 4 == 0;
      Schema schema = travels ? table.schemas().get(snapshots.get(end).schemaId()) : table.schema();
      Expression filter = round < 2 ? Expressions.alwaysTrue() : past.filter(schema, 3);
      NestedField counted = past.pick(RandomTable.primitives(schema));
      String countedName = schema.findColumnName(counted.fieldId());
      // Bound, it has dates and times as text, and else as numbers.
      String json =
          ExpressionParser.toJson(
              table.schema().asStruct().toString().contains("_ns") || random.nextBoolean()
                  ? Binder.bind(schema.asStruct(), filter, true)
                  : filter);
      boolean anyCase = round % 5 == 0;
      Map<String, Object> request =
          new HashMap<>(
              Map.of(
                  "filter",
                  JsonUtil.mapper()
                      .readTree(anyCase ? json.replace("\"term\":\"C", "\"term\":\"c") : json),
                  "case-sensitive",
                  !anyCase,
                  "stats-fields",
                  List.of(countedName)));
      org.apache.iceberg.Scan<?, FileScanTask, ?> scan = table.newScan();
      if (travels) {
        request.putAll(Map.of("snapshot-id", id, "use-snapshot-schema", true));
        scan = table.newScan().useSnapshot(id);
      } else if (round % 4 == 1 && end > 0) {
        long start = snapshots.get(random.nextInt(end)).snapshotId();
        request.putAll(Map.of("start-snapshot-id", start, "end-snapshot-id", id));
        scan = table.newIncrementalAppendScan().fromSnapshotExclusive(start).toSnapshot(id);
      }
      Map<String, String> expected = new TreeMap<>();
      try (var tasks = prepared(scan, filter).planFiles()) {
        tasks.forEach(
            task ->
                expected.put(
                    describe(task.file()),
                    describe(task.file(), task.deletes(), counted.fieldId())));
      }
      Map<String, String> planned =
          planned(table, "/namespaces/db/tables/t" + seed, request, counted.fieldId());
      boolean byUuid =
          Binder.boundReferences(schema.asStruct(), filter, true).stream()
              .anyMatch(column -> schema.findType(column) instanceof Types.UUIDType);
      // The server trusts no bounds of a UUID.
      if (byUuid) {
        assertThat(planned.keySet().containsAll(expected.keySet()))
            .as("all for %s", request)
            .isTrue();
      } else {
        assertThat(Maps.difference(expected, planned)).as("%s", request).hasToString("equal");
      }
      if (round % 4 == 2 && !byUuid && !json.contains("Infinity")) {
        checkJavasResiduals(table, "/namespaces/db/tables/t" + seed, filter);
      }
      sizes.add(planned.size());
    }
    assertThat(sizes).as("the filters select different files").hasSizeGreaterThan(15);
  }

  /** As for a client that rewrites files, since the server cannot tell one. */
  @SuppressWarnings("unchecked")
  private static <S extends org.apache.iceberg.Scan<S, FileScanTask, ?>> S prepared(
      org.apache.iceberg.Scan<?, FileScanTask, ?> scan, Expression filter) {
    return ((S) scan)
        .filter(filter)
        .ignoreResiduals()
        .includeColumnStats()
        .planWith(MoreExecutors.newDirectExecutorService());
  }

  /** Java's client works out its own residual from the one that it is sent. */
  private static void checkJavasResiduals(Table table, String path, Expression filter) {
    TestClient java =
        Rest.client(node, "main").withHeader("X-Client-Version", "Apache Iceberg 1.12.0");
    Reply reply = java.post(path + "/plan", "{\"filter\":" + ExpressionParser.toJson(filter) + "}");
    if (reply.status() != 200) {
      assertThat(java.get(path).text("/config/scan-planning-mode"))
          .as(reply.body())
          .isEqualTo("client");
      return;
    }
    for (JsonNode task : reply.json().get("file-scan-tasks")) {
      ContentFile<?> file = parse(task.get("data-file"), table);
      PartitionSpec spec = table.specs().get(file.specId());
      Expression own = ResidualEvaluator.of(spec, filter, true).residualFor(file.partition());
      Expression sent =
          ResidualEvaluator.of(spec, ExpressionParser.fromJson(task.get("residual-filter")), true)
              .residualFor(file.partition());
      if (sent.op() == Expression.Operation.TRUE) {
        assertThat(Binder.bind(table.schema().asStruct(), own, true))
            .as("%s in %s", filter, task)
            .isEqualTo(Expressions.alwaysTrue());
      } else {
        assertThat(sent.toString())
            .as("no row group is skipped")
            .matches(".*not_null\\(void\\(ref\\(name=\"[\\w.]+\"\\)\\)\\)\\)?");
      }
    }
  }

  private static Map<String, String> planned(Table table, String path, Object request, int column) {
    Map<String, String> planned = new HashMap<>();
    for (JsonNode page : Plans.pages(path, request, Rest.client(node, "main"))) {
      List<DeleteFile> deletes =
          page.get("delete-files")
              .valueStream()
              .map(file -> (DeleteFile) parse(file, table))
              .toList();
      for (JsonNode task : page.get("file-scan-tasks")) {
        ContentFile<?> file = parse(task.get("data-file"), table);
        List<DeleteFile> own =
            task.path("delete-file-references")
                .valueStream()
                .map(at -> deletes.get(at.intValue()))
                .toList();
        assertThat(planned.put(describe(file), describe(file, own, column))).isNull();
      }
    }
    return planned;
  }

  /** The library writes NaN and infinity as text, but does not read that. */
  private static ContentFile<?> parse(JsonNode file, Table table) {
    var partition = (ArrayNode) file.get("partition");
    for (int i = 0; i < partition.size(); i++) {
      if (partition.get(i).asText().matches("NaN|-Infinity")) {
        partition.set(i, Double.parseDouble(partition.get(i).asText()));
      }
    }
    return ContentFileParser.fromJson(file, table.specs());
  }

  private static String describe(ContentFile<?> file, List<DeleteFile> deletes, int column) {
    return ""
        + Stream.of(
                file.columnSizes(),
                file.valueCounts(),
                file.nullValueCounts(),
                file.nanValueCounts(),
                file.lowerBounds(),
                file.upperBounds())
            .map(all -> text(all == null ? null : all.get(column)))
            .toList()
        + deletes.stream()
            .map(
                each ->
                    describe(each)
                        + each.equalityFieldIds()
                        + ContentFileUtil.referencedDataFileLocation(each)
                        + each.contentOffset()
                        + each.contentSizeInBytes())
            .sorted()
            .toList();
  }

  private static String describe(ContentFile<?> file) {
    return Arrays.asList(
            file.location().replaceAll(".*/", ""),
            file.content(),
            file.format(),
            file.specId(),
            IntStream.range(0, file.partition().size())
                .mapToObj(i -> text(file.partition().get(i, Object.class)))
                .toList(),
            file.recordCount(),
            file.fileSizeInBytes(),
            file.splitOffsets(),
            file.sortOrderId(),
            file.firstRowId())
        .toString();
  }

  private static String text(Object value) {
    // In an old snapshot, the library has a float where the column now has doubles.
    return value instanceof ByteBuffer bytes
        ? HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
        : value instanceof Float || value instanceof Double
            ? "" + ((Number) value).floatValue()
            : String.valueOf(value);
  }
}

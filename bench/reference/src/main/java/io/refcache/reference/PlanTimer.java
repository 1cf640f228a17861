package io.refcache.reference;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.expressions.Expressions.and;
import static org.apache.iceberg.expressions.Expressions.equal;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.relocated.com.google.common.collect.Iterables;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * Times scan planning through Iceberg's client, on a table with a manifest for each day and a file
 * for each day and shop. The arguments are the catalog's URL, the table, its days, and the client's
 * properties. Each line of the input is {@code create}, {@code append}, or a query and the seconds
 * for which to repeat it. The answer is a line of milliseconds.
 */
public final class PlanTimer {
  private static final int SHOPS = 1000;
  private static final int COLUMNS = 10;
  private static final long IDS_PER_FILE = 100_000;
  private static final Random RANDOM = new Random();

  private PlanTimer() {}

  public static void main(String[] arguments) throws IOException {
    var name = TableIdentifier.parse(arguments[1]);
    int days = Integer.parseInt(arguments[2]);
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try (RESTCatalog catalog =
        TableFiller.connect(arguments[0], List.of(arguments).subList(3, arguments.length))) {
      Table table = null;
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        table =
            line.equals("create")
                ? create(catalog, name, days)
                : table == null ? catalog.loadTable(name) : table;
        if (line.equals("append")) {
          table.newFastAppend().appendFile(file(table, days, 0, -1)).commit();
        }
        String[] words = line.split(" ", -1);
        System.out.println(
            words.length == 1
                ? List.of()
                : time(table, days, words[0], Double.parseDouble(words[1])));
      }
    }
  }

  private static List<Double> time(Table table, int days, String query, double seconds)
      throws IOException {
    List<Double> times = new ArrayList<>();
    long start = System.nanoTime();
    do {
      Expression filter =
          switch (query) {
            case "day-and-shop" ->
                and(equal("day", RANDOM.nextInt(days)), equal("shop", RANDOM.nextInt(SHOPS)));
            case "shop" -> equal("shop", 1 + RANDOM.nextInt(SHOPS - 1));
            case "columns" -> and(Expressions.greaterThanOrEqual("day", 0), equal("shop", 1));
            case "id" -> equal("id", RANDOM.nextLong(IDS_PER_FILE * SHOPS * days));
            default -> Expressions.alwaysTrue();
          };
      long began = System.nanoTime();
      try (var tasks = table.newScan().filter(filter).planFiles()) {
        int found = Iterables.size(tasks);
        times.add((System.nanoTime() - began) / 1e6);
        if (found
            != (query.equals("all") ? days * SHOPS : query.matches("shop|columns") ? days : 1)) {
          throw new IllegalStateException(found + " files for " + filter);
        }
      }
    } while (System.nanoTime() - start < seconds * 1e9);
    return times;
  }

  private static Table create(RESTCatalog catalog, TableIdentifier name, int days)
      throws IOException {
    List<Types.NestedField> columns =
        new ArrayList<>(
            List.of(
                Types.NestedField.optional(1, "day", Types.DateType.get()),
                Types.NestedField.optional(2, "shop", Types.IntegerType.get())));
    for (int id = 3; id <= COLUMNS; id++) {
      columns.add(
          Types.NestedField.optional(id, id == 3 ? "id" : "amount" + id, Types.LongType.get()));
    }
    var schema = new Schema(columns);
    Table table =
        catalog.createTable(
            name,
            schema,
            PartitionSpec.builderFor(schema).identity("day").identity("shop").build());
    AppendFiles append = table.newFastAppend();
    for (int day = 0; day < days; day++) {
      var manifest =
          ManifestFiles.write(
              2,
              table.spec(),
              table
                  .io()
                  .newOutputFile(table.location() + "/metadata/" + UUID.randomUUID() + "-m0.avro"),
              null);
      try (manifest) {
        for (int shop = 0; shop < SHOPS; shop++) {
          // Each manifest has ids from the whole range, in no order.
          manifest.add(file(table, day, shop, (shop * 377L % SHOPS) * days + day));
        }
      }
      append.appendManifest(manifest.toManifestFile());
    }
    append.commit();
    return table;
  }

  private static DataFile file(Table table, int day, int shop, long block) {
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    long rows = 1 + RANDOM.nextLong(IDS_PER_FILE);
    for (Types.NestedField column : table.schema().columns()) {
      int id = column.fieldId();
      long from = id == 3 ? block * IDS_PER_FILE : RANDOM.nextInt(1000);
      sizes.put(id, RANDOM.nextLong(1 << 20));
      values.put(id, rows);
      nulls.put(id, 0L);
      lower.put(
          id,
          Conversions.toByteBuffer(
              column.type(), id < 3 ? (Object) (id == 1 ? day : shop) : (Object) from));
      upper.put(
          id,
          id < 3
              ? lower.get(id)
              : Conversions.toByteBuffer(column.type(), from + IDS_PER_FILE - 1));
    }
    String folder = "day=" + LocalDate.ofEpochDay(day) + "/shop=" + shop;
    return DataFiles.builder(table.spec())
        .withPath(
            "%s/data/%s/%05d-%d-%s-0-00001.parquet"
                .formatted(table.location(), folder, shop, day, UUID.randomUUID()))
        .withPartitionPath(folder)
        .withFileSizeInBytes(1000 + RANDOM.nextLong(1 << 27))
        .withSplitOffsets(List.of(4L))
        .withMetrics(new Metrics(rows, sizes, values, nulls, null, lower, upper))
        .build();
  }
}

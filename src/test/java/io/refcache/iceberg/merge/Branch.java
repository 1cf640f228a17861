package io.refcache.iceberg.merge;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.refcache.iceberg.merge.RowModel.Op;
import io.refcache.iceberg.merge.RowModel.Row;
import io.refcache.iceberg.tables.Engine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * What pipelines do to the table of a {@link History} on one branch, done to the real table and to
 * the model.
 */
final class Branch {
  final String name;
  private final History history;
  private final Server server;

  /** Jobs that have loaded the table and written their files, and have yet to commit. */
  private final Deque<Runnable> jobs = new ArrayDeque<>();

  private boolean defers;

  Branch(History history, String name) {
    this.history = history;
    this.server = history.server;
    this.name = name;
  }

  String tip() {
    return server.api.head(name);
  }

  RowModel model() {
    return history.modelAt(tip());
  }

  Table table() {
    return server.catalog.loadTable(Server.on(name, model().name()));
  }

  /** In the order in which they were made. */
  List<Record> rows() {
    return new Engine(table()).rows().stream().sorted(comparing(Branch::uid)).toList();
  }

  /** The next append, overwrite or compaction commits only at {@link #finishJob}. */
  Branch later() {
    defers = true;
    return this;
  }

  /** Says whether it landed. */
  boolean finishJob() {
    String before = tip();
    if (!jobs.isEmpty()) {
      jobs.remove().run();
    }
    return !tip().equals(before);
  }

  /** New keys, with the checkpoint of a streaming job. */
  void append(int... partitions) {
    append(false, partitions);
  }

  /** As {@code add_files} does it: the rows are known by their columns' names. */
  void importFile(int partition) {
    change(
        "map names",
        table -> {
          if (!table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
            table
                .updateProperties()
                .set(
                    TableProperties.DEFAULT_NAME_MAPPING,
                    NameMappingParser.toJson(MappingUtil.create(table.schema())))
                .commit();
          }
        });
    append(true, partition);
  }

  private void append(boolean imported, int... partitions) {
    Table table = table();
    var op = new Op();
    op.added =
        IntStream.of(partitions).mapToObj(part -> newRow(history.newKey(part), imported)).toList();
    AppendFiles append = new Engine(table).appending(records(table, op.added));
    job(
        "append",
        table,
        op,
        row -> false,
        () ->
            append
                .set("flink.job-id", name)
                .set("flink.max-committed-checkpoint-id", "" + history.next())
                .commit());
  }

  void stage() {
    change(
        "stage",
        table ->
            new Engine(table)
                .appending(records(table, List.of(newRow(history.newKey(0), false))))
                .set("wap.id", "" + history.next())
                .stageOnly()
                .commit());
  }

  /** INSERT OVERWRITE of one partition, which may be empty. */
  void overwrite(int partition) {
    Table table = table();
    var engine = new Engine(table);
    Predicate<Row> hits = row -> row.part() == partition;
    Op op = removing(hits, List.of(newRow(history.newKey(partition), false)));
    boolean dynamic =
        op.removed.isEmpty()
            && table.spec().fields().stream().anyMatch(field -> field.transform().isIdentity());
    defers = false;
    job(
        "overwrite partition " + partition,
        table,
        op,
        hits,
        dynamic
            ? engine.replacingPartitions(records(table, op.added))::commit
            : engine.overwriting(find(engine, op), records(table, op.added))::commit);
  }

  /** Copy on write, of the rows whose key leaves the same remainder as that of a chosen one. */
  void delete(int position, int modulus) {
    long remainder = pick(position).key() % modulus;
    Predicate<Row> hits = row -> row.key() % modulus == remainder;
    Table table = table();
    var engine = new Engine(table);
    Op op = removing(hits, List.of());
    job(
        "delete where key % " + modulus + " = " + remainder,
        table,
        op,
        hits,
        engine.overwriting(find(engine, op), List.of())::commit);
  }

  /** How an engine changes one row. */
  enum How {
    COPY_ON_WRITE,
    BY_POSITION,
    BY_POSITION_IN_PARTITION,
    BY_EQUALITY
  }

  void deleteRow(int position, How how) {
    replace("delete", pick(position).key(), false, how, false);
  }

  void update(int position, How how) {
    replace("update", pick(position).key(), true, how, true);
  }

  void upsert(long key, How how) {
    replace("upsert", key, true, how, false);
  }

  private void replace(String verb, long key, boolean inserts, How how, boolean updates) {
    Table table = table();
    var engine = new Engine(table);
    Predicate<Row> hits = row -> row.key() == key;
    Op op = removing(hits, inserts ? List.of(newRow(key, false)) : List.of());
    op.updates = updates;
    List<Record> gone = find(engine, op);
    List<Record> added = records(table, op.added);
    String what = verb + " key " + key + " " + how;
    if (how == How.BY_EQUALITY && engine.format() > 1) {
      defers = false;
      job(what, table, op, hits, () -> engine.deleteByKey(key, added));
    } else if (how != How.COPY_ON_WRITE && engine.format() > 1 && gone.size() == 1) {
      job(
          what,
          table,
          op,
          hits,
          engine.deletingByPosition(gone.get(0), added, how == How.BY_POSITION)::commit);
    } else {
      job(what, table, op, hits, engine.overwriting(gone, added)::commit);
    }
  }

  /** The files of the {@code count} oldest rows. */
  void compact(int count) {
    Table table = table();
    Set<String> files = rows().stream().limit(count).map(Engine::fileOf).collect(toSet());
    Consumer<Table> planned = new Engine(table).planCompaction(files::contains);
    job("compact " + count, table, new Op(), row -> false, () -> planned.accept(table));
  }

  void compact() {
    compact(Integer.MAX_VALUE);
  }

  /** Keeps only the latest snapshots, as a client of REST can ask for. */
  void expire(int keep) {
    change(
        "expire all but " + keep,
        table -> {
          TableOperations operations = ((HasTableOperations) table).operations();
          Set<Long> old =
              new HashSet<>(SnapshotUtil.currentAncestorIds(table).stream().skip(keep).toList());
          table.refs().values().forEach(ref -> old.remove(ref.snapshotId()));
          history.expired.addAll(old);
          operations.commit(
              operations.current(),
              TableMetadata.buildFrom(operations.current()).removeSnapshots(old).build());
        });
  }

  void repartition(boolean byBucket) {
    change(
        "repartition",
        table -> {
          String field = byBucket ? "bucket" : "part";
          boolean has =
              table.spec().fields().stream()
                  .anyMatch(each -> each.name().equals(field) && !each.transform().isVoid());
          (has
                  ? table.updateSpec().removeField(field)
                  : table
                      .updateSpec()
                      .addField(
                          field, byBucket ? Expressions.bucket("key", 2) : Expressions.ref("part")))
              .commit();
        });
  }

  /** It must work at the first try. Returns its name, which is also its label. */
  String addColumn() {
    var op = new Op();
    String label = "c" + history.next();
    op.named = Map.of(label, label);
    RowModel before = model();
    table().updateSchema().addColumn(label, Types.StringType.get()).commit();
    history.record(this, "add " + label, before.run(op));
    return label;
  }

  void renameColumn(String label) {
    var op = new Op();
    String present = model().columns().get(label);
    op.named = Map.of(label, present + "_");
    change(
        "rename " + present,
        op,
        table -> table.updateSchema().renameColumn(present, present + "_").commit());
  }

  void dropColumn(String label) {
    var op = new Op();
    String present = model().columns().get(label);
    op.dropped = Set.of(label);
    change("drop " + present, op, table -> table.updateSchema().deleteColumn(present).commit());
  }

  void widen() {
    change(
        "widen", table -> table.updateSchema().updateColumn("part", Types.LongType.get()).commit());
  }

  String rename() {
    var op = new Op();
    op.renamed = "t" + history.next();
    RowModel before = model();
    server.catalog.renameTable(Server.on(name, before.name()), Server.on(name, op.renamed));
    history.record(this, "rename the table to " + op.renamed, before.run(op));
    return op.renamed;
  }

  /** One that leaves the rows and the text columns as they are. The library may refuse it. */
  void change(String what, Consumer<Table> change) {
    change(what, new Op(), change);
  }

  private void change(String what, Op op, Consumer<Table> change) {
    String tip = tip();
    try {
      change.accept(table());
    } catch (ValidationException | IllegalArgumentException | BadRequestException refused) {
      assertThat(tip()).isEqualTo(tip);
    }
    if (!tip().equals(tip)) {
      history.record(this, what, history.modelAt(tip).run(op));
    }
  }

  /** A job that commits later may fail. If it lands, it has done just what it set out to do. */
  private void job(String what, Table table, Op op, Predicate<Row> hits, Runnable commit) {
    boolean deferred = defers;
    defers = false;
    Runnable finish =
        () -> {
          RowModel before = model();
          String tip = tip();
          try {
            commit.run();
          } catch (RuntimeException e) {
            if (!deferred) {
              throw e;
            }
            history.steps.add(name + ": " + what + " fails: " + e.getMessage());
            assertThat(tip()).as("after %s", e).isEqualTo(tip);
          }
          if (!tip().equals(tip)) {
            op.hits = hits.and(ranOn(table));
            history.record(
                this,
                what + (deferred ? " lands late " : " ") + op.added.stream().map(Row::uid).toList(),
                before.run(op));
            if (deferred) {
              history.check(this);
            }
          }
        };
    if (deferred) {
      history.steps.add(name + ": begins to " + what);
      jobs.add(finish);
    } else {
      finish.run();
    }
  }

  /**
   * The promise: an operation counts as having run on the partitions that it changed, and one that
   * its engine calls an append as an append. Keys count everywhere.
   */
  private Predicate<Row> ranOn(Table table) {
    if (DataOperations.APPEND.equals(table.currentSnapshot().operation())) {
      return row -> history.keyed && row.key() >= History.SHARED_KEYS;
    }
    SnapshotChanges changes = SnapshotChanges.builderFor(table).build();
    List<Predicate<Row>> partitions = new ArrayList<>();
    for (ContentFile<?> file :
        Iterables.<ContentFile<?>>concat(
            changes.addedDataFiles(), changes.removedDataFiles(), changes.addedDeleteFiles())) {
      PartitionSpec spec = table.specs().get(file.specId());
      Record blank = new Engine(table).row(0, 0);
      Schema schema = table.schema();
      partitions.add(
          row -> {
            var partition = new PartitionKey(spec, schema);
            partition.partition(
                blank.copy(
                    "key",
                    row.key(),
                    "part",
                    blank.getField("part") instanceof Long
                        ? (Object) (long) row.part()
                        : (Object) row.part()));
            return spec.partitionToPath(partition).equals(spec.partitionToPath(file.partition()));
          });
    }
    return row -> partitions.stream().anyMatch(partition -> partition.test(row));
  }

  private Op removing(Predicate<Row> hits, List<Row> added) {
    var op = new Op();
    op.removed = model().rows().values().stream().filter(hits).map(Row::uid).collect(toSet());
    op.added = added;
    return op;
  }

  private static List<Record> find(Engine engine, Op op) {
    return engine.rows().stream().filter(row -> op.removed.contains(uid(row))).toList();
  }

  private Row pick(int position) {
    List<Row> rows = List.copyOf(model().rows().values());
    return rows.get(Math.floorMod(position, rows.size()));
  }

  private Row newRow(long key, boolean imported) {
    Map<String, String> columns = model().columns();
    return new Row(
        history.next(),
        key,
        history.fillsColumns ? Set.copyOf(columns.keySet()) : Set.of(),
        imported ? columns : Map.of());
  }

  private List<Record> records(Table table, List<Row> rows) {
    Map<String, String> columns = model().columns();
    return rows.stream()
        .map(
            row -> {
              Record record = new Engine(table).row(row.uid(), row.key());
              row.labels()
                  .forEach(
                      label -> record.setField(columns.get(label), label + " of " + row.uid()));
              return record;
            })
        .toList();
  }

  static long uid(Record row) {
    return (Long) row.getField("uid");
  }
}

package io.refcache.tables.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.model.Hash;
import io.refcache.repository.ContentMerger;
import io.refcache.tables.Engine;
import io.refcache.tables.Lakehouse;
import io.refcache.tables.TableHistory;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Partitioning;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.MergeResponse;

/** Merges of real tables, read back by Iceberg's reader and compared with a model of rows. */
class TableMergeTest {
  private static final AtomicInteger NAMES = new AtomicInteger();
  private static Lakehouse house;

  @BeforeAll
  static void open() {
    house = new Lakehouse();
  }

  @AfterAll
  static void close() {
    house.close();
  }

  /** For more: {@code -Dhistories=120}. For one: {@code -Dseed=N}. */
  @Test
  void seededHistoriesKeepEveryRowExactlyOnce() {
    int combined = 0;
    int conflicts = 0;
    int first = Integer.getInteger("seed", 0);
    int count = System.getProperty("seed") != null ? 1 : Integer.getInteger("histories", 6);
    for (int seed = first; seed < first + count; seed++) {
      var history = history(1 + seed % 3, seed % 2 == 0 ? "safe" : "snapshot", null);
      var random = new Random(seed * 7919L);
      for (int step = 0; step < 40; step++) {
        assertThatCode(() -> history.randomStep(random))
            .as("seed %d", seed)
            .doesNotThrowAnyException();
      }
      combined += history.combined;
      conflicts += history.conflicts;
    }
    System.out.printf(
        "%d histories: %d merges combined a table, %d were refused%n", count, combined, conflicts);
    assertThat(combined).isGreaterThanOrEqualTo(count - 1);
  }

  /**
   * A history that breaks a rule: the format, the mode, the reason, and the steps before b is
   * merged into a.
   */
  private record Breach(int format, String mode, String reason, Consumer<TableHistory> steps) {}

  private static Breach breachOf(Rule rule) {
    return switch (rule) {
      case SAME_FILES ->
          new Breach(
              2,
              "snapshot",
              "both sides compacted, updated or deleted rows of the file",
              history -> {
                history.compact("a");
                history.deleteByPosition("b", 0, false, true);
              });
      case SOURCE_EQUALITY_DELETES ->
          new Breach(
              2,
              "snapshot",
              "the source added equality deletes",
              history -> {
                history.overwrite("a", 0, true);
                history.deleteByKey("b", 0, true);
              });
      case TARGET_EQUALITY_DELETES ->
          new Breach(
              2,
              "safe",
              "the target added equality deletes",
              history -> {
                history.deleteByKey("a", 0, false);
                history.compact("b");
                history.append("b");
              });
      case ROWS_UNDER_DELETES ->
          new Breach(
              2,
              "safe",
              "deleted rows would return",
              history -> {
                history.planCompaction("b", 4);
                history.deleteByKey("b", 0, false);
                history.merge("b", "a");
                history.finishCompaction("b");
                history.append("b");
                history.append("a");
              });
      case ROW_IDS ->
          new Breach(
              3,
              "safe",
              "row ids",
              history -> {
                history.append("a");
                history.append("b");
                history.compact("b");
              });
      case SHARED_COMMITS ->
          new Breach(
              2,
              "safe",
              "its rows could be added twice",
              history -> {
                history.addColumn("b");
                history.merge("b", "a");
                history.append("b");
                history.transplant("b", "a", 1);
                history.compact("a");
                history.expire("a");
                history.append("b");
              });
      case ISOLATION ->
          new Breach(
              1,
              "safe",
              "refcache.merge.tables=snapshot",
              history -> {
                history.append("a");
                history.overwrite("b", 0, false);
              });
      case COLUMN_IDS ->
          new Breach(
              2,
              "safe",
              "both sides added a column with id 5",
              history -> {
                history.addColumn("a");
                history.addColumn("b");
                history.append("b");
              });
      case REQUIRED_COLUMNS ->
          new Breach(
              2,
              "safe",
              "made the column 'note' required",
              history -> {
                history.change(
                    "a",
                    "require",
                    table ->
                        table
                            .updateSchema()
                            .allowIncompatibleChanges()
                            .requireColumn("note")
                            .commit());
                history.leavesNotesOut = true;
                history.append("b");
              });
    };
  }

  @ParameterizedTest
  @EnumSource(Rule.class)
  void eachRuleRefusesWhatWouldOtherwiseGoWrong(Rule rule) {
    Breach breach = breachOf(rule);
    var guarded = history(breach.format(), breach.mode(), null);
    breach.steps().accept(guarded);
    assertThat(guarded.merge("b", "a")).contains(breach.reason());

    var unguarded = history(breach.format(), breach.mode(), rule);
    breach.steps().accept(unguarded);
    assertThatThrownBy(() -> unguarded.merge("b", "a"))
        .isInstanceOf(AssertionError.class)
        .message()
        .doesNotContain(" refused: ");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void appendsMergeAgainAndAgainInBothDirections(int format) {
    var history = history(format, "safe", null);
    for (String direction : List.of("ba", "ba", "ab", "ba", "ab", "ab")) {
      history.append("a");
      history.append("b");
      assertThat(history.merge(direction.substring(0, 1), direction.substring(1))).isEmpty();
    }
    assertThat(history.combined).isEqualTo(6);
    assertThat(history.table("b").currentSnapshot().operation()).isEqualTo("append");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aCompactionOnEitherSideMergesWithAppendsAlsoAfterItsSnapshotsHaveExpired(int format) {
    var history = history(format, "safe", null);
    history.compact("b");
    history.append("a");
    assertThat(history.merge("b", "a")).isEmpty();
    assertThat(history.table("a").currentSnapshot().summary())
        .containsEntry("total-data-files", "2");

    history.append("b");
    assertThat(history.merge("a", "b")).isEmpty();

    history.compact("a");
    history.expire("a");
    history.append("b");
    assertThat(history.merge("b", "a")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void snapshotModeAdmitsDeletesInDifferentFiles(int format) {
    var history = history(format, "snapshot", null);
    history.deleteByPosition("a", 0, false, true);
    history.deleteByPosition("b", 2, false, true);
    assertThat(history.merge("b", "a")).isEmpty();
    assertThat(history.rows("a")).hasSize(2);

    history.deleteByPosition("a", 0, false, true);
    history.deleteByPosition("b", 2, false, true);
    assertThat(history.merge("b", "a")).isEmpty();
    assertThat(history.rows("a")).isEmpty();
  }

  @Test
  void aFileThatReturnsDoesNotEscapeItsPositionDeletes() {
    var history = history(2, "safe", null);
    history.deleteByPosition("a", 0, false, true);
    history.merge("a", "b");
    history.compact("b");
    String kept = Engine.fileOf(history.rows("a").get(0));
    history.change(
        "a", "compact", new Engine(history.table("a")).planCompaction(file -> !file.equals(kept)));
    assertThat(history.merge("b", "a")).isEmpty();
    history.append("b");
    history.append("a");

    assertThat(history.merge("a", "b")).contains("deleted rows would return");
  }

  @Test
  void theRowsOfATransplantedMergeAreNotAddedAgain() {
    var history = history(2, "safe", null);
    history.append("c");
    history.append("b");
    history.merge("c", "b");
    history.append("a");
    assertThat(history.transplant("b", "a", 1)).isEmpty();
    history.compact("a");

    assertThat(history.merge("c", "a")).contains("added twice");
  }

  @Test
  void aSnapshotThatTheTargetHasStagedCanStillBePublished() {
    var history = history(2, "safe", null);
    history.change(
        "a", "stage", table -> table.newAppend().set("wap.id", "1").stageOnly().commit());
    history.append("b");

    assertThat(history.merge("b", "a")).isEmpty();
    assertThat(history.table("a").snapshots())
        .anyMatch(each -> each.summary().containsKey("wap.id"));
  }

  @Test
  void changesOfTheLayoutOnBothSidesAreKept() {
    var history = history(2, "safe", null);
    history.repartition("a", true);
    history.alter("a", 0);
    history.change("a", "set", table -> table.updateProperties().set("owner", "a").commit());
    history.append("a");
    history.repartition("b", false);
    history.append("b");
    history.repartition("b", false);
    history.addColumn("b");
    history.change("b", "set", table -> table.updateProperties().set("team", "b").commit());
    history.change("b", "sort", table -> table.replaceSortOrder().asc("key").commit());
    history.append("b");

    assertThat(history.merge("b", "a")).isEmpty();

    Table merged = history.table("a");
    assertThat(merged.schema().columns()).hasSize(5);
    assertThat(merged.properties()).containsEntry("owner", "a").containsEntry("team", "b");
    assertThat(merged.sortOrder().fields()).hasSize(1);
    assertThat(merged.spec().fields())
        .singleElement()
        .extracting(PartitionField::name)
        .isEqualTo("bucket");
    assertThat(Partitioning.partitionType(merged).fields()).hasSize(2);
    assertThat(
            Engine.read(IcebergGenerics.read(merged).where(Expressions.equal("part", 1L)).build()))
        .hasSameSizeAs(
            history.rows("a").stream().filter(row -> row.getField("part").equals(1L)).toList());
  }

  @Test
  void nestedColumnsMergeByTheirIds() {
    var history = history(2, "safe", null);
    history.change(
        "b",
        "nest",
        table ->
            table
                .updateSchema()
                .addColumn(
                    "items",
                    Types.ListType.ofOptional(
                        1,
                        Types.StructType.of(
                            Types.NestedField.optional(2, "count", Types.IntegerType.get()))))
                .commit());
    history.merge("b", "a");
    history.change(
        "a",
        "widen",
        table ->
            table
                .updateSchema()
                .updateColumn("items.element.count", Types.LongType.get())
                .commit());
    history.change(
        "b",
        "add",
        table ->
            table
                .updateSchema()
                .renameColumn("items.element.count", "n")
                .addColumn("items", "price", Types.DoubleType.get())
                .commit());

    assertThat(history.merge("b", "a")).isEmpty();
    assertThat(history.table("a").schema().findType("items.element"))
        .hasToString("struct<7: n: optional long, 8: price: optional double>");
  }

  static Stream<Arguments> clashes() {
    return Stream.of(
        clash(
            "both sides changed the property 'owner'",
            table -> table.updateProperties().set("owner", "a").commit(),
            table -> table.updateProperties().set("owner", "b").commit()),
        clash(
            "both sides changed the name of the column 'note'",
            table -> table.updateSchema().renameColumn("note", "x").commit(),
            table -> table.updateSchema().renameColumn("note", "y").commit()),
        clash(
            "gave the name",
            table -> table.updateSchema().renameColumn("note", "x").commit(),
            table -> table.updateSchema().addColumn("X", Types.LongType.get()).commit()),
        clash(
            "one side dropped the column 'note', and the other changed it",
            table -> table.updateSchema().deleteColumn("note").commit(),
            table -> table.updateSchema().renameColumn("note", "y").commit()),
        clash(
            "the other partitions or sorts by it",
            table -> table.updateSchema().deleteColumn("note").commit(),
            table -> table.updateSpec().addField("note").commit()),
        clash(
            "both sides changed the partitioning",
            table -> table.updateSpec().addField("part").commit(),
            table -> table.updateSpec().addField("note").commit()),
        clash(
            "the source upgraded the table to format 3",
            TableMergeTest::touch,
            table -> table.updateProperties().set("format-version", "3").commit()),
        clash(
            "rolled it back",
            table ->
                table.manageSnapshots().rollbackTo(table.currentSnapshot().parentId()).commit(),
            TableMergeTest::touch),
        clash(
            "points to a snapshot that only one side has",
            table -> table.rewriteManifests().clusterBy(file -> 1).commit(),
            table -> {
              table.rewriteManifests().clusterBy(file -> 1).commit();
              table
                  .manageSnapshots()
                  .createTag("audit", table.currentSnapshot().snapshotId())
                  .commit();
            }),
        clash(
            "refcache.merge.tables is off",
            table -> table.updateProperties().set("refcache.merge.tables", " OFF ").commit(),
            TableMergeTest::touch),
        clash(
            "expected safe, off or snapshot",
            table -> table.updateProperties().set("refcache.merge.tables", "yes").commit(),
            TableMergeTest::touch));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("clashes")
  void aClashIsNamed(String reason, Consumer<Table> onTarget, Consumer<Table> onSource) {
    var history = history(2, "safe", null);
    history.change("a", "change", onTarget);
    history.change("b", "change", onSource);

    assertThat(history.merge("b", "a")).contains(reason);
  }

  @Test
  void severalCommitsAreTransplantedOneByOneAndOnlyOnce() {
    var history = history(2, "safe", null);
    history.append("a");
    IntStream.range(0, 3).forEach(unused -> history.append("b"));

    assertThat(history.transplant("b", "a", 2)).isEmpty();
    Hash tip = history.tip("a");
    assertThat(history.transplant("b", "a", 2)).isEmpty();
    assertThat(history.tip("a")).isEqualTo(tip);
    assertThat(history.merge("b", "a")).isEmpty();
    assertThat(history.rows("a")).hasSize(12);
  }

  @Test
  void fileWorkHoldsUpNoWriteAndIsRepeatedIfTheTableChanges() {
    var history = history(2, "safe", null);
    history.append("a");
    history.append("b");
    ContentMerger real = house.merger();
    var attempts = new AtomicInteger();

    MergeResponse response =
        house.merge(
            history.ref("b"),
            history.ref("a"),
            new ContentMerger() {
              @Override
              public boolean takes(ContentKey key, Content target) {
                return true;
              }

              @Override
              public Outcome merge(Sides sides, BooleanSupplier shares) {
                if (attempts.incrementAndGet() == 1) {
                  CompletableFuture.runAsync(() -> history.append("a"))
                      .orTimeout(15, TimeUnit.SECONDS)
                      .join();
                }
                return real.merge(sides, shares);
              }

              @Override
              public void save() {
                real.save();
              }
            });

    assertThat(response.wasApplied()).isTrue();
    assertThat(attempts).hasValue(2);
    assertThat(history.rows("a")).hasSize(10);
  }

  private static void touch(Table table) {
    table.updateProperties().set("touched", "yes").commit();
  }

  private static Arguments clash(
      String reason, Consumer<Table> onTarget, Consumer<Table> onSource) {
    return Arguments.of(reason, onTarget, onSource);
  }

  private static TableHistory history(int format, String mode, Rule without) {
    Set<Rule> rules = EnumSet.allOf(Rule.class);
    rules.remove(without);
    return new TableHistory(
        house,
        "t" + NAMES.incrementAndGet(),
        format,
        mode,
        () ->
            new TableMerger(
                house.lake.metadata(), house.lake.warehouses(), house.lake.settings(), rules));
  }
}

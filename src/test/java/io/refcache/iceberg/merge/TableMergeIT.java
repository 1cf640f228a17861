package io.refcache.iceberg.merge;

import static io.refcache.iceberg.merge.Branch.How.BY_EQUALITY;
import static io.refcache.iceberg.merge.Branch.How.BY_POSITION;
import static io.refcache.iceberg.merge.Branch.How.COPY_ON_WRITE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refcache.api.iceberg.LocalFileIO;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One short history for each rule. {@link History} checks the rows and the past after every step
 * that lands.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TableMergeIT {
  @AutoClose private final Server server = new Server(NodeProcess.packagedJar());
  private History history;
  private Branch main;
  private Branch dev;

  @BeforeEach
  void begin() {
    begin(2, false);
  }

  private void begin(int format, boolean keyed) {
    history = new History(server, format, keyed, true);
    main = history.a;
    dev = history.b;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void appendsMergeBackAndForthAndThenSettle(int format) {
    begin(format, false);
    main.stage();
    for (boolean forth : List.of(false, true, true, false, true)) {
      main.append(0);
      dev.append(0, 2);
      assertThat(forth ? history.merge(dev, main) : history.merge(main, dev)).isEmpty();
    }
    assertThat(main.table().currentSnapshot().operation()).isEqualTo("append");
    assertThat(main.table().snapshots()).anyMatch(each -> each.summary().containsKey("wap.id"));

    history.merge(main, dev);
    List<String> tips = List.of(main.tip(), dev.tip());
    history.merge(dev, main);
    history.merge(main, dev);
    assertThat(List.of(main.tip(), dev.tip())).isEqualTo(tips);
  }

  @Test
  void aTableThatOnlyTheBranchChangedGetsItsSnapshotsUnlessACheckpointWouldGo() {
    history.c.append(0);
    history.c.expire(1);
    history.reset(dev, main.tip());
    assertThat(history.merge(history.c, dev)).isEmpty();
    assertThat(Past.of(dev.table()).checkpoints()).containsKey(main.name);

    history.reset(dev, main.tip());
    dev.append(0);
    dev.expire(2);
    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(main.table().currentSnapshot().snapshotId())
        .isEqualTo(dev.table().currentSnapshot().snapshotId());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void twoOverwritesOfOneNewPartitionConflictAlsoAfterAnExpiry(boolean expire) {
    for (Branch side : List.of(main, dev)) {
      side.overwrite(3);
      side.append(0);
      if (expire) {
        side.expire(1);
      }
    }
    assertThat(history.merge(dev, main)).contains("each side overwrote");
    assertThat(history.merge(main, dev)).contains("each side overwrote");

    // That mode is for those who want both. The model of the default notices.
    history.mode = "snapshot";
    assertThatThrownBy(() -> history.merge(dev, main))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("must be one of");
  }

  @Test
  void anOverwriteThatIsCommittedAsADeleteAndAnAppendIsNoAppend() {
    overwriteAsPyIceberg(main, 0, 3);
    overwriteAsPyIceberg(dev, 1, 3);
    overwriteAsPyIceberg(history.c, 1, 2);

    assertThat(merge(dev, main, Map.of()).text("/message")).contains("each side overwrote");
    merge(history.c, main, Map.of()).ok();
    assertThat(new Engine(load(main)).rows())
        .extracting(row -> row.getField("part"))
        .containsExactlyInAnyOrder(0, 1, 2, 3);
  }

  private void overwriteAsPyIceberg(Branch branch, int full, int empty) {
    Transaction both = load(branch).newTransaction();
    both.newDelete().deleteFromRowFilter(Expressions.in("part", full, empty)).commit();
    var engine = new Engine(both.table());
    engine.append(List.of(engine.row(90, full), engine.row(91, empty)));
    both.commitTransaction();
  }

  @ParameterizedTest
  @EnumSource(Branch.How.class)
  void oneKeyIsNotInsertedTwiceButOtherKeysMerge(Branch.How how) {
    begin(2, true);
    main.upsert(History.SHARED_KEYS, how);
    dev.upsert(History.SHARED_KEYS, how);
    assertThat(history.merge(dev, main)).isNotEmpty();

    history.c.append(1);
    assertThat(history.merge(history.c, main)).isEmpty();
    assertThat(history.merge(dev, history.c)).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY_ON_WRITE", "BY_POSITION"})
  void aRewriteMergesWithAppendsAndWithRewritesOfOtherPartitions(Branch.How how) {
    dev.update(0, how);
    main.append(0);
    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(history.merge(main, dev)).isEmpty();

    dev.update(0, how);
    main.overwrite(1);
    main.expire(1);
    assertThat(history.merge(dev, main)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aCompactionIsNeverInTheWay(int format) {
    begin(format, false);
    main.compact();
    main.expire(1);
    dev.update(0, BY_POSITION);
    history.reset(history.c, main.tip());
    assertThat(history.merge(dev, history.c)).isEmpty();
    assertThat(history.merge(main, dev)).isEmpty();
    assertThat(history.merge(dev, main)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aRowWhoseDeleteWasRevertedSurvivesACompactionElsewhere(boolean transplant) {
    main.deleteRow(0, BY_EQUALITY);
    history.reset(dev, main.tip());
    dev.compact();
    assertThat(history.revert(main, 0, false)).isEmpty();
    assertThat(transplant ? history.transplant(dev, 0, main) : history.merge(dev, main)).isEmpty();
    assertThat(main.rows()).hasSize(4);
  }

  @ParameterizedTest
  @EnumSource(names = {"BY_POSITION", "BY_EQUALITY"})
  void aJobThatSpansAnUndoDoesNotDeleteTheRowAgain(Branch.How how) {
    main.deleteRow(0, how);
    main.later().compact();
    main.later().update(0, COPY_ON_WRITE);
    assertThat(history.revert(main, 0, false)).isEmpty();
    assertThat(main.finishJob()).isFalse();
    assertThat(main.finishJob()).isFalse();
    main.compact();
    assertThat(main.rows()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"revert", "restore", "reset", "force"})
  void aColumnIdIsGivenOutOnce(String undo) {
    String before = main.tip();
    main.addColumn();
    main.later().append(0);
    switch (undo) {
      case "revert" -> assertThat(history.revert(main, 0, false)).isEmpty();
      case "restore" -> assertThat(history.restore(main, 1)).isEmpty();
      case "reset" -> history.reset(main, before);
      default -> {
        dev.append(1);
        assertThat(history.take(dev, main, true)).isEmpty();
      }
    }
    assertThat(main.finishJob()).isTrue();
    String age = main.addColumn();
    assertThat(main.rows()).allMatch(row -> row.getField(age) == null);
  }

  @Test
  void differentNewColumnsMergeAndACachedLoadStillMakesNoQuery() {
    Table stale = main.table();
    dev.addColumn();
    dev.append(0);
    assertThatThrownBy(() -> stale.updateSchema().addColumn("late", Types.LongType.get()).commit())
        .hasMessageContaining("Another branch");
    stale.refresh();
    stale.updateSchema().addColumn("late", Types.LongType.get()).commit();
    history.record(main, "add late", history.c.model());
    main.addColumn();
    main.append(0);
    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(main.table().schema().columns()).hasSize(7);

    var rest = new TestClient(server.node.awaitCaching().url());
    String path = "/iceberg/v1/" + history.c.name + "/namespaces/db/tables/t";
    String tag = rest.get(path).ok().header("ETag").orElseThrow();
    dev.addColumn();
    assertThat(
            rest.withHeader("If-None-Match", tag).get(path).ok().text("/metadata/last-column-id"))
        .isEqualTo("8");
    // Background work makes a query now and then.
    await()
        .until(
            () -> {
              double before = server.node.metric("refcache_database_queries_total", "kind=other");
              IntStream.range(0, 20).forEach(unused -> rest.get(path).ok());
              return server.node.metric("refcache_database_queries_total", "kind=other") == before;
            });
  }

  @Test
  void theSameNewColumnMergesIfOnlyOneSideFilledIt() {
    for (Branch side : List.of(main, dev, history.c)) {
      side.table().updateSchema().addColumn("city", Types.StringType.get()).commit();
    }
    Table job = load(main);
    AppendFiles late =
        new Engine(job).appending(List.of(new Engine(job).row(91, 91).copy("city", "late")));
    for (Branch side : List.of(dev, history.c)) {
      var engine = new Engine(load(side));
      engine.append(List.of(engine.row(90, 90).copy("city", side.name)));
    }
    merge(dev, main, Map.of()).ok();
    assertThat(new Engine(load(main)).rows())
        .extracting(row -> row.getField("city"))
        .containsOnlyOnce(dev.name);
    assertThatThrownBy(late::commit).hasMessageContaining("another id");
    assertThat(merge(history.c, main, Map.of()).text("/message"))
        .contains("both sides added the column 'city' and wrote values");
  }

  @Test
  void whereWritersBypassedTheIdsATakenSideFailsTheJobsThatBeganBefore() {
    addColumnThroughNessie(main, "salary");
    addColumnThroughNessie(dev, "age");
    Table job = load(main);
    AppendFiles late =
        new Engine(job).appending(List.of(new Engine(job).row(91, 91).copy("salary", "high")));
    assertThat(merge(dev, main, Map.of()).text("/message"))
        .contains("both sides added a column with id 5");

    merge(dev, main, Map.of("defaultKeyMergeMode", "FORCE")).ok();
    assertThatThrownBy(late::commit).hasMessageContaining("UUID");
    assertThat(new Engine(load(main)).rows())
        .hasSize(4)
        .allMatch(row -> row.getField("age") == null);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aTagOnASnapshotThatTheTargetHasExpiredChangesNoBranchsPast(int appends) {
    List<Long> tagged = dev.rows().stream().map(Branch::uid).toList();
    dev.change(
        "tag",
        table ->
            table
                .manageSnapshots()
                .createTag("audit", table.currentSnapshot().snapshotId())
                .commit());
    IntStream.range(0, appends).forEach(main::append);
    main.expire(1);

    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(history.merge(main, history.c)).isEmpty();
    Table merged = main.table();
    assertThat(merged.snapshot(merged.currentSnapshot().parentId())).isNull();
    assertThat(
            Engine.read(
                    IcebergGenerics.read(merged)
                        .useSnapshot(merged.snapshot("audit").snapshotId())
                        .build())
                .stream()
                .map(Branch::uid))
        .containsExactlyInAnyOrderElementsOf(tagged);
  }

  @Test
  void aRegisteredEarlierFileKeepsTheIdsThatItsTableGaveOutLater() {
    String earlier = ((BaseTable) load(main)).operations().current().metadataFileLocation();
    load(main).updateSchema().addColumn("salary", Types.StringType.get()).commit();
    int salary = load(main).schema().findField("salary").fieldId();
    server.catalog.dropTable(Server.on(main.name, "t"), false);
    server.catalog.registerTable(Server.on(main.name, "t"), earlier);

    load(main).updateSchema().addColumn("age", Types.StringType.get()).commit();
    assertThat(load(main).schema().findField("age").fieldId()).isGreaterThan(salary);
  }

  @Test
  void aJobFailsIfAResetTookItsPartitioningOrItsWiderColumn() {
    String before = main.tip();
    main.repartition(true);
    main.later().append(0);
    history.reset(main, before);
    main.repartition(false);
    assertThat(main.finishJob()).isFalse();

    main.widen();
    main.later().append(0);
    history.reset(main, history.commits(main).get(1));
    assertThat(main.finishJob()).isFalse();
    main.append(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"revert", "restore", "force"})
  void anUndoKeepsAColumnThatAFormerPartitioningNeeds(String undo) {
    String before = main.tip();
    Transaction migration = load(main).newTransaction();
    migration
        .updateSchema()
        .addColumn("region", Types.StringType.get())
        .addColumn("other", Types.StringType.get())
        .commit();
    migration.updateSpec().addField("region").commit();
    migration.commitTransaction();
    dev.append(0);

    (switch (undo) {
          case "revert" -> server.undo(undo, Map.of("branch", main.name, "hash", main.tip()));
          case "restore" ->
              server.undo(
                  undo, Map.of("branch", main.name, "hash", before, "key", Server.key("t")));
          default -> merge(dev, main, Map.of("defaultKeyMergeMode", "FORCE"));
        })
        .ok();
    Table table = load(main);
    assertThat(table.spec().fields()).extracting(PartitionField::name).containsExactly("part");
    assertThat(table.schema().columns())
        .extracting(Types.NestedField::name)
        .containsExactly("uid", "key", "part", "note", "region");
    table.updateSpec().addField("region").commit();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aJobFailsIfAColumnThatItLeavesEmptyIsRequiredAgain(boolean dropped) {
    String before = main.tip();
    UpdateSchema change = load(main).updateSchema();
    (dropped ? change.deleteColumn("uid") : change.makeColumnOptional("uid")).commit();
    Table job = load(main);
    AppendFiles late =
        new Engine(job)
            .appending(List.of(GenericRecord.create(job.schema()).copy("key", 92L, "part", 0)));
    history.reset(main, before);

    assertThatThrownBy(late::commit).hasMessageContaining("required again");
    main.append(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy"})
  void manifestsMayHaveAnyCompression(String codec) {
    main.change(
        "compress",
        table -> table.updateProperties().set("write.manifest.compression-codec", codec).commit());
    main.append(0);
    dev.append(0);
    Table table = main.table();
    String manifest = table.currentSnapshot().allManifests(table.io()).get(0).path();
    assertThat(Path.of(manifest.replaceFirst("^file:", "")))
        .content(ISO_8859_1)
        .contains(codec.replace("zstd", "zstandard"));

    assertThat(history.merge(dev, main)).isEmpty();
  }

  @Test
  void aRevertDropsNoColumnByWhichTheTableIsStillPartitioned() {
    String column = main.addColumn();
    String added = main.tip();
    load(main).updateSpec().addField(column).commit();

    assertThat(server.undo("revert", Map.of("branch", main.name, "hash", added)).text("/message"))
        .contains("the other partitions, sorts or deletes by it");
  }

  @Test
  void theNameMappingFollowsTheMergedSchema() {
    dev.importFile(0);
    main.renameColumn("note");
    main.table().updateSchema().addColumn("note", Types.StringType.get()).commit();
    merge(dev, main, Map.of()).ok();

    Table merged = load(main);
    NameMapping mapping =
        NameMappingParser.fromJson(merged.properties().get(TableProperties.DEFAULT_NAME_MAPPING));
    assertThat(List.of(mapping.find("note").id(), mapping.find("note_").id()))
        .containsExactly(merged.schema().findField("note").fieldId(), 4);
  }

  @Test
  void droppingAColumnConflictsOnlyWithValuesInIt() {
    dev.dropColumn("note");
    main.append(0);
    assertThat(history.merge(dev, main)).contains("wrote values to the column 'note'");
    assertThat(history.merge(main, dev)).contains("wrote values to the column 'note'");

    history.fillsColumns = false;
    history.c.append(0);
    assertThat(history.merge(dev, history.c)).isEmpty();
  }

  @Test
  void aDeleteThatBothSidesUndidBringsEachRowBackOnce() {
    main.delete(0, 2);
    history.reset(dev, main.tip());
    assertThat(history.revert(main, 0, false)).isEmpty();
    assertThat(history.restore(dev, 1)).isEmpty();
    main.compact();
    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(main.rows()).hasSize(4);
  }

  @Test
  void aTransplantedRowThatTheBranchDeletedDoesNotStay() {
    main.append(1);
    dev.append(2);
    assertThat(history.transplant(dev, 0, main)).isEmpty();
    String tip = main.tip();
    assertThat(history.transplant(dev, 0, main)).isEmpty();
    assertThat(main.tip()).isEqualTo(tip);
    dev.deleteRow(-1, COPY_ON_WRITE);
    assertThat(history.merge(dev, main)).contains("a commit was copied");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void mergingAgainAfterTheMergeWasUndoneSaysSo(boolean restore) {
    dev.append(0);
    history.merge(dev, main);
    assertThat(restore ? history.restore(main, 1) : history.revert(main, 0, false)).isEmpty();
    dev.append(0);
    assertThat(history.merge(dev, main))
        .contains("has undone an earlier merge", "revert that undo");

    assertThat(history.revert(main, 0, false)).isEmpty();
    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(main.rows()).hasSize(6);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aRevertKeepsLaterAppendsButNotALaterRewrite(int format) {
    begin(format, false);
    main.append(0);
    main.append(0);
    main.expire(1);
    assertThat(history.revert(main, 2, false)).isEmpty();
    assertThat(main.rows()).hasSize(5);

    main.append(1);
    main.update(-1, COPY_ON_WRITE);
    assertThat(history.revert(main, 1, false))
        .contains("in the partition part=1 were rewritten since");
    assertThat(history.revert(main, 1, true)).isEmpty();
  }

  @Test
  void aRenamedTableIsOneTable() {
    String renamed = dev.rename();
    main.append(0);
    for (boolean sourceWins : List.of(false, true)) {
      history.reset(history.c, main.tip());
      assertThat(history.take(dev, history.c, sourceWins)).isEmpty();
      assertThat(server.tables(history.c.name)).containsExactly(sourceWins ? renamed : "t");
    }
    history.reset(history.c, dev.tip());
    assertThat(history.merge(main, history.c)).isEmpty();
    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(server.tables(main.name)).containsExactly(renamed);
    assertThat(history.restore(main, 2)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"NORMAL", "FORCE"})
  void changesFollowTablesWhoseNamesTheTargetSwapped(String mode) {
    server.catalog.createTable(Server.on(main.name, "u"), Engine.SCHEMA);
    merge(main, dev, Map.of()).ok();
    rename(main, "t", "spare");
    rename(main, "u", "t");
    rename(main, "spare", "u");
    for (String name : List.of("t", "u")) {
      var engine = new Engine(load(dev, name));
      engine.append(List.of(engine.row(90, 90)));
    }

    merge(dev, main, Map.of("defaultKeyMergeMode", mode)).ok();
    assertThat(new Engine(load(main, "u")).rows()).hasSize(5);
    assertThat(new Engine(load(main, "t")).rows()).hasSize(1);
  }

  @Test
  void takingASideSparesTheTableThatHasSinceGotTheName() {
    main.overwrite(0);
    dev.overwrite(0);
    rename(main, "t", "old");
    Table successor = server.catalog.createTable(Server.on(main.name, "t"), Engine.SCHEMA);
    assertThat(merge(dev, main, Map.of()).text("/message")).contains("cannot be combined");

    merge(dev, main, Map.of("defaultKeyMergeMode", "FORCE")).ok();
    assertThat(load(main).uuid()).isEqualTo(successor.uuid());
    assertThat(new Engine(load(main, "old")).rows().stream().map(Branch::uid))
        .containsExactlyInAnyOrderElementsOf(dev.model().rows().keySet());
  }

  @ParameterizedTest
  @ValueSource(strings = {"FORCE", "DROP"})
  void aChoiceHoldsOnlyForTheTargetThatWasSeen(String side) {
    String seen = main.tip();
    for (Branch branch : List.of(dev, main)) {
      server.catalog.createTable(Server.on(branch.name, "new"), Engine.SCHEMA);
    }
    Map<String, ?> choice =
        Map.of("keyMergeModes", List.of(Map.of("key", Server.key("new"), "mergeBehavior", side)));
    assertThat(server.merge(dev.name, main.name, seen, "", choice).text("/message"))
        .contains("the choice of a side does not hold");

    seen = main.tip();
    load(main).updateProperties().set("other", "table").commit();
    server.merge(dev.name, main.name, seen, "", choice).ok();
  }

  @Test
  void aTablesModeDoesNotTravel() {
    dev.change(
        "loosen",
        table -> table.updateProperties().set("refcache.merge.tables", "snapshot").commit());
    dev.append(0);
    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(main.table().properties()).doesNotContainKey("refcache.merge.tables");

    assertThatThrownBy(
            () ->
                main.table().updateProperties().set("refcache.merge.tables", "snapshots").commit())
        .hasMessageContaining("expected safe, off or snapshot");
    assertThat(server.merge(dev.name, main.name, main.tip(), "&mode=yes", Map.of()).status())
        .isEqualTo(400);
  }

  @Test
  void changesOfTheLayoutOnBothSidesAreKept() {
    main.repartition(true);
    main.widen();
    main.change("set", table -> table.updateProperties().set("owner", "a").commit());
    main.append(0);
    dev.repartition(false);
    dev.append(1);
    dev.repartition(false);
    dev.change("set", table -> table.updateProperties().set("team", "b").commit());
    dev.change("sort", table -> table.replaceSortOrder().asc("key").commit());
    dev.append(1);
    dev.change(
        "tag",
        table ->
            table
                .manageSnapshots()
                .createTag("audit", table.currentSnapshot().snapshotId())
                .commit());

    assertThat(history.merge(dev, main)).isEmpty();
    Table merged = main.table();
    assertThat(merged.properties()).containsEntry("owner", "a").containsEntry("team", "b");
    assertThat(merged.sortOrder().fields()).hasSize(1);
    assertThat(merged.spec().fields())
        .extracting(PartitionField::name)
        .containsExactly("part", "bucket");
    assertThat(
            Engine.read(
                    IcebergGenerics.read(merged)
                        .useSnapshot(merged.snapshot("audit").snapshotId())
                        .build())
                .stream()
                .map(Branch::uid))
        .containsExactlyInAnyOrderElementsOf(dev.model().rows().keySet());
  }

  @Test
  void nestedColumnsMergeByTheirIds() {
    var item = Types.StructType.of(Types.NestedField.optional(2, "count", Types.IntegerType.get()));
    dev.change(
        "nest",
        table ->
            table.updateSchema().addColumn("items", Types.ListType.ofOptional(1, item)).commit());
    history.merge(dev, main);
    main.change(
        "widen",
        table ->
            table
                .updateSchema()
                .updateColumn("items.element.count", Types.LongType.get())
                .commit());
    dev.change(
        "add",
        table ->
            table
                .updateSchema()
                .renameColumn("items.element.count", "n")
                .addColumn("items", "price", Types.DoubleType.get())
                .commit());

    assertThat(history.merge(dev, main)).isEmpty();
    assertThat(main.table().schema().findType("items.element"))
        .hasToString("struct<7: n: optional long, 8: price: optional double>");
  }

  Stream<Arguments> clashes() {
    Consumer<Table> touch = table -> table.updateProperties().set("touched", "yes").commit();
    Consumer<Table> append =
        table -> new Engine(table).append(List.of(new Engine(table).row(90, 90)));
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
            "the other partitions, sorts or deletes by it",
            table -> table.updateSchema().deleteColumn("note").commit(),
            table -> table.updateSpec().addField("note").commit()),
        clash(
            "both sides changed the partitioning",
            table -> table.updateSpec().addField("key").commit(),
            table -> table.updateSpec().addField("note").commit()),
        clash(
            "made the column 'note' required",
            table -> table.updateSchema().allowIncompatibleChanges().requireColumn("note").commit(),
            append),
        clash(
            "the source upgraded the table to format 3",
            touch,
            table -> table.updateProperties().set("format-version", "3").commit()),
        clash(
            "the source replaced the table",
            append,
            table ->
                server
                    .catalog
                    .buildTable(Server.on(dev.name, "t"), Engine.SCHEMA)
                    .replaceTransaction()
                    .commitTransaction()),
        clash(
            "refcache.merge.tables is off",
            table -> table.updateProperties().set("refcache.merge.tables", " OFF ").commit(),
            touch));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("clashes")
  void aClashIsNamedAndEitherSideCanBeTaken(
      String reason, Consumer<Table> onTarget, Consumer<Table> onSource) {
    onTarget.accept(load(main));
    onSource.accept(load(dev));
    assertThat(merge(dev, main, Map.of()).text("/message")).contains(reason);

    Past past = Past.of(load(main));
    merge(dev, main, Map.of("defaultKeyMergeMode", "FORCE")).ok();
    past.assertKeptBy(Past.of(load(main)), Set.of());
    assertThat(load(main).schema().asStruct()).isEqualTo(load(dev).schema().asStruct());
    assertThat(new Engine(load(main)).rows()).hasSameSizeAs(new Engine(load(dev)).rows());
  }

  @Test
  void aTableThatIsPartitionedByAFixedColumnIsNotCombined() {
    load(main).updateSchema().addColumn("code", Types.FixedType.ofLength(2)).commit();
    load(main).updateSpec().addField("code").commit();
    merge(main, dev, Map.of()).ok();
    for (Branch branch : List.of(main, dev)) {
      Table table = load(branch);
      table
          .newFastAppend()
          .appendFile(
              DataFiles.builder(table.spec())
                  .withPath(table.location() + "/data/" + branch.name + ".avro")
                  .withPartitionValues(table.spec().fields().stream().map(field -> "10").toList())
                  .withFileSizeInBytes(1000)
                  .withRecordCount(1)
                  .build())
          .commit();
    }
    assertThat(merge(dev, main, Map.of()).body()).contains("of the type fixed");
  }

  private static Arguments clash(
      String reason, Consumer<Table> onTarget, Consumer<Table> onSource) {
    return Arguments.of(reason, onTarget, onSource);
  }

  private void addColumnThroughNessie(Branch branch, String name) {
    try (var nessie = new NessieCatalog()) {
      nessie.initialize(
          "nessie",
          Map.of(
              "uri",
              server.node.apiUrl(),
              "ref",
              branch.name,
              "warehouse",
              "file:///unused",
              "io-impl",
              LocalFileIO.class.getName()));
      nessie
          .loadTable(TableIdentifier.of("db", "t"))
          .updateSchema()
          .addColumn(name, Types.StringType.get())
          .commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  // These are for steps that the model does not follow.

  private Table load(Branch branch) {
    return load(branch, "t");
  }

  private Table load(Branch branch, String table) {
    return server.catalog.loadTable(Server.on(branch.name, table));
  }

  private void rename(Branch branch, String from, String to) {
    server.catalog.renameTable(Server.on(branch.name, from), Server.on(branch.name, to));
  }

  private Reply merge(Branch source, Branch target, Map<String, ?> request) {
    return server.merge(source.name, target.name, target.tip(), "", request);
  }
}

package io.refcache.tools.gc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.ScratchTable;
import io.refcache.model.Hash;
import io.refcache.testing.ConcurrentTest;
import io.refcache.testing.TestDatabase;
import io.refcache.tools.Site;
import io.refcache.tools.cleanup.Cleanup;
import io.refcache.tools.export.Export;
import io.refcache.tools.export.FileImport;
import io.refcache.tools.gc.Collector.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.io.TempDir;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Operation;

class OtherCatalogsIT extends GcCases {
  private static final ContentKey T = ContentKey.of("t");

  @ConcurrentTest
  void aRestoredDumpDeletesNothingWhileItsOriginalMayLive() throws IOException {
    tableWithGarbage("t");
    Other copy = restoredDump();
    copy.lake().tables().drop(write(copy.lake()), TableFormat.INSTANCE, T, true);
    Set<String> before = files();

    // The original has left no trace yet.
    assertShared(sweep(copy.lake(), atOnce(Flag.DRY_RUN)), "restored from a dump");
    assertShared(sweep(copy.lake(), atOnce()), "restored from a dump");

    // The copy has inherited the id under which the original signs.
    copy.aWeekPasses();
    house.lake.signs().leave();
    assertShared(sweep(copy.lake(), atOnce()), "sign of life");
    assertThat(files()).isEqualTo(before);

    signsExpire();
    assertThat(sweep(copy.lake(), atOnce()).leftAlone()).isEmpty();
    assertThat(files()).isEmpty();
  }

  @ConcurrentTest
  void whatTheOriginalAppendsAfterTheDumpStaysUntilTheFlagSaysItIsDead() {
    tableWithGarbage("t");
    Other copy = restoredDump();
    append(house.load("main", "t"));
    appendIn(copy.lake());
    Collector.run(copy.lake(), atOnce(), Site.QUIET);
    copy.aWeekPasses();
    String appended = fileOf("main", "t");

    assertShared(sweep(copy.lake(), atOnce()), appended);
    assertThat(rowsOf("main", "t")).isEqualTo(3);

    anHourPasses();
    assertThat(sweep(copy.lake(), atOnce(Flag.ALONE)).leftAlone()).isEmpty();
    assertThat(path(appended)).doesNotExist();
    assertThat(sweep(copy.lake(), atOnce()).leftAlone()).isEmpty();
  }

  @ConcurrentTest
  void theOriginalLeavesAloneWhatItsCopyMayUse() throws IOException {
    tableWithGarbage("t");
    house.lake.signs().leave();
    restoredDump().lake().signs().leave();
    Set<String> before = files();

    assertShared(sweep(atOnce()), "sign of life");
    assertThat(files()).isEqualTo(before);

    signsExpire();
    assertThat(sweep(atOnce()).deleted().files()).isPositive();
    assertThat(signs().toFile().list()).as("only our own old sign goes").hasSize(1);
  }

  @ConcurrentTest
  void aCopyOfTheDatabasesFilesIsToldByASignThatIsAheadOfIt() {
    tableWithGarbage("t");
    house.lake.signs().leave();
    // Such a copy has the original's home, and a node that was running.
    Other clone = restoredDump();
    clone
        .site()
        .database
        .execute(
            """
            update repository set home = default;
            update writers set server_start = server_start - interval '1 day';
            insert into node_heartbeats (node) select id from writers
            """);
    assertShared(sweep(clone.lake(), atOnce()), "has restarted, or is a copy");

    clone.site().database.execute("update writers set signed_at = now() - interval '3 hours'");
    assertShared(sweep(clone.lake(), atOnce()), "sign of life");
  }

  @ConcurrentTest
  void bothSidesOfAnExportKeepWhatTheOtherAppends() throws IOException {
    append(
        house.create(
            "main", "t", Engine.SCHEMA, null, Map.of("write.data.path", house.root + "/apart")));
    Path garbage = touch(path(create("u", null).location()), "data/garbage");
    Other target = imported();
    target.aWeekPasses();
    appendIn(target.lake());
    Path theirs = touch(path(house.root), "apart/theirs.avro");
    append(house.load("main", "t"));
    Set<String> before = files();

    for (IcebergCatalog lake : List.of(house.lake, target.lake())) {
      assertThat(sweep(lake, atOnce()).leftAlone())
          .extracting(Collector.LeftAlone::table)
          .containsExactly("t", "t");
    }
    assertThat(theirs).exists();
    assertThat(garbage).doesNotExist();
    assertThat(files()).hasSize(before.size() - 1);
  }

  @ConcurrentTest
  void anImportCollectsAsItsSourceDidAndKeepsTheHorizon() throws IOException {
    Hash old = tableWithGarbage("t");
    Path orphan = touch(path(house.load("main", "t").location()), "data/orphan");
    sweep(atOnce());
    house.site.branch("gone", house.site.tip("main"));
    append(house.load("gone", "t"));
    String ofDeletedBranch = fileOf("gone", "t");
    house.site.delete("gone");
    house.site.tool.values().update("#some", unused -> "value");
    Other target = imported();
    target.aWeekPasses();

    assertThatThrownBy(() -> target.site().branch("late", old)).hasMessageContaining("refcache gc");
    for (String sql :
        List.of(
            "select horizon from repository",
            "select rows::text from shared_values as rows order by 1",
            "select rows::text from condemned_files as rows order by 1",
            "select rows::text from expired_commits as rows order by 1",
            "select rows::text from table_directories as rows order by 1")) {
      assertThat(target.site().database.query(sql))
          .isNotEmpty()
          .isEqualTo(house.site.database.query(sql));
    }
    assertThat(orphan).doesNotExist();
    assertThat(sweep(target.lake(), options(MONTH, MONTH, Duration.ZERO)).leftAlone()).isEmpty();
    assertThat(path(ofDeletedBranch)).doesNotExist();
    assertThat(rowsOf("main", "t")).isEqualTo(2);
  }

  @ConcurrentTest
  void anImportPausesCollectionUnlessTheExportIsTheCatalogsOwn(@TempDir Path folder)
      throws IOException {
    tableWithGarbage("t");
    assertShared(sweep(imported().lake(), atOnce()), "or an export");

    Export.run(house.site.tool, folder.resolve("own"), Site.QUIET);
    FileImport.run(house.site.tool, folder.resolve("own"), Site.QUIET);
    assertThat(sweep(atOnce()).deleted().files()).isPositive();
  }

  @ConcurrentTest
  void aBackupFromBeforeACollectionGivesUpTheHistoryThatWasDeleted() {
    Hash old = tableWithGarbage("t");
    Other restored = restoredDump();
    sweep(atOnce());

    var usual = options(MONTH, MONTH, Duration.ZERO, Flag.ALONE);
    assertThat(sweep(restored.lake(), usual).keptCommits()).isEqualTo(1);
    assertThatThrownBy(() -> restored.site().branch("late", old))
        .hasMessageContaining("refcache gc");
  }

  @ConcurrentTest
  void aTableThatAnotherKindOfCatalogWritesToIsLeftAlone() {
    tableWithGarbage("t");
    String theirs = writeAsEngine(appended(house.metadata(house.site.tip("main"), "t")), 5);
    append(house.load("main", "t"));
    anHourPasses();
    Set<String> before = files();

    assertShared(sweep(atOnce(Flag.DROPPED, Flag.REGISTERED)), theirs);
    assertThat(files()).isEqualTo(before);
  }

  @ConcurrentTest
  void aRegisteredTablesEarlierFilesAreNoEvidenceButItsLaterOnesAre() {
    Other first = beside(new Site(TestDatabase.create()));
    tableWithGarbage("t");
    String file = fileOf("main", "t");
    first
        .lake()
        .tables()
        .register(write(first.lake()), TableFormat.INSTANCE, T, file, false, t -> t);
    assertThat(sweep(first.lake(), atOnce(Flag.REGISTERED, Flag.DRY_RUN)).leftAlone()).isEmpty();

    append(house.load("main", "t"));
    assertShared(sweep(first.lake(), atOnce(Flag.REGISTERED)), fileOf("main", "t"));
  }

  @ConcurrentTest
  void ourOwnLostRacesStopNothing() {
    append(create("t", null));
    var once = new AtomicBoolean();
    house
        .lake
        .tables()
        .rewrite(
            house.write("main"),
            T,
            "Change",
            table -> {
              if (!once.getAndSet(true)) {
                append(house.load("main", "t"));
              }
              return TableMetadata.buildFrom(table).setProperties(Map.of("a", "b")).build();
            });
    // Two engines race through Nessie's API.
    TableMetadata base = house.metadata(house.site.tip("main"), "t");
    writeAsEngine(appended(base), 4);
    put("main", writeAsEngine(appended(base), 4));
    anHourPasses();

    assertThat(sweep(atOnce()).leftAlone()).isEmpty();
    assertThat(files()).filteredOn(file -> file.endsWith(".json")).hasSize(1);
    assertThat(rowsOf("main", "t")).isEqualTo(3);
  }

  @ConcurrentTest
  void theFilesOfABranchThatACleanupRemovedAreStillKnownAsOurs() {
    append(create("t", null));
    house.site.branch("dev", house.site.tip("main"));
    String file = writeAsEngine(appended(house.metadata(house.site.tip("dev"), "t")), 2);
    put("dev", file);
    house.site.delete("dev");
    assertThat(Cleanup.run(house.site.tool, Duration.ZERO, Duration.ZERO, Site.QUIET).commits())
        .isEqualTo(1);

    assertThat(sweep(atOnce()).leftAlone()).isEmpty();
    assertThat(path(file)).doesNotExist();
  }

  @ConcurrentTest
  void noTableGetsTheFolderOfTheSigns() {
    assertThatThrownBy(() -> create("t", house.root + "/_refcache.signs"))
        .hasMessageContaining("not below a warehouse");
  }

  private static void assertShared(Collector.Report report, String evidence) {
    assertThat(report.unneeded().files()).isZero();
    assertThat(report.leftAlone())
        .singleElement()
        .satisfies(
            directory -> {
              assertThat(directory.reason()).isEqualTo(Reason.OTHER_CATALOG);
              assertThat(directory.explanation()).contains(evidence, "--ignore-other-catalogs");
            });
  }

  private Path signs() {
    return path(house.root).resolve("_refcache.signs");
  }

  private void signsExpire() throws IOException {
    for (String name : signs().toFile().list()) {
      Files.writeString(signs().resolve(name), Instant.now().minus(Duration.ofDays(8)).toString());
    }
  }

  private void appendIn(IcebergCatalog lake) {
    lake.tables().rewrite(write(lake), T, "Append", this::appended);
  }

  private TableMetadata appended(TableMetadata base) {
    var scratch = new ScratchTable(base, house.io);
    Table table = scratch.table();
    append(table);
    return scratch.current();
  }

  private String writeAsEngine(TableMetadata table, int number) {
    String file =
        "%s/metadata/%05d-%s.metadata.json".formatted(table.location(), number, UUID.randomUUID());
    TableMetadataParser.write(table, house.io.newOutputFile(file));
    return file;
  }

  private void put(String branch, String file) {
    Hash tip = house.site.tip(branch);
    String id = house.site.repository.content(tip, T).content().getId();
    TableMetadata table = house.lake.metadata().read(TableFormat.INSTANCE, file, null);
    house.site.repository.commit(
        new Revision(branch, tip, List.of()),
        CommitMeta.fromMessage("put"),
        List.of(Operation.Put.of(T, TableFormat.INSTANCE.pointer(table, file).withId(id))),
        WriteContext.ANONYMOUS);
  }
}

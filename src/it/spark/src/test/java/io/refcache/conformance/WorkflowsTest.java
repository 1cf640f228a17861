package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.AnalysisException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What pipelines do on a branch and on main must merge under defaults, both ways. The expected rows
 * are those of a third branch, on which Spark runs one side's statements after the other's.
 */
class WorkflowsTest extends OnTwoBranches {
  private static final String UPSERT =
      "MERGE INTO $ t USING (SELECT * FROM VALUES (%1$d, '%2$s', 'changed'), (%3$d, '%2$s', 'new') v(id, day, note)) s ON t.id = s.id AND t.day = '%2$s' WHEN MATCHED THEN UPDATE SET note = s.note WHEN NOT MATCHED THEN INSERT (id, day, note) VALUES (s.id, s.day, s.note)";
  private static final String COMPACT =
      "CALL lake.system.rewrite_data_files(table => '$', options => map('rewrite-all', 'true'))";

  private static final Map<String, String> JOBS =
      Map.ofEntries(
          Map.entry(
              "appends", "INSERT INTO $ (id, day, note) VALUES (10, 'mon', 'x'), (11, 'wed', 'x')"),
          Map.entry(
              "appends more",
              "INSERT INTO $ (id, day, note) VALUES (20, 'mon', 'y'), (21, 'thu', 'y')"),
          Map.entry("compacts", COMPACT),
          Map.entry("upserts", UPSERT.formatted(1, "mon", 30)),
          Map.entry("upserts elsewhere", UPSERT.formatted(3, "tue", 31)),
          Map.entry("updates", "UPDATE $ SET note = 'updated' WHERE id = 1"),
          Map.entry("deletes", "DELETE FROM $ WHERE id = 1"),
          Map.entry("overwrites", "INSERT OVERWRITE $ VALUES (40, 'mon', 'only')"),
          Map.entry("adds a column", "ALTER TABLE $ ADD COLUMN city string"),
          Map.entry("adds another", "ALTER TABLE $ ADD COLUMN tier int"),
          Map.entry(
              "backfills",
              "ALTER TABLE $ ADD COLUMN city string; UPDATE $ SET city = 'Oslo' WHERE day = 'mon'"),
          Map.entry(
              "repartitions",
              "ALTER TABLE $ ADD PARTITION FIELD bucket(2, id); INSERT INTO $ VALUES (50, 'mon', 'z')"),
          Map.entry(
              "replaces",
              "CREATE OR REPLACE TABLE $ USING iceberg AS SELECT 60 id, 'fri' day, 'anew' note"));

  /** The job that must come first, the other, and how rows are changed. */
  static Stream<Arguments> workflows() {
    List<Arguments> all = new ArrayList<>();
    for (String first :
        List.of("appends", "compacts", "upserts", "adds a column", "repartitions")) {
      all.add(Arguments.of(first, "appends more", "copy-on-write"));
    }
    for (String mode : List.of("copy-on-write", "merge-on-read")) {
      for (String rewrite : List.of("upserts", "updates", "deletes", "overwrites", "backfills")) {
        all.add(Arguments.of(rewrite, "appends more", mode));
        all.add(Arguments.of(rewrite, "upserts elsewhere", mode));
      }
      all.add(Arguments.of("compacts", "upserts", mode));
    }
    all.add(Arguments.of("compacts", "replaces", "copy-on-write"));
    all.add(Arguments.of("adds a column", "adds another", "copy-on-write"));
    return all.stream();
  }

  @ParameterizedTest
  @MethodSource("workflows")
  void bothDirectionsGiveTheRowsOfOneJobAfterTheOther(String first, String second, String mode) {
    create(mode);
    String serial = fork(main);
    run(JOBS.get(first), dev);
    run(JOBS.get(second), main);
    run(JOBS.get(first) + "; " + JOBS.get(second), serial);
    List<String> expected = rows(serial);

    for (List<String> sides : List.of(List.of(dev, main), List.of(main, dev))) {
      String target = fork(sides.get(1));
      assertThat(merge(sides.get(0), target)).isEmpty();
      assertThat(rows(target)).isEqualTo(expected);
    }
  }

  @Test
  void aRenameAndNewTablesAndViewsMergeWithAppends() {
    create("copy-on-write");
    sql("CREATE TABLE lake.merges.`other@" + dev + "` USING iceberg AS SELECT 7 id");
    sql("CREATE VIEW lake.merges.`seen@" + dev + "` AS SELECT 8 id");
    sql("ALTER TABLE DEV RENAME TO merges.`moved@" + dev + "`");
    run(JOBS.get("appends"), main);

    for (List<String> sides : List.of(List.of(dev, main), List.of(main, dev))) {
      String target = fork(sides.get(1));
      assertThat(merge(sides.get(0), target)).isEmpty();
      assertThat(
              Stream.of("moved", "other", "seen")
                  .map(name -> sql("SELECT id FROM lake.merges.`" + name + "@" + target + "`")))
          .containsExactly(List.of("1", "10", "11", "2", "3", "4"), List.of("7"), List.of("8"));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"copy-on-write", "merge-on-read"})
  void aLongLivedBranchKeepsMergingThroughUpsertsCompactionsAndExpiries(String mode) {
    create(mode);
    String serial = fork(main);
    for (int round = 0; round < 3; round++) {
      String ofMain = UPSERT.formatted(1, "mon", 100 + round) + "; " + COMPACT;
      String ofDev = "INSERT INTO $ VALUES (%d, 'mon', 'dev')".formatted(200 + round);
      run(ofMain, main);
      expire(main);
      run(ofDev, dev);
      run(ofMain + "; " + ofDev, serial);

      assertThat(merge(main, dev)).isEmpty();
      assertThat(rows(dev)).isEqualTo(rows(serial));
    }
    run(JOBS.get("upserts elsewhere"), main);
    run(JOBS.get("upserts elsewhere"), serial);
    expire(main);
    assertThat(merge(dev, main)).isEmpty();
    assertThat(rows(main)).isEqualTo(rows(serial));
  }

  @Test
  void aLoadIsUndoneAfterAnExpiryAndLaterAppendsStay() {
    create("copy-on-write");
    run(JOBS.get("appends"), main);
    String load = head(main);
    run(JOBS.get("appends more"), main);
    expire(main);

    assertThat(revert(load)).isEmpty();
    assertThat(sql("SELECT id FROM MAIN")).containsExactly("1", "2", "20", "21", "3", "4");
  }

  @ParameterizedTest
  @ValueSource(strings = {"replaces", "updates"})
  void oneRewriteOnBothSidesStaysAConflict(String job) {
    create("copy-on-write");
    run(JOBS.get(job), main);
    run(JOBS.get(job), dev);

    assertThat(List.of(merge(dev, main), merge(main, dev)))
        .allMatch(refusal -> refusal.contains("To lose nothing"));
  }

  private void create(String mode) {
    branch(main, "main");
    sql(
        "CREATE TABLE MAIN (id int, day string, note string) USING iceberg PARTITIONED BY (day) TBLPROPERTIES ('write.delete.mode' = '%s', 'write.update.mode' = '%1$s', 'write.merge.mode' = '%1$s')"
            .formatted(mode));
    sql(
        "INSERT INTO MAIN VALUES (1, 'mon', null), (2, 'mon', null), (3, 'tue', null), (4, 'tue', null)");
    branch(dev, main);
  }

  /** Spark's procedure would delete files that other branches use, so the catalog forbids it. */
  private static void expire(String branch) {
    try {
      var table = Spark3Util.loadIcebergTable(spark, name(branch));
      List<Long> older = new ArrayList<>();
      table.snapshots().forEach(snapshot -> older.add(snapshot.snapshotId()));
      older.remove(table.currentSnapshot().snapshotId());
      assertThat(
              post(
                  "/iceberg/v1/" + branch + "%7Cspark/namespaces/merges/tables/t",
                  "{\"requirements\": [], \"updates\": [{\"action\": \"remove-snapshots\", \"snapshot-ids\": %s}]}"
                      .formatted(older)))
          .isEmpty();
      table.refresh();
      assertThat(table.snapshots()).hasSize(1);
    } catch (AnalysisException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String fork(String from) {
    String name = "fork-" + UUID.randomUUID();
    branch(name, from);
    return name;
  }

  private void run(String job, String branch) {
    Stream.of(job.split("; ", -1)).forEach(statement -> sql(statement.replace("$", name(branch))));
  }

  /** By the columns' names, since the direction decides their order. */
  private List<String> rows(String branch) {
    String columns =
        String.join(", ", Stream.of(spark.table(name(branch)).columns()).sorted().toList());
    return sql("SELECT '" + columns + "', " + columns + " FROM " + name(branch));
  }
}

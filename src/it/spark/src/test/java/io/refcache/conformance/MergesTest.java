package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.SnapshotChanges;
import org.apache.iceberg.spark.Spark3Util;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merges and undoing of tables that Spark writes through REST. */
class MergesTest extends OnTwoBranches {
  @BeforeEach
  void create() {
    branch(main, "main");
    sql(
        "CREATE TABLE MAIN (id int NOT NULL, day string, note string) USING iceberg PARTITIONED BY (day)");
    sql("INSERT INTO MAIN VALUES (1, 'mon', null), (2, 'mon', null), (3, 'tue', null)");
  }

  @Test
  void twoOverwritesOfOneNewPartitionConflict() {
    branch(dev, main);
    sql("INSERT OVERWRITE MAIN VALUES (4, 'wed', 'main')");
    sql("INSERT OVERWRITE DEV VALUES (4, 'wed', 'dev')");
    assertThat(merge(dev, main)).contains("each side overwrote");
    assertThat(merge(main, dev)).contains("each side overwrote");
  }

  @Test
  void twoUpsertsOfOneNewKeyConflict() {
    sql("ALTER TABLE MAIN SET IDENTIFIER FIELDS id");
    branch(dev, main);
    for (String table : List.of("MAIN", "DEV")) {
      sql(
          "MERGE INTO "
              + table
              + " t USING (SELECT 9 id, 'wed' day, 'new' note) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    }
    assertThat(merge(dev, main)).contains("identifier columns");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2 copy-on-write", "2 merge-on-read", "3 merge-on-read"})
  void aDeleteMergesWithAppendsAndCanBeReverted(String kind) {
    sql(
        "ALTER TABLE MAIN SET TBLPROPERTIES ('format-version' = '%s', 'write.delete.mode' = '%s')"
            .formatted((Object[]) kind.split(" ", -1)));
    branch(dev, main);
    sql("DELETE FROM DEV WHERE id = 1");
    sql("INSERT INTO MAIN VALUES (4, 'mon', null)");
    assertThat(merge(dev, main)).isEmpty();
    assertThat(sql("SELECT id FROM MAIN")).containsExactly("2", "3", "4");

    String merge = head(main);
    sql("INSERT INTO MAIN VALUES (5, 'mon', null)");
    assertThat(revert(merge)).isEmpty();
    assertThat(sql("SELECT id FROM MAIN")).containsExactly("1", "2", "3", "4", "5");
    sql(
        "CALL lake.system.rewrite_data_files(table => 'MAIN', options => map('rewrite-all', 'true'))");
    assertThat(sql("SELECT id FROM MAIN WHERE day = 'mon'")).containsExactly("1", "2", "4", "5");
  }

  @Test
  void mainKeepsItsPastThroughMergesInBothDirections() {
    branch(dev, main);
    sql("INSERT INTO DEV VALUES (5, 'mon', null)");
    sql("INSERT INTO MAIN VALUES (4, 'mon', null)");
    List<String> snapshots = sql("SELECT snapshot_id FROM MAIN.snapshots");
    String time = sql("SELECT max(made_current_at) FROM MAIN.history").get(0);
    assertThat(merge(main, dev) + merge(dev, main)).isEmpty();

    assertThat(sql("SELECT id FROM MAIN")).containsExactly("1", "2", "3", "4", "5");
    assertThat(sql("SELECT snapshot_id FROM MAIN.snapshots")).containsAll(snapshots);
    assertThat(sql("SELECT id FROM MAIN TIMESTAMP AS OF '" + time + "'"))
        .containsExactly("1", "2", "3", "4");
  }

  @Test
  void salariesDoNotShowAsAgesAfterARevert() throws Exception {
    sql("ALTER TABLE MAIN ADD COLUMN salary int");
    String added = head(main);
    var table = Spark3Util.loadIcebergTable(spark, name(main));
    sql("INSERT INTO MAIN VALUES (4, 'wed', null, 99000)");
    table.refresh();
    var written = SnapshotChanges.builderFor(table).build().addedDataFiles().iterator().next();
    assertThat(
            post(
                "/api/revert",
                "{\"branch\": \"%s\", \"hash\": \"%s\", \"force\": true}".formatted(main, added)))
        .isEmpty();
    // The file lands after the revert, as that of a job which was running.
    table.newAppend().appendFile(written).commit();

    sql("ALTER TABLE MAIN ADD COLUMN age int");
    assertThat(sql("SELECT id, age FROM MAIN WHERE id = 4")).containsExactly("4 null");
  }

  @Test
  void newColumnsOfTwoBranchesMerge() throws Exception {
    sql("ALTER TABLE MAIN SET TBLPROPERTIES ('write.spark.accept-any-schema' = 'true')");
    branch(dev, main);
    sql("ALTER TABLE DEV ADD COLUMN city string");
    spark.sql("SELECT 5 id, 'mon' day, 'x' note, 'Oslo' city").writeTo(name(dev)).append();
    spark
        .sql("SELECT 4 id, 'mon' day, 'x' note, 'gold' tier")
        .writeTo(name(main))
        .option("mergeSchema", "true")
        .append();
    assertThat(merge(dev, main)).isEmpty();
    assertThat(sql("SELECT id, city, tier FROM MAIN WHERE id > 3"))
        .containsExactly("4 null gold", "5 Oslo null");
  }

  @Test
  void droppingAColumnThatTheOtherSideFillsConflicts() {
    branch(dev, main);
    sql("ALTER TABLE DEV DROP COLUMN note");
    sql("INSERT INTO MAIN VALUES (4, 'mon', 'filled')");
    assertThat(merge(dev, main)).contains("wrote values to the column 'note'");
  }

  @Test
  void importedFilesFollowTheMergedNames(@TempDir Path folder) {
    branch(dev, main);
    for (int id : List.of(4, 5)) {
      spark
          .sql("SELECT %d id, 'wed' day, 'imported' note".formatted(id))
          .write()
          .partitionBy("day")
          .parquet(folder + "/" + id);
    }
    String addFiles =
        "CALL lake.system.add_files(table => '%s', source_table => '`parquet`.`"
            + folder
            + "/%d`')";
    sql(addFiles.formatted("DEV", 4));
    sql("ALTER TABLE MAIN RENAME COLUMN note TO old_note");
    sql("ALTER TABLE MAIN ADD COLUMN note string");
    assertThat(merge(dev, main)).isEmpty();
    sql(addFiles.formatted("MAIN", 5));
    assertThat(sql("SELECT id, note FROM MAIN WHERE day = 'wed' AND old_note IS NULL"))
        .containsExactly("4 imported", "5 imported");
  }
}

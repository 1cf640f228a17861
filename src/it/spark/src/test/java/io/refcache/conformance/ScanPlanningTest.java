package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.apache.iceberg.spark.Spark3Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each statement runs on twin tables: Spark plans one itself, and the server plans the other. */
class ScanPlanningTest extends OnTwoBranches {
  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM TWIN",
          "SELECT count(*), min(id), max(id) FROM TWIN",
          "SELECT count(*) FROM TWIN WHERE part = 1",
          "SELECT id FROM TWIN WHERE part IS NULL OR id IN (5, 700, 2999)",
          "SELECT id FROM TWIN WHERE part <> 1 AND id > 2900",
          "SELECT id FROM TWIN WHERE day = DATE'2027-01-02' AND ts < TIMESTAMP'2027-01-01 00:05:00'",
          "SELECT id FROM TWIN WHERE price >= 29.9 OR note LIKE 'n29%' OR bytes = X'3137'",
          "SELECT id FROM TWIN WHERE ratio < DOUBLE('inf') AND single > 299.1F AND nest.x > 0",
          "SELECT count(*) FROM TWIN WHERE isnan(ratio) AND nest IS NOT NULL",
          "SELECT count(*) FROM TWIN a JOIN TWIN b ON a.id = b.id + 1 WHERE a.part = 2",
          "SELECT count(*) FROM (SELECT id FROM TWIN LIMIT 1500)");

  private final String table = "t" + UUID.randomUUID().toString().replace("-", "");

  /** The files have many row groups, of which a statement's filter matches few. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      copy-on-write | parquet | 2 | ''
      copy-on-write | parquet | 2 | PARTITIONED BY (part, day)
      copy-on-write | orc     | 1 | PARTITIONED BY (bucket(2, id), days(ts))
      merge-on-read | parquet | 2 | PARTITIONED BY (part)
      merge-on-read | parquet | 3 | PARTITIONED BY (part)
      """)
  void readsAndWritesGiveTheSameRows(String mode, String files, int format, String partitioning)
      throws Exception {
    create(mode, files, format, partitioning);
    assertThat(Spark3Util.loadIcebergTable(spark, twin("planned")).getClass().getSimpleName())
        .isEqualTo(format == 3 ? "BaseTable" : "RESTTable");
    QUERIES.forEach(this::both);
    for (String change :
        List.of(
            "DELETE FROM TWIN WHERE id = 7",
            "DELETE FROM TWIN WHERE part = 1 AND id = 1501",
            "UPDATE TWIN SET note = 'changed' WHERE note = 'n1600' OR id BETWEEN 10 AND 12",
            "MERGE INTO TWIN t USING (SELECT id FROM range(2998, 3002)) s ON t.id = s.id AND t.id > 2990 WHEN MATCHED THEN UPDATE SET note = 'merged' WHEN NOT MATCHED THEN INSERT (id) VALUES (s.id)",
            "CALL CATALOG.system.rewrite_data_files(table => 'TWIN', where => 'id < 20', options => map('rewrite-all', 'true'))")) {
      run("lake", change);
      run("planned", change);
      both("SELECT * FROM TWIN");
    }
    QUERIES.forEach(this::both);
    assertThat(run("planned", "SELECT count(*) FROM TWIN")).containsExactly("3000");
    assertThat(both("SELECT count(*) FROM TWIN VERSION AS OF 'filled' WHERE id < 100"))
        .containsExactly("100");
  }

  @Test
  void evolvedTablesAndTheirBranchesGiveTheSameRows() {
    create("copy-on-write", "parquet", 2, "PARTITIONED BY (part)");
    for (String statement :
        List.of(
            "ALTER TABLE TWIN ADD COLUMN more string",
            "SELECT count(*) FROM TWIN WHERE more IS NULL",
            "ALTER TABLE TWIN ALTER COLUMN part TYPE bigint",
            "SELECT count(*) FROM TWIN WHERE part < 5000000000",
            "ALTER TABLE TWIN REPLACE PARTITION FIELD part WITH truncate(1000, id)",
            "ALTER TABLE TWIN CREATE BRANCH audit",
            "UPDATE TWIN.branch_audit SET more = 'x' WHERE id = 1001",
            "SELECT id FROM TWIN.branch_audit WHERE more = 'x'",
            "SELECT count(*) FROM TWIN.branch_audit WHERE part = 1",
            "ALTER TABLE TWIN RENAME COLUMN note TO remark",
            "DELETE FROM TWIN WHERE remark = 'n5'",
            "SELECT id FROM TWIN VERSION AS OF 'filled' WHERE note = 'n5'",
            "SELECT * FROM TWIN")) {
      assertThat(both(statement).isEmpty())
          .as(statement)
          .isEqualTo(!statement.startsWith("SELECT"));
    }
  }

  private void create(String mode, String files, int format, String partitioning) {
    both(
        """
        CREATE TABLE TWIN USING iceberg %s TBLPROPERTIES ('format-version' = '%d', 'write.format.default' = '%s',
          'write.delete.mode' = '%4$s', 'write.update.mode' = '%4$s', 'write.merge.mode' = '%4$s',
          'write.parquet.row-group-size-bytes' = '1000', 'write.parquet.bloom-filter-enabled.column.id' = 'true',
          'write.parquet.bloom-filter-max-bytes' = '1024', 'write.orc.stripe-size-bytes' = '1000', 'orc.row.index.stride' = '1000')
        AS SELECT id, CAST(nullif(id %% 3, 0) AS int) part, date_add(DATE'2027-01-01', CAST(id %% 2 AS int)) day,
          timestampadd(SECOND, id, TIMESTAMP'2027-01-01') ts, CAST(id / 100 AS decimal(9, 2)) price, concat('n', id) note,
          CAST(CAST(id AS string) AS binary) bytes, IF(id %% 50 = 0, DOUBLE('nan'), id / 7) ratio, FLOAT(id / 10) single,
          named_struct('x', id) nest
        FROM range(3000)"""
            .formatted(partitioning, format, files, mode));
    both("ALTER TABLE TWIN CREATE TAG filled");
  }

  private List<String> both(String statement) {
    List<String> own = run("lake", statement);
    List<String> planned = run("planned", statement);
    assertThat(planned.size()).as(statement).isEqualTo(own.size());
    assertThat(planned).as(statement).isEqualTo(own);
    return own;
  }

  private List<String> run(String catalog, String statement) {
    return spark
        .sql(statement.replace("TWIN", twin(catalog)).replace("CATALOG", catalog))
        .collectAsList()
        .stream()
        .map(row -> row.json())
        .map(json -> json.replaceFirst("^\\{\"[^\"]*\":(\\d+)}$", "$1"))
        .sorted()
        .toList();
  }

  private String twin(String catalog) {
    return catalog + ".merges." + table + catalog;
  }
}

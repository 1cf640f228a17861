package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.testing.TcpProxy.Direction;
import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Iceberg's own catalog client. Only the table's files are in memory, shared by both clients. */
@Tag("multi-node")
class IcebergIT extends ThreeNodes {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
  private static final TableIdentifier ORDERS = TableIdentifier.of("sales", "orders");

  @Test
  void anAppendThroughOneNodeIsReadAtOnceThroughAnotherAndThenFromItsCache() throws IOException {
    try (var writer = catalog(A);
        var reader = catalog(B)) {
      var queries = B.countDataQueries();
      assertThat(reader.tableExists(ORDERS)).isFalse();
      writer.createNamespace(ORDERS.namespace());
      Table table = writer.createTable(ORDERS, SCHEMA);
      assertThat(reader.loadTable(ORDERS).currentSnapshot()).isNull();
      for (int appends = 1; appends <= 3; appends++) {
        append(table, "orders-" + appends);
        assertThat(records(reader)).isEqualTo(100 * appends);
      }
      assertThat(queries).as("queries seen since the first read").hasPositiveValue();

      warm(B);
      queries.set(0);
      long bytesBefore = B.databaseLink().bytes(Direction.TO_SERVER);
      for (int i = 0; i < 50; i++) {
        assertThat(records(reader)).isEqualTo(300);
      }
      eventually()
          .alias("a heartbeat")
          .until(() -> B.databaseLink().bytes(Direction.TO_SERVER) > bytesBefore);
      assertThat(queries).hasValue(0);
      assertThat(reader.listNamespaces()).containsExactly(Namespace.of("sales"));
      assertThat(reader.listTables(ORDERS.namespace())).containsExactly(ORDERS);
    }
  }

  @Test
  void aMissingNamespaceIsReportedAsSuch() throws IOException {
    try (var catalog = catalog(A)) {
      assertThatThrownBy(() -> catalog.createTable(ORDERS, SCHEMA))
          .isInstanceOf(NoSuchNamespaceException.class)
          .hasMessageContaining("sales");
    }
    assertThat(B.api().head(branch)).isEqualTo(EMPTY);
  }

  private NessieCatalog catalog(ProxiedNode node) {
    var catalog = new NessieCatalog();
    catalog.initialize(
        "refcache",
        Map.of(
            "uri",
            node.process().apiUrl(),
            "ref",
            branch,
            "warehouse",
            "memory://" + branch,
            "io-impl",
            InMemoryFileIO.class.getName()));
    return catalog;
  }

  private static void append(Table table, String file) {
    table
        .newAppend()
        .appendFile(
            DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("memory://data/" + file + ".parquet")
                .withFileSizeInBytes(1_000)
                .withRecordCount(100)
                .build())
        .commit();
  }

  private static int records(NessieCatalog catalog) {
    return Integer.parseInt(
        catalog.loadTable(ORDERS).currentSnapshot().summary().get("total-records"));
  }
}

package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
import io.refcache.store.postgres.connection.Database;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestPools;
import org.junit.jupiter.api.Test;

/** Counts the rows that PostgreSQL reads, by its own statistics. */
class ListingCostTest {
  /** Enough for the driver to prepare the statement, and the server to try a generic plan. */
  private static final int LISTINGS = 12;

  @Test
  void listingSevenBranchesReadsNoneOfThirtyEightThousandTags() {
    var server = TestDatabase.create();
    TestPools.migrate(server, server.url());
    server.execute(
        """
        insert into refs (name, type, tip)
        select 'ref-' || number, case when number % 5500 = 0 then 'BRANCH' else 'TAG' end, '\\x00'
        from generate_series(0, 38006) as number
        """);
    try (var database = TestPools.connect(server, 1)) {
      assertThat(rowsPerListing(database)).as("without statistics").isBetween(7L, 20L);
      server.execute("analyze refs");
      assertThat(rowsPerListing(database)).as("with statistics").isBetween(7L, 20L);
    }
  }

  private static long rowsPerListing(Database database) {
    var reader = new PostgresRefReader(database);
    long before = rowsRead(database);
    for (int i = 0; i < LISTINGS; i++) {
      assertThat(reader.list(new RefQuery(RefType.BRANCH, "", "", null, 1000)).refs()).hasSize(7);
    }
    return (rowsRead(database) - before) / LISTINGS;
  }

  private static long rowsRead(Database database) {
    database.execute(OTHER, "select pg_stat_force_next_flush()");
    String sql =
        """
        select seq_tup_read + (select sum(idx_tup_read) from pg_stat_user_indexes where relid = t.relid)
        from pg_stat_user_tables as t where relname = 'refs'
        """;
    return database.query(OTHER, sql, row -> row.getLong(1)).get(0);
  }
}

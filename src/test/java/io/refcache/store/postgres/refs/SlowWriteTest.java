package io.refcache.store.postgres.refs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refcache.cluster.node.TestNode;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefQuery;
import io.refcache.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What goes on while writes wait inside the database. */
class SlowWriteTest {
  private static final int CONNECTIONS = 4;

  // The kinds of lock that a session waits for, as PostgreSQL calls them.
  private static final String FOR_A_ROW = "transactionid";
  private static final String FOR_THE_WRITES = "advisory";

  private final TestDatabase database = TestDatabase.create();
  private final TestNode node =
      new TestNode(database, "quarkus.datasource.jdbc.max-size", Integer.toString(CONNECTIONS))
          .awaitCaching();

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void aPagedListingHoldsUpNoOtherWriteAndGivesUpInTime() throws SQLException {
    var firstPage = new RefQuery(null, "", "", null, 1);
    node.advance("slow");
    try (Connection blocker = lockSlowRefs()) {
      var slow = inBackground(() -> node.advance("slow"));
      awaitWaiting(FOR_A_ROW, 1);
      var listing = inBackground(() -> node.refs().list(firstPage));
      awaitWaiting(FOR_THE_WRITES, 1);

      node.advance("other");

      assertThat(slow).isNotDone();
      assertThatThrownBy(listing::join).hasCauseInstanceOf(OverloadedException.class);
      var second = inBackground(() -> node.refs().list(firstPage));
      awaitWaiting(FOR_THE_WRITES, 1);
      blocker.rollback();
      assertThat(second.join().snapshot()).isGreaterThanOrEqualTo(slow.join().version());
    }
  }

  @Test
  void aReadFindsAConnection() throws SQLException {
    List<String> names = IntStream.range(0, 2 * CONNECTIONS).mapToObj(i -> "slow" + i).toList();
    names.forEach(node::advance);
    try (Connection blocker = lockSlowRefs()) {
      var writes = names.stream().map(name -> inBackground(() -> node.advance(name))).toList();
      await().until(() -> node.metric("refcache.holds.active") == names.size());
      awaitWaiting(FOR_A_ROW, CONNECTIONS - 1);

      assertThat(node.refs().find("absent")).isEmpty();

      blocker.rollback();
      writes.forEach(CompletableFuture::join);
    }
  }

  private Connection lockSlowRefs() throws SQLException {
    Connection blocker = database.connect();
    blocker.setAutoCommit(false);
    try (var statement = blocker.createStatement()) {
      statement.execute("select from refs where name like 'slow%' for update");
    }
    return blocker;
  }

  private void awaitWaiting(String lock, int sessions) {
    String sql =
        "select 1 from pg_stat_activity where datname = current_database() and wait_event = '%s'"
            .formatted(lock);
    await().pollInterval(Duration.ofMillis(10)).until(() -> database.query(sql).size() >= sessions);
  }

  private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
  }
}

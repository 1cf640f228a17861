package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.JsonClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Reply;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DatabaseFaultsIT extends ThreeNodes {
  private static final String STALE = "Refcache-Stale";

  @Test
  void whileTheDatabaseIsDownNodesAnswerWhatTheyCanAndAfterwardsRecover() {
    String tip = commit(A, "table");
    A.api().content("@" + tip, "table").ok();
    assertThat(B.api().content(branch, "table").ok().header(STALE)).isEmpty();
    String neverRead = branch + "-never-read";
    A.api().createBranch(neverRead, tip).ok();

    SERVER.crash();

    assertUnavailable(B.api().commitTable(branch, tip, "refused"));
    eventually().until(() -> A.metric("refcache_caching") + B.metric("refcache_caching") == 0);
    assertUnavailable(A.api().commitTable(branch, tip, "refused"));
    assertUnavailable(A.api().ref(branch));
    assertUnavailable(B.api().ref(neverRead));
    A.api().content("@" + tip, "table").ok();
    assertThat(B.api().ref(branch).hash()).isEqualTo(tip);
    assertThat(B.api().ref(branch).header(STALE)).hasValue("true");
    assertThat(B.api().content(branch, "table").ok().header(STALE)).hasValue("true");
    for (ProxiedNode node : NODES) {
      node.process().management().get("/q/health/live").ok();
      node.process().management().get("/q/health/ready").ok();
      assertThat(node.metric("refcache_database_up")).isZero();
    }

    SERVER.start();

    NODES.forEach(node -> node.process().awaitCaching());
    assertThat(B.api().head(neverRead)).isEqualTo(tip);
    commit(C, "later");
    assertThat(B.api().ref(branch).ok().header(STALE)).isEmpty();
    assertThat(B.api().messages(branch)).containsExactly("later", "table");
  }

  @Test
  @Tag("multi-node")
  void writesRecoverWhenPooledConnectionsHaveBecomeReadOnly() throws SQLException {
    NODES.forEach(node -> commit(node, "before" + NODES.indexOf(node)));
    String database = "alter database " + DATABASE.name();
    try (Connection old = DATABASE.connect()) {
      // Open sessions follow the server's setting, and new ones the database's.
      DATABASE.execute(database + " set default_transaction_read_only = off");
      configureServer("set default_transaction_read_only = on");
      eventually().until(() -> isReadOnly(old));

      for (ProxiedNode node : NODES) {
        String table = "after" + NODES.indexOf(node);
        eventually()
            .until(
                () -> {
                  node.process().management().get("/q/health/live").ok();
                  int status = node.api().commitTable(branch, EMPTY, table).status();
                  assertThat(status).isIn(200, 503);
                  return status == 200;
                });
      }
    } finally {
      configureServer("reset default_transaction_read_only");
      DATABASE.execute(database + " reset default_transaction_read_only");
    }
    assertThat(A.api().messages(branch)).hasSize(6);
  }

  @Test
  @Tag("multi-node")
  void aCommitWhoseReplyIsLostSucceedsOnce() {
    var cut = B.databaseLink().cutAfterRequest(request -> request.contains("change_refs"));

    String tip = commit(B, "table");

    assertThat(cut).isCompleted();
    assertThat(A.api().head(branch)).isEqualTo(tip);
    assertThat(A.api().messages(branch)).containsExactly("table");
  }

  @Test
  @Tag("multi-node")
  void aCommitWhoseReplyIsLostSucceedsOnceThoughAnotherLandsOnTopBeforeItIsSettled() {
    var overtaken = new AtomicBoolean();
    B.databaseLink()
        .observeRequests(
            request -> {
              if (request.contains("settle_change") && !overtaken.getAndSet(true)) {
                commit(A, "on-top");
              }
            });
    var unused = B.databaseLink().cutAfterRequest(request -> request.contains("change_refs"));

    String tip = commit(B, "table");

    assertThat(A.api().messages("@" + tip)).containsExactly("table");
    assertThat(B.api().messages(branch)).containsExactly("on-top", "table");
  }

  @Test
  void aCommitThatCannotBeSettledIsNoConflictAndItsRetryGetsItsResult() {
    var cut = C.databaseLink().cutAfterRequest(request -> request.contains("undecided"));
    C.databaseLink()
        .observeRequests(
            request -> {
              if (cut.isDone()) {
                C.databaseLink().reset();
              }
            });

    assertUnavailable(commitWithKey(C));

    assertThat(A.api().messages(branch)).containsExactly("undecided");
    assertThat(commitWithKey(A).hash()).isEqualTo(B.api().head(branch));
    assertThat(B.api().messages(branch)).containsExactly("undecided");
  }

  private Reply commitWithKey(ProxiedNode node) {
    return node.api().withHeader("Idempotency-Key", "once").commitTable(branch, EMPTY, "undecided");
  }

  private static void configureServer(String change) {
    DATABASE.execute("alter system " + change);
    DATABASE.execute("select pg_reload_conf()");
  }

  private static boolean isReadOnly(Connection connection) throws SQLException {
    try (var statement = connection.createStatement();
        var rows = statement.executeQuery("show transaction_read_only")) {
      return rows.next() && rows.getString(1).equals("on");
    }
  }

  private static void assertUnavailable(Reply reply) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(503);
    assertThat(reply.text("/errorCode")).isEqualTo("SERVICE_UNAVAILABLE");
    assertThat(reply.header("Retry-After")).isPresent();
  }
}

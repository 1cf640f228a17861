package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Suppliers;
import io.refcache.testing.Reply;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DatabaseFaultsIT extends ThreeNodes {
  private static final String STALE = "Refcache-Stale";

  /** A table's name, by which a proxy knows the statement that stores its commit. */
  private static final String UNANSWERED = "unanswered";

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
      eventually().until(() -> node.metric("refcache_database_up") == 0);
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
    var cut = B.databaseLink().cutAfterRequest(request -> request.contains(UNANSWERED));

    String tip = commit(B, UNANSWERED);

    assertThat(cut).succeedsWithin(Duration.ofSeconds(30));
    assertThat(A.api().head(branch)).isEqualTo(tip);
    assertThat(A.api().messages(branch)).containsExactly(UNANSWERED);
  }

  @Test
  @Tag("multi-node")
  void aCommitWhoseReplyIsLostSucceedsOnceThoughAnotherLandsOnTopBeforeItIsSettled() {
    String tipOfBranch = "select encode(tip, 'hex') from refs where name = '" + branch + "'";
    var lastCut = new AtomicReference<CompletableFuture<Void>>();
    Supplier<String> onTop = Suppliers.memoize(() -> commit(A, "on-top"));
    B.databaseLink()
        .observeRequests(
            request -> {
              if (!request.contains(branch)) {
                return;
              }
              if (!DATABASE.query(tipOfBranch).contains(EMPTY)) {
                // The commit has landed, and B asks what became of it.
                var unused = onTop.get();
              } else if (request.contains(UNANSWERED)) {
                // Of each attempt, since one can be refused, as for an outdated list of members.
                lastCut.set(B.databaseLink().cutAfterRequest(same -> same.contains(UNANSWERED)));
              }
            });

    String tip = commit(B, UNANSWERED);

    assertThat(lastCut.get()).isCompleted();
    assertThat(A.api().messages("@" + tip)).containsExactly(UNANSWERED);
    assertThat(B.api().messages(branch)).containsExactly("on-top", UNANSWERED);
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

  @Test
  void whileTheSynchronousStandbyIsAwayReadsGoOnAndNoConnectionIsLeftBehind() {
    String tip = commit(A, "before");
    try {
      configureServer("set synchronous_standby_names = 'away'");
      eventually()
          .until(() -> NODES.stream().allMatch(node -> node.metric("refcache_database_up") == 0));
      List<String> waiting =
          DATABASE.query("select pid from pg_stat_activity where wait_event = 'SyncRep'");
      String left =
          "select 1 from pg_stat_activity where pid = any ('{%s}')"
              .formatted(String.join(",", waiting));

      eventually().until(() -> DATABASE.query(left).isEmpty());

      for (ProxiedNode node : NODES) {
        assertThat(node.api().head(branch)).isEqualTo(tip);
        assertThat(node.api().ref(branch).header(STALE)).isEmpty();
      }
      assertUnavailable(A.api().commitTable(branch, tip, "refused"));
      assertThat(A.process().management().get("/q/health/ready").body())
          .contains("synchronous standby");
    } finally {
      configureServer("reset synchronous_standby_names");
    }
    NODES.forEach(node -> node.process().awaitCaching());
    commit(A, "after");
    assertThat(B.api().messages(branch)).containsExactly("after", "before");
  }

  @Test
  void anotherServerEmptiesTheCachesThoughNoCounterWentBack() {
    String tip = commit(A, "lost");
    B.api().content("@" + tip, "lost").ok();
    resetBranchByHand();
    DATABASE.execute("delete from objs where id = decode('%s', 'hex')".formatted(tip));

    SERVER.restart();

    eventually().until(() -> B.api().content("@" + tip, "lost").status() == 404);
    assertThat(B.api().head(branch)).isEqualTo(EMPTY);
  }

  @Test
  void aDatabaseThatAnswersHeartbeatsButNoRequestsIsNotReportedAsUp() {
    DATABASE.execute("alter table objs rename to elsewhere");
    try {
      eventually()
          .until(
              () ->
                  A.api().commitTable(branch, EMPTY, "table").status() == 503
                      && A.metric("refcache_database_up") == 0);
    } finally {
      DATABASE.execute("alter table elsewhere rename to objs");
    }
    eventually().until(() -> A.metric("refcache_database_up") == 1);
  }

  @Test
  void aFullDiskIsNamed() {
    DATABASE.execute(
        """
        create function no_room() returns trigger language plpgsql as
          $$ begin raise exception 'could not extend file' using errcode = 'disk_full'; end $$;
        create trigger no_room before insert on objs execute function no_room()
        """);
    try {
      Reply refusal = A.api().commitTable(branch, EMPTY, "table");

      assertUnavailable(refusal);
      assertThat(refusal.text("/message"))
          .isEqualTo("The database's disk is full. Nothing was changed.");
      assertThat(A.metric("refcache_database_up")).isZero();
      eventually()
          .untilAsserted(
              () -> {
                assertUnavailable(A.api().commitTable(branch, EMPTY, "table"));
                Reply status = A.process().management().get("/status/cluster.json").ok();
                assertThat(status.text("/databaseUp")).isEqualTo("false");
                assertThat(status.body()).contains("The database's disk is full.");
              });
    } finally {
      DATABASE.execute("drop function no_room cascade");
    }
    commit(A, "table");
    assertThat(A.metric("refcache_database_up")).isOne();
  }

  @Test
  void aKeyedCreateThatArrivesAfterItsRetryAndADeletionIsNotAppliedAgain() {
    String name = branch + "-keyed";
    var delayed = new AtomicBoolean();
    B.databaseLink()
        .observeRequests(
            request -> {
              // Only the statement that creates it has both its name and its type.
              if (request.contains(name)
                  && request.contains("BRANCH")
                  && !delayed.getAndSet(true)) {
                A.api().withHeader("Idempotency-Key", "once").createBranch(name, EMPTY).ok();
                A.api().delete(name, EMPTY).ok();
              }
            });

    B.api().withHeader("Idempotency-Key", "once").createBranch(name, EMPTY).ok();

    assertThat(delayed).isTrue();
    assertThat(A.api().ref(name).status()).isEqualTo(404);
  }

  @Test
  void aQueryThatIsStuckDoesNotBlockLaterReadsOfItsName() {
    String name = branch + "-absent";
    var stuck = new CompletableFuture<Void>();
    var resume = new CompletableFuture<Void>();
    B.databaseLink()
        .observeRequests(
            request -> {
              if (request.contains(name) && stuck.complete(null)) {
                resume.join();
              }
            });
    try (var clients = new Clients()) {
      var first = clients.start(1, number -> B.api().ref(name)).get(0);
      stuck.join();

      assertThat(B.api().ref(name).status()).isEqualTo(404);

      assertThat(first).isNotDone();
      resume.complete(null);
      assertThat(first.join().status()).isEqualTo(404);
    } finally {
      resume.complete(null);
    }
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

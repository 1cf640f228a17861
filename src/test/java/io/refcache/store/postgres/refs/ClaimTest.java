package io.refcache.store.postgres.refs;

import static io.refcache.cluster.node.TestNode.change;
import static io.refcache.cluster.node.TestNode.newTip;
import static io.refcache.model.cluster.MemberRole.CACHING;
import static io.refcache.model.cluster.MemberRole.TOOL;
import static io.refcache.model.cluster.WriteOutcome.Refused.FENCED;
import static io.refcache.model.cluster.WriteOutcome.Refused.UNACKNOWLEDGED;
import static io.refcache.model.cluster.WriteOutcome.Refused.WRITER_GONE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.model.Change;
import io.refcache.model.RefType;
import io.refcache.model.RefUpdate;
import io.refcache.model.UnavailableException;
import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import io.refcache.model.cluster.Renewal;
import io.refcache.model.cluster.WriteClaim;
import io.refcache.model.cluster.WriteOutcome;
import io.refcache.store.postgres.PostgresObjectStore;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.connection.Schema;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestPools;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the database itself enforces of the protocol. */
class ClaimTest {
  private static final Duration TERM = Duration.ofSeconds(2);
  private static final Executor OWN_THREAD = task -> new Thread(task).start();

  private final TestDatabase server = TestDatabase.create();
  private final Change create = change(RefUpdate.create("new", RefType.BRANCH, newTip()));

  private Database database;
  private MemberStore members;
  private RefWriter writer;
  private UUID own;

  @BeforeEach
  void open() {
    database = connect();
    new RepositoryRow(database).initialize("main");
    members = new MemberStore(database);
    writer = new RefWriter(database);
    own = join(TOOL);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void everyCachingMemberMustHaveAcknowledgedRevokedOrNot() {
    UUID peer = join(CACHING);
    members.revoke(peer);

    assertThat(writer.write(create, claim())).isEqualTo(UNACKNOWLEDGED);
    assertThat(writer.write(create, claim(peer))).isInstanceOf(WriteOutcome.Decided.class);
  }

  @Test
  void aWriteThatWaitedForAJoinSeesIt() throws Exception {
    try (var blocker = server.connect();
        var statement = blocker.createStatement()) {
      // Stops the join before it adds its row.
      blocker.setAutoCommit(false);
      statement.execute("lock table members in share mode");
      var joining = CompletableFuture.supplyAsync(() -> join(CACHING), OWN_THREAD);
      awaitWaitingFor("relation");
      var write = CompletableFuture.supplyAsync(() -> writer.write(create, claim()), OWN_THREAD);
      awaitWaitingFor("advisory");
      blocker.commit();

      assertThat(write.get()).isEqualTo(UNACKNOWLEDGED);
      joining.join();
    }
  }

  @Test
  void aRemovedWriterCannotWrite() {
    members.remove(own, 0);

    assertThat(writer.write(create, claim())).isEqualTo(WRITER_GONE);
  }

  @Test
  void aSettledWriteCannotLandLater() {
    assertThat(writer.settle(create, claim(), 1)).isEmpty();

    assertThat(writer.write(create, claim())).isEqualTo(FENCED);
  }

  @Test
  void settlingFindsAWriteThatLanded() {
    var landed = (WriteOutcome.Decided) writer.write(create, claim());

    assertThat(writer.settle(create, claim(), 1)).contains(landed.result());
  }

  @Test
  void aRenewedRowIsNotRemovedAndARevokedOneIsNotRenewed() {
    members.renew(new Renewal(own, 0, 1, 0, null, Set.of(), ""));
    assertThat(members.remove(own, 0).find(own)).isPresent();

    members.revoke(own);
    assertThat(members.renew(new Renewal(own, 1, 2, 0, null, Set.of(), "")).find(own))
        .map(Member::counter)
        .contains(1L);
  }

  @Test
  void aLateJoinDoesNotReplaceItsSuccessor() {
    UUID node = UUID.randomUUID();
    var first = new Joining(UUID.randomUUID(), node, 1, CACHING, null, TERM);
    var second = new Joining(UUID.randomUUID(), node, 2, CACHING, null, TERM);
    members.join(second);

    assertThat(members.join(first).members())
        .extracting(Member::id)
        .containsExactlyInAnyOrder(own, second.id());
  }

  @Test
  void aReadOnlyServerIsAnErrorNotAnAbsence() {
    server.execute("alter database " + server.name() + " set default_transaction_read_only = on");
    database.close(); // Its connections predate the setting.
    database =
        new Database(
            TestPools.open(server, server.url(), 2, false),
            new Schema("public"),
            Duration.ofSeconds(30),
            new SimpleMeterRegistry());

    assertThatThrownBy(() -> new PostgresRefReader(database).find("absent"))
        .isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> new PostgresObjectStore(database).findAll(List.of(newTip())))
        .isInstanceOf(UnavailableException.class);
  }

  private void awaitWaitingFor(String lock) {
    String sql =
        "select 1 from pg_stat_activity where datname = current_database() and wait_event = '%s'"
            .formatted(lock);
    await().pollInterval(Duration.ofMillis(10)).until(() -> !server.query(sql).isEmpty());
  }

  private Database connect() {
    return TestPools.connect(server, 2);
  }

  private UUID join(MemberRole role) {
    UUID id = UUID.randomUUID();
    members.join(new Joining(id, UUID.randomUUID(), 1, role, null, TERM));
    return id;
  }

  private WriteClaim claim(UUID... acknowledged) {
    return new WriteClaim(own, 0, 0, Set.of(acknowledged));
  }
}

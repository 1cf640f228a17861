package io.refcache.store.postgres.refs;

import static io.refcache.model.cluster.MemberRole.CACHING;
import static io.refcache.model.cluster.MemberRole.SERVING;
import static io.refcache.model.cluster.MemberRole.TOOL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.cluster.ClusterStatus.LostNode;
import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.MemberRole;
import io.refcache.model.cluster.Renewal;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.connection.Database;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestPools;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Which nodes the database takes for lost, and until when. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class LostNodesTest {
  private static final Duration TERM = Duration.ofSeconds(2);

  private final TestDatabase server = TestDatabase.create();
  private Database database;
  private MemberStore members;
  private NodeStatusStore store;

  @BeforeAll
  void open() {
    database = TestPools.connect(server, 1);
    new RepositoryRow(database).initialize("main");
    members = new MemberStore(database);
    store = new NodeStatusStore(database);
  }

  @BeforeEach
  void empty() {
    server.execute("truncate members, node_heartbeats");
  }

  @AfterAll
  void close() {
    database.close();
  }

  @Test
  void aRemovedNodeIsLostUntilItJoinsAgain() {
    Joining node = start(SERVING, "a:9000");
    members.remove(node.id(), 0);
    assertThat(lost()).containsExactly("a:9000");

    rejoin(node);
    assertThat(lost()).isEmpty();
  }

  @Test
  void aCleanStopACommandARejoinAndALateRemovalAreNoLoss() {
    members.leave(start(CACHING, "stopped:9000").node());
    members.remove(start(TOOL, "command:9000").id(), 0);
    members.remove(renew(start(CACHING, "renewed:9000"), "renewed:9000").id(), 0);
    Joining rejoined = start(CACHING, "rejoined:9000");
    rejoin(rejoined);
    members.remove(rejoined.id(), 0);

    assertThat(lost()).isEmpty();
  }

  @Test
  void aRestartAtTheSameAddressIsAReturnThatOutlastsTheNewProcess() {
    Joining old = start(CACHING, "a:9000");
    Joining restarted = start(CACHING, null);
    members.remove(old.id(), 0);
    assertThat(lost()).containsExactly("a:9000");

    renew(restarted, "a:9000");
    members.leave(restarted.node());
    assertThat(lost()).isEmpty();
  }

  @Test
  void noOtherProcessStandsForALostNode() {
    Joining onAnotherHost = start(CACHING, "127.0.0.1:9000");
    members.remove(start(CACHING, "127.0.0.1:9000").id(), 0);

    renew(onAnotherHost, "127.0.0.1:9000");
    start(TOOL, "127.0.0.1:9000");
    start(CACHING, "elsewhere:9000");

    assertThat(lost()).containsExactly("127.0.0.1:9000");
  }

  @Test
  void aLossIsShownForTenMinutesFromWhenItWasNoticed() {
    Joining node = start(CACHING, "a:9000");
    server.execute("update node_heartbeats set last_seen = now() - interval '1 day'");
    members.remove(node.id(), 0);

    server.execute("update node_heartbeats set lost_at = now() - interval '5 minutes'");
    store.trim();
    assertThat(store.lostNodes())
        .map(lost -> Duration.ofMillis(lost.silentMillis()).toDays())
        .containsExactly(1L);

    server.execute("update node_heartbeats set lost_at = now() - interval '10 minutes'");
    assertThat(lost()).isEmpty();

    server.execute("update node_heartbeats set lost_at = now() - interval '1 day'");
    store.trim();
    assertThat(server.query("select node from node_heartbeats")).isEmpty();
  }

  @Test
  void theFirstReasonStandsForOneLoss() {
    Joining node = start(CACHING, "a:9000");
    assertThat(store.explain(node.node(), "not lost")).isFalse();
    members.remove(node.id(), 0);

    assertThat(store.explain(node.node(), "first")).isTrue();
    assertThat(store.explain(node.node(), "second")).isFalse();
    assertThat(store.lostNodes()).map(LostNode::reason).containsExactly("first");

    members.remove(rejoin(node).id(), 0);
    assertThat(store.lostNodes())
        .map(LostNode::reason)
        .containsExactly(NodeStatusStore.UNEXPLAINED);
  }

  private Joining start(MemberRole role, String address) {
    var joining = new Joining(UUID.randomUUID(), UUID.randomUUID(), 1, role, address, TERM);
    members.join(joining);
    return joining;
  }

  private Joining rejoin(Joining old) {
    var joining = new Joining(UUID.randomUUID(), old.node(), 2, old.role(), old.address(), TERM);
    members.join(joining);
    return joining;
  }

  private Joining renew(Joining member, String address) {
    members.renew(new Renewal(member.id(), 0, 1, 0, address, Set.of(), ""));
    return member;
  }

  private List<String> lost() {
    return store.lostNodes().stream().map(LostNode::address).toList();
  }
}

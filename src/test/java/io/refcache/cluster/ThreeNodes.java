package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static java.util.stream.Collectors.joining;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;

/**
 * Three nodes on a durable database. Starting them is dear, so all subclasses share them; each test
 * begins with every node caching and with a branch of its own.
 *
 * <ul>
 *   <li>A audits its cache every second.
 *   <li>B answers from its last known tips when the database is down, and sends the text of every
 *       statement.
 *   <li>C keeps refs for two seconds.
 * </ul>
 */
abstract class ThreeNodes {
  static final String TOKEN = "the-token-of-the-cluster";

  static final TestServer SERVER = TestServer.startPrivate();
  static final TestDatabase DATABASE = SERVER.createDatabase();
  static final ProxiedNode A = ProxiedNode.on(DATABASE);
  static final ProxiedNode B = ProxiedNode.on(DATABASE);
  static final ProxiedNode C = ProxiedNode.on(DATABASE);
  static final List<ProxiedNode> NODES = List.of(A, B, C);

  private static final AtomicInteger BRANCHES = new AtomicInteger();

  static {
    String peers = NODES.stream().map(node -> node.peerLink().address()).collect(joining(","));
    for (ProxiedNode node : NODES) {
      node.process()
          .set(NodeProcess.SERVICE_NAMES, peers)
          .set(NodeProcess.VALID_TOKENS, TOKEN)
          .set("refcache.audit.interval", "PT1H");
    }
    A.process().set("refcache.audit.interval", "PT1S");
    B.process()
        .set("refcache.refs.stale-if-error", "PT10M")
        .set(
            "quarkus.datasource.jdbc.url",
            DATABASE.through(B.databaseLink().port()).url() + "?prepareThreshold=0");
    C.process().set("nessie.version.store.persist.reference-cache-ttl", "PT2S");
  }

  final String branch = "branch-" + BRANCHES.incrementAndGet();

  @BeforeEach
  final void startFromAHealthyCluster() {
    SERVER.start();
    NODES.forEach(ProxiedNode::mendLinks);
    NodeProcess.startAll(
        NODES.stream()
            .map(ProxiedNode::process)
            .filter(process -> !process.isAlive())
            .toArray(NodeProcess[]::new));
    NODES.forEach(node -> node.process().awaitCaching());
    A.api().createBranch(branch, EMPTY).ok();
  }

  /** Commits a new table through {@code node} and returns the new tip. */
  final String commit(ProxiedNode node, String table) {
    return node.api().commitTable(branch, EMPTY, table).hash();
  }

  /** Reads the branch until {@code node} answers from its cache. */
  final void warm(ProxiedNode node) {
    eventually()
        .until(
            () -> {
              double before = refHits(node);
              node.api().head(branch);
              return refHits(node) > before;
            });
  }

  /** Empties the branch behind the service's back. */
  final void resetBranchByHand() {
    DATABASE.execute(
        "update refs set tip = decode('%s', 'hex') where name = '%s'".formatted(EMPTY, branch));
  }

  static double refHits(ProxiedNode node) {
    return node.metric("refcache_cache_hits_total", "cache=refs");
  }
}

package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A branch that looks idle is deleted only if all reads were counted. */
class PruneIT {
  private final TestDatabase database = TestDatabase.create();

  @Test
  void anOrderlyRestartLetsItDeleteAndAKillDoesNot() {
    try (var node = node().start()) {
      oldBranch(node, "first");
      node.restart();
      assertThat(prune(node, "--yes").succeeded().out()).contains("Deleted 1 of 1");

      oldBranch(node, "second");
      node.kill();
      node.start();
      await().untilAsserted(() -> assertThat(prune(node).succeeded().err()).contains("killed"));
      assertThat(prune(node, "--yes").failedWith("killed", "--ignore-gap").status()).isEqualTo(3);
      assertThat(database.query("select name from refs")).contains("second");
      Run listed = Run.of(database.settings(), "refs", "idle", "--json").succeeded();
      assertThat(listed.json().at("/gap/cause").asText()).contains("killed");
      assertThat(prune(node, "--yes", "--ignore-gap").succeeded().out()).contains("Deleted 1 of 1");
    }
  }

  @Test
  void aNodeThatCountsNothingOrCannotWriteItsLastCountsStopsIt() throws SQLException {
    try (var node = node().start();
        var other = node().set("refcache.usage.enabled", false).start()) {
      oldBranch(node, "used");
      other.api().ref("used").ok();
      other.stop();
      prune(node, "--yes").failedWith("refcache.usage.enabled=false");

      database.execute("delete from usage_gaps");
      other.set("refcache.usage.enabled", true).start();
      try (var locking = database.connect();
          var statement = locking.createStatement()) {
        statement.execute("begin; lock table usage_counts");
        other.api().ref("used").ok();
        other.stop();
      }
      assertThat(other.log()).contains("usage counts are lost");
      database.execute("delete from usage_gaps where cause = 'WAITING'");
      await()
          .untilAsserted(
              () -> assertThat(prune(node).succeeded().err()).contains("stopped before"));
      prune(node, "--yes").failedWith("stopped before it had written");
    }
  }

  private NodeProcess node() {
    return new NodeProcess(database).set("refcache.lease.term", "2s");
  }

  private void oldBranch(NodeProcess node, String name) {
    node.api().createBranch(name, TestClient.EMPTY).ok();
    database.execute(
        """
        update refs set created_at = now() - interval '40 days';
        update ref_log set changed_at = now() - interval '40 days'
        """);
  }

  private static Run prune(NodeProcess node, String... more) {
    Stream<String> words = Stream.of("prune", "--idle", "30d", "--url", node.url());
    return Run.of(Map.of(), Stream.concat(words, Stream.of(more)).toArray());
  }
}

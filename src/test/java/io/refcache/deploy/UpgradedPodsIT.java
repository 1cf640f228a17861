package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** From the latest release's chart and image to this build's and back, with Helm alone. */
@Tag("cluster")
@Tag("long")
class UpgradedPodsIT {
  private static final String VALUES = "authentication: {enabled: false}\nimage: {repository: %s}";

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void noRequestFailsOrIsStaleAndEachJobRuns() throws IOException {
    try (var cluster = new Cluster()) {
      String values = VALUES.formatted(Cluster.repository());
      cluster.startBackends();
      cluster.upgrade(Cluster.loadLatestRelease(), Cluster.BACKENDS, values).succeeds();
      String released = cluster.awaitNodes(3).get(0).image();

      try (var load = new Load(cluster, "http://cat-refcache:19120", "")) {
        cluster.upgrade(Cluster.chart("refcache"), Cluster.BACKENDS, values).succeeds();
        assertThat(cluster.awaitNodes(3))
            .allMatch(
                node ->
                    node.image().endsWith(":" + Cluster.VERSION) && !node.image().equals(released));
        load.assertNoFailure();

        cluster.helm("rollback", "cat");
        assertThat(cluster.awaitNodes(3)).allMatch(node -> node.image().equals(released));
        load.assertNoFailure();

        cluster.claimBackups();
        cluster
            .upgrade(
                Cluster.chart("refcache"),
                Cluster.BACKENDS,
                values,
                """
            maintenance: {delete: true}
            backup: {enabled: true, claimName: backups}
            cleanup: {enabled: true}
            fileGc: {enabled: true}
            expireSnapshots: {enabled: true, olderThan: 1s, retainLast: 1}
            """)
            .succeeds();
        cluster.awaitNodes(3);
        assertThat(cluster.runJob("maintain")).contains("Looked at 1 table", "Deleted: 0 files");
        assertThat(cluster.runJob("cleanup")).contains("Deleted 0 objects");
        assertThat(cluster.runJob("gc")).containsPattern("Needed: [1-9]");
        assertThat(cluster.runJob("backup")).contains("Exported 1 ref");
        load.assertNoFailure();
      }
      // After the load, whose appends could conflict with it.
      assertThat(cluster.runJob("expire")).containsPattern("Expired [1-9]");
      assertThat(cluster.pod("client").exec(List.of("ls", "/tmp")).succeeds())
          .containsPattern("backup-.*[.]gz");
    }
  }
}

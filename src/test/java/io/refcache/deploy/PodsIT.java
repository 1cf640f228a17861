package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The release's chart and image on a kubelet: three pods, with sign-in and a warehouse. */
@Tag("cluster")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PodsIT {
  private static final String URL = "http://cat-refcache.data.svc:19120";
  private static final String SIGN_IN = "authentication: {enabled: true}";

  private Cluster cluster;
  private String key;

  @BeforeAll
  void install() {
    cluster = new Cluster();
    cluster.startBackends();
    cluster.upgrade(Cluster.chart("refcache"), Cluster.BACKENDS, SIGN_IN).succeeds();
    key = cluster.secret("cat-refcache-admin", "key");
    assertThat(cluster.awaitNodes(3))
        .allSatisfy(
            node ->
                assertThat(node.log())
                    .contains("started in")
                    .doesNotContain("Unrecognized", "ERROR"));
  }

  @AfterAll
  void uninstall() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void noReadIsStaleWhileAPodIsKilledAndNoneFailsInAnUpgrade() throws IOException {
    try (var load = new Load(cluster, URL, key)) {
      load.assertNoFailure();
      assertEachNodeAnswersFromItsCache();
      cluster.nodes().get(0).kill();
      load.awaitCommits();
      cluster.awaitNodes(3);
      load.awaitCommits();
    }

    List<String> old = cluster.nodes().stream().map(Pod::name).toList();
    try (var load = new Load(cluster, URL, key)) {
      cluster
          .upgrade(
              Cluster.chart("refcache"), Cluster.BACKENDS, SIGN_IN, "cache: {referenceTtl: 10m}")
          .succeeds();
      assertThat(cluster.awaitNodes(3))
          .noneMatch(node -> old.contains(node.name()))
          .allSatisfy(
              node -> assertThat(node.metrics()).contains("refcache_write_stalls_total 0.0"));
      load.assertNoFailure();
      assertEachNodeAnswersFromItsCache();
    }
  }

  @Test
  void theChartsOwnTestPassesOnlyIfSignInIsOn() {
    assertThat(cluster.helm("test", "cat", "--logs")).contains("401, expected 401");

    JsonNode script = cluster.pod("cat-refcache-test").json().at("/spec/containers/0/command/2");
    assertThat(
            cluster
                .pod("client")
                .exec(
                    List.of(
                        "env",
                        "URL=http://client:8000",
                        "EXPECTED=401",
                        "sh",
                        "-c",
                        script.asText()))
                .fails())
        .contains("200, expected 401");
  }

  @Test
  void theHeapFollowsTheMemoryLimit() {
    long heap = (long) cluster.nodes().get(0).metric("jvm_gc_max_data_size_bytes");
    assertThat(heap >> 20).as("of 1536 MiB").isBetween(900L, 1300L);
  }

  @Test
  void theImageDoesNotStartWithoutADatabase() {
    assertThat(
            cluster
                .start(
                    "kubectl",
                    "run",
                    "bare",
                    "--namespace=" + Pod.UNRESTRICTED,
                    "--attach",
                    "--restart=Never",
                    "--image=" + Cluster.repository() + ":" + Cluster.VERSION,
                    "--env=NESSIE_SERVER_AUTHENTICATION_ENABLED=false")
                .fails())
        .contains("quarkus.datasource.jdbc.url");
  }

  private void assertEachNodeAnswersFromItsCache() {
    cluster.eventually(
        () ->
            assertThat(cluster.nodes())
                .allMatch(node -> node.metric("refcache_read_hits_total") > 0));
  }
}

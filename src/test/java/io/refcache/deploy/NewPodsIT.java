package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.NodeProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A pod needs no more memory than the chart demands, and no DNS to find itself. */
@Tag("cluster")
@Tag("long")
class NewPodsIT {
  private static final String OPEN = "authentication: {enabled: false}";

  private final Cluster cluster = new Cluster();

  @AfterEach
  void uninstall() {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{}", "cache: {capacityMb: 190}"})
  void theSmallestPodShedsLoadAndIsNotKilled(String cache) {
    cluster.startBackends();
    cluster
        .upgrade(
            Cluster.chart("refcache"),
            Cluster.BACKENDS,
            OPEN,
            cache,
            "{replicaCount: 1, resources: {limits: {memory: 512Mi}}}")
        .succeeds();
    Pod node = cluster.awaitNodes(1).get(0);

    assertThat(overload(node, 16).path("200").asInt()).isPositive();
    assertThat(overload(node, 200).path("429").asInt()).isPositive();

    assertThat(node.now().restarts()).isZero();
    cluster.eventually(
        () -> cluster.curl("http://cat-refcache:19120/api/v2/trees/main").succeeds());
  }

  @Test
  void podsCacheThoughDnsListsNone() throws IOException {
    cluster.startBackends();
    cluster
        .upgrade(
            Cluster.chart("refcache"),
            Cluster.BACKENDS,
            OPEN,
            "advancedConfig: {%s: missing.data.svc}".formatted(NodeProcess.SERVICE_NAMES))
        .succeeds();
    Pod first = cluster.awaitNodes(3).get(0);

    try (var load = new Load(cluster, "http://cat-refcache.data.svc:19120", "")) {
      cluster.kubectl("delete", "pod", first.name());

      assertThat(cluster.awaitNodes(3))
          .allSatisfy(
              node -> assertThat(node.metrics()).contains("refcache_write_stalls_total 0.0"));
      load.assertNoFailure();
    }
  }

  private JsonNode overload(Pod node, int clients) {
    String script = Command.read(Path.of("src/test/cluster/overload.py"));
    String outcomes =
        cluster
            .pod("client")
            .exec(List.of("python3", "-c", script, node.address(), "" + clients, "60"))
            .succeeds();
    System.out.printf("%d clients: %s", clients, outcomes);
    return Release.parse(outcomes);
  }
}

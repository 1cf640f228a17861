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

/** A pod needs no more memory than the chart demands, and no DNS to find itself. */
@Tag("cluster")
@Tag("long")
class NewPodsIT {
  private static final String URL = "http://cat-refcache.data.svc:19120";
  private static final String OPEN = "authentication: {enabled: false}";

  /** The JVM's threads, and so its needs, grow with the machine. */
  private static final String MANY_CORES =
      "extraEnv: [{name: AWS_EC2_METADATA_DISABLED, value: 'true'}, {name: JAVA_TOOL_OPTIONS, value: '-XX:ActiveProcessorCount=64'}]";

  private final Cluster cluster = new Cluster();

  @AfterEach
  void uninstall() {
    cluster.close();
  }

  @Test
  void theSmallestPodShedsLoadAndIsNotKilled() throws IOException {
    cluster.startBackends();
    cluster
        .upgrade(
            Cluster.chart("refcache"),
            Cluster.BACKENDS,
            OPEN,
            MANY_CORES,
            "{replicaCount: 1, resources: {limits: {memory: 512Mi}}}")
        .succeeds();
    Pod node = cluster.awaitNodes(1).get(0);

    // PyIceberg has the node load its classes for Iceberg and S3, which lie beside the heap.
    try (var load = new Load(cluster, URL, "")) {
      load.assertNoFailure();
    }
    assertThat(overload(node, 16).path("200").asInt()).isPositive();
    assertThat(overload(node, 400).path("429").asInt()).isPositive();

    assertThat(node.now().restarts()).isZero();
    cluster.eventually(() -> cluster.curl(URL + "/api/v2/trees/main").succeeds());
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

    try (var load = new Load(cluster, URL, "")) {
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
            .exec(List.of("python3", "-c", script, node.address(), "" + clients, "40"))
            .succeeds();
    System.out.printf("%d clients: %s", clients, outcomes);
    return Release.parse(outcomes);
  }
}

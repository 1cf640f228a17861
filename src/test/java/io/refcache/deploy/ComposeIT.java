package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The image and the Compose file, as far as they can be run without a container engine. */
class ComposeIT {
  @Test
  void composeAsksForAPasswordAndPublishesOnlyTheBalancerOnLoopback() {
    assertThat(configuration(Map.of()).fails()).contains("choose a password");
    assertThat(services("secret").findValues("ports"))
        .singleElement()
        .satisfies(
            ports -> assertThat(ports.findValuesAsText("host_ip")).containsExactly("127.0.0.1"));
  }

  @Test
  void theImageDoesNotStartWithoutADatabase() {
    Programs.require("bwrap");
    try (var dns = new StubDns();
        var node =
            Container.start(
                Sandbox.ofImage(dns).writable("/tmp"), "127.0.0.2", Ports.free(), Ports.free())) {
      assertThat(node.command().fails()).contains("quarkus.datasource.jdbc.url");
    }
  }

  @Test
  void noRequestThroughTheBalancerFailsOrIsStaleWhileANodeStops() {
    Stream.of("docker-compose", "bwrap", "haproxy").forEach(Programs::require);
    var database = TestDatabase.create();
    JsonNode service = services(database.password()).get("node");
    int port = Ports.free();
    int managementPort = Ports.free();
    var api = new TestClient("http://127.0.0.1:" + port + "/api/v2");

    try (var dns = new StubDns()) {
      List<String> addresses = List.of("127.0.0.2", "127.0.0.3");
      dns.answer("node", addresses);
      Sandbox sandbox = Sandbox.ofImage(dns);
      service
          .get("environment")
          .forEachEntry((name, value) -> sandbox.variable(name, value.asText()));
      Release.strings(service.get("tmpfs")).forEach(sandbox::writable);
      sandbox
          .variable("QUARKUS_DATASOURCE_JDBC_URL", database.url())
          .variable("QUARKUS_DATASOURCE_USERNAME", database.username())
          .variable("QUARKUS_HTTP_PORT", "" + port)
          .variable("QUARKUS_MANAGEMENT_PORT", "" + managementPort);

      try (var leaving = Container.start(sandbox, addresses.get(0), port, managementPort);
          var staying = Container.start(sandbox, addresses.get(1), port, managementPort)) {
        leaving.awaitCachingWithPeers(1);
        staying.awaitCachingWithPeers(1);
        try (var balancer = startBalancer(dns, port, managementPort)) {
          staying.eventually(
              () -> {
                api.get("/config").ok();
                for (Container node : List.of(leaving, staying)) {
                  assertThat(balancer.output()).contains(node.address());
                }
              });

          leaving.terminate();
          String head = api.head("main");
          for (int round = 0, afterExit = 0; afterExit < 5; round++) {
            assertThat(round).as("rounds until the node has stopped").isLessThan(20_000);
            head = api.commitTable("main", head, "table" + round).hash();
            assertThat(api.head("main")).isEqualTo(head);
            afterExit += leaving.command().process().isAlive() ? 0 : 1;
          }
        }
      }
    }
  }

  private static Command startBalancer(StubDns dns, int port, int managementPort) {
    String configuration =
        Command.read(Path.of("docker/haproxy.cfg"))
            .replace("bind :", "bind 127.0.0.1:")
            .replace(":19120", ":" + port)
            .replace("port 9000", "port " + managementPort);
    return new Sandbox(dns)
        .file("/haproxy.cfg", configuration)
        .start(List.of("haproxy", "-db", "-f", "/haproxy.cfg"));
  }

  private static JsonNode services(String password) {
    return Release.parse(configuration(Map.of("POSTGRES_PASSWORD", password)).succeeds())
        .get("services");
  }

  private static Command configuration(Map<String, String> environment) {
    return Command.start(
        environment, "docker-compose", List.of("--file", "docker/compose.yaml", "config"));
  }
}

package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Real nodes, started from the image's instructions and the chart's objects with no cache setting,
 * that find each other through a name server. Each test leaves three caching nodes behind.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RenderedClusterIT {
  private static final String DOMAIN = ".data.svc.cluster.local";

  private final List<Container> pods = new ArrayList<>();
  private StubDns dns;
  private Release release;
  private Map<String, Map<String, String>> secrets;
  private int started;

  @BeforeAll
  void install() {
    Stream.of("helm", "bwrap", "curl").forEach(Programs::require);
    dns = new StubDns();
    var database = TestDatabase.create();
    secrets =
        Map.of(
            "datasource-creds",
            Map.of("username", database.username(), "password", database.password()));
    release =
        Release.render(
            """
            jdbc: {jdbcUrl: '%s'}
            service: {portNumber: %d}
            managementService: {portNumber: %d}
            shutdown: {delaySeconds: 2}
            """
                .formatted(database.url(), Ports.free(), Ports.free()));
    for (int i = 0; i < release.only("Deployment").at("/spec/replicas").asInt(); i++) {
      addPod();
    }
    pods.forEach(pod -> pod.awaitCachingWithPeers(2));
  }

  @AfterAll
  void uninstall() {
    pods.forEach(Container::close);
    if (dns != null) {
      dns.close();
    }
  }

  @Test
  void aCommitOnOneNodeIsReadAtOnceOnTheOthers() {
    assertFresh("first");
    assertThat(pods)
        .allSatisfy(
            pod -> assertThat(pod.command().output()).doesNotContain("Unrecognized", "ERROR"));
  }

  @Test
  void everyProbeSucceeds() {
    assertThat(release.serverContainer().findValues("httpGet"))
        .hasSize(3)
        .allSatisfy(probe -> pods.get(0).management().get(probe.get("path").asText()).ok());
  }

  @Test
  void aPodIsReplacedWithoutAStall() {
    addPod();
    pods.forEach(pod -> pod.awaitCachingWithPeers(3));
    assertFresh("surged");

    try (Container old = pods.remove(0)) {
      String readiness = release.serverContainer().at("/readinessProbe/httpGet/path").asText();
      old.terminate();
      old.eventually(() -> assertThat(old.management().get(readiness).status()).isEqualTo(503));
      assertThat(old.api().head("main")).isEqualTo(pods.get(0).api().head("main"));
      old.command().awaitExit();
    }
    publishPods();

    assertFresh("replaced");
    for (Container pod : pods) {
      assertThat(pod.metrics()).contains("refcache_write_stalls_total 0.0");
      pod.awaitCachingWithPeers(2);
    }
  }

  @Test
  void theChartsOwnTestPassesOnlyIfTheServiceAnswers() {
    String service = release.get("Service", "server").at("/metadata/name").asText() + DOMAIN;
    JsonNode pod = release.only("Pod");
    List<String> command = Release.strings(pod.at("/spec/containers/0/command"));
    Sandbox sandbox = Container.prepare(new Sandbox(dns), release, pod, secrets);

    dns.answer(service, List.of(pods.get(0).address()));
    sandbox.start(command).succeeds();
    String nowhere = pod.at("/spec/containers/0/env/0/value").asText() + "/nowhere";
    assertThat(sandbox.variable("URL", nowhere).start(command).fails()).contains("nowhere: 404");
  }

  /** The sandbox has no memory limit to find, so the JVM is in the place of one that misses it. */
  @Test
  void theHeapFollowsTheMemoryLimitThatTheJvmCannotSee() {
    String flags =
        Container.prepare(Sandbox.ofImage(dns), release, release.serverPod(), secrets)
            .variable("JAVA_TOOL_OPTIONS", "-XX:+PrintCommandLineFlags")
            .start(List.of("--version"))
            .succeeds();

    long heap = Long.parseLong(flags.replaceFirst("(?s).*MaxHeapSize=(\\d+).*", "$1"));
    assertThat(heap >> 20).as("70 %% of 1536 MiB").isBetween(1074L, 1078L);
  }

  private void assertFresh(String table) {
    String before = pods.get(0).api().head("main");
    pods.forEach(pod -> assertThat(pod.api().head("main")).isEqualTo(before));

    String after = pods.get(0).api().commitTable("main", before, table).hash();

    pods.forEach(pod -> assertThat(pod.api().head("main")).isEqualTo(after));
  }

  private void addPod() {
    pods.add(Container.ofPod(release, secrets, dns, "127.0.0." + (2 + started++)));
    publishPods();
  }

  /** Under the full name only, which a node can reach through nothing but its search list. */
  private void publishPods() {
    dns.answer(
        release.get("Service", "management").at("/metadata/name").asText() + DOMAIN,
        pods.stream().map(Container::address).toList());
  }
}

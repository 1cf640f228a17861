package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import io.refcache.testing.TraceCollector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Two pods with every option of the chart and existing Secrets, caught in a token rotation. They
 * start during a DNS outage.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecuredPodsIT {
  private static final String NAME = "cat-refcache-mgmt.data.svc";
  private static final String FULL_NAME = NAME + ".cluster.local";
  private static final String PASSWORD = "pa$$ w\\o,rd";
  private static final String TREES = "/api/v2/trees";

  private final Path certificate = Command.file("");
  private final Path key = Command.file("");
  private final TestIssuer issuer = new TestIssuer();
  private final TraceCollector collector = new TraceCollector();
  private final List<AutoCloseable> started = new ArrayList<>(List.of(issuer, collector));
  private StubDns dns;
  private Release release;
  private Container old;
  private Container fresh;

  @BeforeAll
  void install() {
    Stream.of("helm", "bwrap", "curl").forEach(Programs::require);
    dns = closedLater(new StubDns());
    createCertificate();
    release = renderOnNewDatabase(closedLater(new RedisProcess()));
    old = closedLater(Container.ofPod(release, secrets("old-token,new-token"), dns, "127.0.0.102"));
    // A Secret made from a file ends in a line break.
    fresh =
        closedLater(Container.ofPod(release, secrets("new-token,old-token\n"), dns, "127.0.0.103"));

    for (Container pod : List.of(old, fresh)) {
      pod.eventually(() -> assertThat(pod.command().output()).contains("started in"));
      pod.eventually(() -> assertThat(failedLookups(pod)).isGreaterThanOrEqualTo(5));
    }
    dns.answer(FULL_NAME, List.of(old.address(), fresh.address()));
    for (Container pod : List.of(old, fresh)) {
      pod.eventually(() -> Container.assertCachingWithPeers(metrics(pod), 1));
    }
  }

  @AfterAll
  void uninstall() throws Exception {
    for (AutoCloseable resource : started) {
      resource.close();
    }
  }

  @Test
  void theOutageWasLoggedSparinglyAndAsJson() {
    assertThat(old.command().output().lines())
        .noneMatch(line -> line.contains("Unrecognized") || line.contains("ERROR"))
        .filteredOn(line -> line.contains("Cannot reach " + NAME))
        .hasSizeBetween(1, 2)
        .allMatch(line -> Release.parse(line).path("level").asText().equals("WARN"));
  }

  @Test
  void oldAndNewPodsAcceptEachOther() {
    assertNewBranchIsSeen(old, fresh, "open-first");
    assertNewBranchIsSeen(fresh, old, "open-second");
    // Later holds go over the channel, which must lead to this very pod although all have one name.
    var more = new AtomicInteger();
    old.eventually(
        () -> {
          assertNewBranchIsSeen(fresh, old, "open-" + more.incrementAndGet());
          assertNewBranchIsSeen(old, fresh, "open-" + more.incrementAndGet());
          for (Container pod : List.of(old, fresh)) {
            assertThat(metrics(pod))
                .anyMatch(line -> line.matches("refcache_tips_received_total [1-9].*"));
          }
        });

    for (Container pod : List.of(old, fresh)) {
      assertThat(metrics(pod)).contains("refcache_write_stalls_total 0.0");
    }
    String status = call(old, old.managementPort(), ClusterStatus.PATH).succeeds();
    assertThat(Release.parse(status).findValuesAsText("state"))
        .containsExactly("CACHING", "CACHING");
    flush(old, "new-token").succeeds();
    assertThat(flush(old, "other-token").fails()).contains("401");
  }

  @Test
  void signInRulesRedisAndTracesAreOn() {
    assertThat(call(old, old.port(), TREES + "/main").fails()).contains("401");
    assertThat(createBranch(old, "closed").fails()).contains("403");
    old.eventually(() -> assertThat(metrics(old)).contains("refcache_redis_up 1.0"));
    old.eventually(() -> assertThat(collector.spans().toString()).contains("POST references"));

    JsonNode test = release.only("Pod");
    dns.answer("cat-refcache.data.svc.cluster.local", List.of(old.address()));
    Container.prepare(new Sandbox(dns), release, test, Map.of())
        .start(Release.strings(test.at("/spec/containers/0/command")))
        .succeeds();
  }

  @Test
  void theCleanupJobRunsBesideThePods() {
    JsonNode pod = release.cleanupPod();

    String output =
        Container.prepare(Sandbox.ofImage(dns), release, pod, secrets("new-token"))
            .start(Release.strings(pod.at("/spec/containers/0/args")))
            .succeeds();

    assertThat(output).contains("Deleted 0 objects");
    assertThat(metrics(old)).contains("refcache_caching 1.0");
  }

  @Test
  void everyMetricThatAnAlertOrPanelNamesExists() {
    List<String> exposed = metrics(old);
    // A selector's name, and the one label that it narrows by beyond the release's.
    var selector = Pattern.compile("(\\w+)\\{[^}]*?job=[^,}]+,?([^}]*)}");

    assertThat(AlertsIT.queries()).allMatch(query -> selector.matcher(query).find());
    assertThat(
            AlertsIT.queries().stream()
                .flatMap(query -> selector.matcher(query).results())
                // These nodes have no warehouse, and so make no call to one.
                .filter(
                    metric -> !metric.group(1).matches("up|refcache_storage_calls_seconds_count"))
                .filter(
                    metric ->
                        exposed.stream()
                            .filter(line -> line.matches(metric.group(1) + "[{ ].*"))
                            .noneMatch(line -> line.contains(metric.group(2))))
                .map(metric -> metric.group()))
        .as("metrics that no node exposes")
        .isEmpty();
  }

  private <T extends AutoCloseable> T closedLater(T resource) {
    started.add(0, resource);
    return resource;
  }

  private Release renderOnNewDatabase(RedisProcess redis) {
    redis.admitOnly("the_user", PASSWORD);
    var database = TestDatabase.create();
    database.execute("create role secured login superuser password '" + PASSWORD + "'");
    return Release.render(
        """
        jdbc: {jdbcUrl: '%s', secret: {name: database, username: user, password: pass}}
        peerTokens: {secret: {name: peers}}
        tls: {public: {secretName: tls}, management: {secretName: tls}}
        cache: {referenceTtl: 5m, referenceNegativeTtl: PT30S, capacityMb: 64}
        redis: {hosts: ['redis://the_user@%s'], secret: {name: database, password: pass}}
        authentication: {enabled: true, oidcAuthServerUrl: '%s', audience: %s}
        authorization:
          enabled: true
          rules:
            ada: |
              role == 'ada' &&
              ref.matches('^(main|open-\\\\w+)$')
        log: {console: {json: true}}
        tracing: {enabled: true, endpoint: '%s'}
        extraEnv: [{name: OTEL_BSP_SCHEDULE_DELAY, value: '100'}]
        cleanup: {enabled: true}
        service: {portNumber: %d}
        managementService: {portNumber: %d}
        advancedConfig:
          nessie.server.authentication.anonymous-paths: /api/v2/trees
          nessie.version.store.persist.cache-invalidations.service-name-lookup-interval: 200ms
        """
            .formatted(
                database.url(),
                redis.address(),
                issuer.url(),
                TestIssuer.AUDIENCE,
                collector.url(),
                Ports.free(),
                Ports.free()));
  }

  private Map<String, Map<String, String>> secrets(String tokens) {
    String pem = Command.read(certificate);
    return Map.of(
        "database", Map.of("user", "secured", "pass", PASSWORD),
        "peers", Map.of("tokens", tokens),
        "tls", Map.of("tls.crt", pem, "ca.crt", pem, "tls.key", Command.read(key)));
  }

  private void createCertificate() {
    var line = new ArrayList<>(List.of("req", "-x509", "-newkey", "rsa:2048", "-nodes"));
    line.addAll(List.of("-subj", "/CN=refcache", "-addext", "subjectAltName=DNS:" + NAME));
    line.addAll(List.of("-keyout", key.toString(), "-out", certificate.toString()));
    Command.start(Map.of(), "openssl", line).succeeds();
  }

  private void assertNewBranchIsSeen(Container writer, Container reader, String branch) {
    assertThat(api(reader, TREES + "/" + branch).fails()).contains("404");

    createBranch(writer, branch).succeeds();

    api(reader, TREES + "/" + branch).succeeds();
  }

  private Command createBranch(Container pod, String branch) {
    String main = api(pod, TREES + "/main").succeeds();
    String source = Release.parse(main).required("reference").toString();
    return api(pod, TREES + "?type=BRANCH&name=" + branch, "--json", source);
  }

  private Command api(Container pod, String path, String... options) {
    var line = new ArrayList<>(List.of("--oauth2-bearer", issuer.token("ada")));
    line.addAll(List.of(options));
    return call(pod, pod.port(), path, line.toArray(String[]::new));
  }

  private Command flush(Container pod, String token) {
    return call(pod, pod.managementPort(), "/refcache/flush", "-XPOST", "--oauth2-bearer", token);
  }

  private double failedLookups(Container pod) {
    return metrics(pod).stream()
        .filter(line -> line.startsWith("refcache_peer_failures_total{cause=\"dns\""))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
        .sum();
  }

  private List<String> metrics(Container pod) {
    return call(pod, pod.managementPort(), "/q/metrics", "--header", "Accept: text/plain")
        .succeeds()
        .lines()
        .toList();
  }

  /** Over TLS, checking the certificate and its name. */
  private Command call(Container pod, int port, String path, String... options) {
    var line = new ArrayList<>(List.of("--silent", "--show-error", "--fail"));
    line.addAll(List.of("--cacert", certificate.toString()));
    line.addAll(List.of("--resolve", NAME + ":" + port + ":" + pod.address()));
    line.addAll(List.of(options));
    line.add("https://" + NAME + ":" + port + path);
    return Command.start(Map.of(), "curl", line);
  }
}

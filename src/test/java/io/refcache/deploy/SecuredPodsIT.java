package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ObjectArrays;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.testing.TestCertificate;
import io.refcache.testing.TestIssuer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * Two pods with TLS on both ports, every other option of the chart, and existing Secrets. They
 * start while their name does not resolve.
 */
@Tag("cluster")
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SecuredPodsIT {
  private static final String NAME = "cat-refcache-mgmt.data.svc";
  private static final String ISSUER = "http://neighbours:8000";
  private static final String PASSWORD = "pa$$ w\\o,rd";
  private static final String TREES = "/api/v2/trees";
  private static final String VALUES =
      """
      replicaCount: 2
      jdbc: {secret: {name: database, username: user, password: pass}}
      peerTokens: {secret: {name: peers}}
      tls: {public: {secretName: tls}, management: {secretName: tls}}
      cache: {referenceTtl: 5m, referenceNegativeTtl: PT30S, capacityMb: 64}
      redis: {hosts: ['redis://the_user@redis:6379'], secret: {name: redis, password: pass}}
      authentication: {enabled: true, oidcAuthServerUrl: '%1$s', audience: refcache}
      authorization:
        enabled: true
        rules:
          root: role == 'root'
          ada: |
            role == 'ada' &&
              ref.matches('^(main|open-\\\\w+)$')
      log: {console: {json: true}}
      tracing: {enabled: true, endpoint: '%1$s', sampleRatio: 0}
      cleanup: {enabled: true}
      # Or this MinIO's requests would be signed, and PyIceberg's signer trusts no certificate of ours.
      catalog: {storage: {s3: {defaultOptions: {storeChecksEnabled: false}}}}
      advancedConfig:
        nessie.server.authentication.anonymous-paths: /api/v2/trees
        nessie.version.store.persist.cache-invalidations.service-name-lookup-interval: 200ms
      """
          .formatted(ISSUER);

  private final TestIssuer.SigningKey signer = TestIssuer.SigningKey.create("only");
  private Cluster cluster;
  private TestCertificate certificate;
  private String firstLog;
  private Pod one;
  private Pod other;

  @BeforeAll
  void install() {
    cluster = new Cluster();
    cluster.startBackends();
    cluster.serve(
        "neighbours",
        Cluster.standIn("python"),
        8000,
        Map.of(),
        "python3",
        "-u",
        "-c",
        Command.read(Path.of("src/test/cluster/neighbours.py")),
        ISSUER,
        Release.YAML.valueToTree(Map.of("keys", List.of(signer.published()))).toString());
    // In a command, Kubernetes makes one dollar sign of two.
    cluster.serve(
        "redis",
        Cluster.standIn("redis"),
        6379,
        Map.of(),
        "redis-server",
        "--save",
        "",
        "--user",
        "default",
        "off",
        "--user",
        "the_user",
        "on",
        ">" + PASSWORD.replace("$", "$$"),
        "~*",
        "&*",
        "+@all");
    cluster.putSecret("redis", Map.of("pass", PASSWORD));
    useNewRole("secured");
    certificate = TestCertificate.of(NAME);
    putCertificate(certificate.certificate());
    // A Secret made from a file ends in a line break.
    cluster.putSecret("peers", Map.of("tokens", "old-token\n"));

    cluster.upgrade(Cluster.chart("refcache"), Cluster.BACKENDS, VALUES).succeeds();
    cluster.kubectl("delete", "service", "cat-refcache-mgmt");
    cluster.eventually(
        () ->
            assertThat(cluster.nodes())
                .hasSize(2)
                .allMatch(node -> node.metric("refcache_peer_failures_total{cause=\"dns\"") >= 5));
    cluster.apply(cluster.helm("get", "manifest", "cat"));
    List<Pod> nodes = cluster.awaitNodes(2);
    one = nodes.get(0);
    other = nodes.get(1);
    firstLog = one.log();
  }

  @AfterAll
  void uninstall() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  void theOutageWasLoggedSparinglyAndAsJson() {
    assertThat(firstLog.lines())
        .noneMatch(line -> line.contains("Unrecognized") || line.contains("ERROR"))
        .filteredOn(line -> line.contains("Cannot reach " + NAME))
        .hasSizeBetween(1, 2)
        .allMatch(line -> Release.parse(line).path("level").asText().equals("WARN"));
  }

  @Test
  void peersReachEachOtherThoughAllHaveOneName() {
    var branches = new AtomicInteger();
    cluster.eventually(
        () -> {
          assertNewBranchIsSeen(one, other, "open-" + branches.incrementAndGet());
          assertNewBranchIsSeen(other, one, "open-" + branches.incrementAndGet());
          assertThat(List.of(one, other))
              .allMatch(node -> node.metric("refcache_tips_received_total") > 0);
        });

    assertNoStall();
    assertThat(
            Release.parse(call(one, 9000, ClusterStatus.PATH).succeeds()).findValuesAsText("state"))
        .containsExactly("CACHING", "CACHING");
  }

  @Test
  void tokensCertificatesAndTheDatabaseRoleRotateWithoutARestartOrAStall() throws IOException {
    try (var load = new Load(cluster, "https://cat-refcache:19120", token("root"))) {
      for (String tokens : List.of("old-token,new-token", "new-token,old-token", "new-token")) {
        reload(() -> cluster.putSecret("peers", Map.of("tokens", tokens)));
      }
      flush("new-token").succeeds();
      assertThat(flush("old-token").fails()).contains("401");

      TestCertificate renewed = TestCertificate.of(NAME);
      String both = certificate.certificate() + renewed.certificate();
      reload(() -> putCertificate(both));
      certificate = renewed;
      reload(() -> putCertificate(both));
      reload(() -> putCertificate(renewed.certificate()));
      cluster.eventually(
          () ->
              List.of(one, other)
                  .forEach(
                      node -> {
                        api(node, TREES + "/main").succeeds();
                        call(node, 9000, "/q/health/ready").succeeds();
                      }));

      reload(() -> useNewRole("successor"));
      cluster.sql("alter role secured nologin");
      load.assertNoFailure();
      cluster.eventually(
          () ->
              assertThat(
                      cluster.sql(
                          "select count(*) from pg_stat_activity where usename = 'secured'"))
                  .isEqualTo("0"));
    }

    assertThat(cluster.awaitNodes(2)).allMatch(node -> node.restarts() == 0);
    assertNoStall();
  }

  @Test
  void signInRulesRedisAndTracesAreOn() {
    assertThat(call(one, 19120, TREES + "/main").fails()).contains("401");
    assertThat(
            createBranch(
                    one,
                    "closed",
                    "--header",
                    "traceparent: 00-%s-%s-01".formatted("1".repeat(32), "2".repeat(16)))
                .fails())
        .contains("403");
    cluster.eventually(() -> assertThat(one.metrics()).contains("refcache_redis_up 1.0"));
    cluster.eventually(
        () -> assertThat(cluster.pod("neighbours").log()).contains("POST references"));
    cluster.helm("test", "cat");
  }

  @Test
  void neitherPortSpeaksPlainHttp() {
    for (String target : List.of("19120" + TREES, "9000/q/health/ready")) {
      assertThat(one.curl("http://localhost:" + target).fails()).contains("Empty reply");
    }
  }

  @Test
  void theCleanupJobRunsBesideThePods() {
    assertThat(cluster.runJob("cleanup")).contains("Deleted 0 objects");
    cluster.awaitNodes(2);
  }

  @Test
  void everyMetricThatAnAlertOrPanelNamesExists() {
    List<String> exposed = one.metrics();
    // A selector's name, and the one label that it narrows by beyond the release's.
    var selector = Pattern.compile("(\\w+)\\{[^}]*?job=[^,}]+,?([^}]*)}");

    assertThat(AlertsIT.queries()).allMatch(query -> selector.matcher(query).find());
    assertThat(
            AlertsIT.queries().stream()
                .flatMap(query -> selector.matcher(query).results())
                // These nodes may have made no call to their warehouse yet.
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

  private void useNewRole(String name) {
    cluster.sql("create role %s login superuser password '%s'".formatted(name, PASSWORD));
    cluster.putSecret("database", Map.of("user", name, "pass", PASSWORD));
  }

  private void putCertificate(String authorities) {
    cluster.putSecret(
        "tls",
        Map.of(
            "tls.crt",
            certificate.certificate(),
            "tls.key",
            certificate.key(),
            "ca.crt",
            authorities));
  }

  /** Changes a Secret, and waits for all nodes, as the manual says. */
  private void reload(Runnable change) {
    String reloads = "refcache_reloads_total";
    Map<Pod, Double> before = Map.of(one, one.metric(reloads), other, other.metric(reloads));
    change.run();
    cluster.eventually(
        () ->
            before.forEach((node, count) -> assertThat(node.metric(reloads)).isGreaterThan(count)));
  }

  private void assertNoStall() {
    assertThat(List.of(one, other))
        .allSatisfy(node -> assertThat(node.metrics()).contains("refcache_write_stalls_total 0.0"));
  }

  private void assertNewBranchIsSeen(Pod writer, Pod reader, String branch) {
    assertThat(api(reader, TREES + "/" + branch).fails()).contains("404");
    createBranch(writer, branch).succeeds();
    api(reader, TREES + "/" + branch).succeeds();
  }

  private Command createBranch(Pod node, String branch, String... options) {
    String source =
        Release.parse(api(node, TREES + "/main").succeeds()).required("reference").toString();
    return api(
        node,
        TREES + "?type=BRANCH&name=" + branch,
        ObjectArrays.concat(new String[] {"--json", source}, options, String.class));
  }

  private Command api(Pod node, String path, String... options) {
    return call(
        node,
        19120,
        path,
        ObjectArrays.concat(
            "--header", ObjectArrays.concat("Authorization: Bearer " + token("ada"), options)));
  }

  private Command flush(String token) {
    return call(one, 9000, "/refcache/flush", "-XPOST", "--oauth2-bearer", token);
  }

  private String token(String name) {
    long now = Instant.now().getEpochSecond();
    return signer.sign(
        Map.of("iss", ISSUER, "aud", "refcache", "sub", name, "iat", now - 60, "exp", now + 3600));
  }

  /** Over TLS, checking the current certificate and its name. */
  private Command call(Pod node, int port, String path, String... options) {
    var line =
        new ArrayList<>(
            List.of(
                "sh",
                "-c",
                "echo \"$0\" | curl --cacert /dev/stdin -sS --fail --max-time 30 \"$@\"",
                certificate.certificate()));
    line.addAll(
        List.of(
            "--resolve",
            NAME + ":" + port + ":" + node.address(),
            "https://" + NAME + ":" + port + path));
    line.addAll(List.of(options));
    return node.exec(line);
  }
}

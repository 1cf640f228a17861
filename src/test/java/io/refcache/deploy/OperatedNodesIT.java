package io.refcache.deploy;

import static io.refcache.deploy.OperatedCluster.OPERATOR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.TestCertificate;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The life of a cluster under the operator, in order, under load. */
@Tag("cluster")
@Tag("long")
class OperatedNodesIT {
  private static final String CAT = "cat";
  private static final String NEXT = Cluster.VERSION;
  private static final String ROTATE = "refcache.io/rotate-peer-tokens=";
  private static final String VALUES = Cluster.BACKENDS + "authentication: {enabled: false}\n";

  private OperatedCluster cluster;

  @BeforeEach
  void install() {
    cluster = new OperatedCluster();
    cluster.install("{}");
    cluster.startBackends();
  }

  @AfterEach
  void stop() {
    if (cluster != null) {
      cluster.close();
    }
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void theLifeOfACluster() throws IOException {
    aReleaseOfTheReleasedChartIsAdoptedWhileItServes();
    anUpgradeWaitsForEachNewPodToCache();
    tokensRotateWithoutAStallWhileTheLeaderIsKilled();
    anUpgradeHaltsIfANewPodDoesNotCacheAndALostNodeIsStillReplaced();
    oldPodsRestartWithTheirOwnSettingsWhileWrongOnesHaltAnUpgrade();
    aNodeThatIsLostWithTheOperatorComesBackWithIt();
    conditionsNameTheDatabaseAndARefusedPassword();
    schedulesReportTheirLastResults();
    deletingTheResourceKeepsTheDataForANewOneWithTls();
  }

  private void aReleaseOfTheReleasedChartIsAdoptedWhileItServes() throws IOException {
    String chart = Cluster.loadLatestRelease();
    String version =
        Release.parse(Command.read(Path.of(chart, "Chart.yaml"))).get("appVersion").asText();
    String released =
        VALUES + "image: {repository: %s, tag: %s}\n".formatted(Cluster.repository(), version);
    cluster.upgrade(chart, released, "podAnnotations: {only: helm}").succeeds();
    cluster.awaitNodes(3);
    String service = "/api/v1/namespaces/data/services/cat-refcache";
    JsonNode address = cluster.get(service).requiredAt("/spec/clusterIP");

    try (var load = startLoad()) {
      cluster.apply(CAT, released).succeeds();
      cluster.kubectl("delete", "secret", "--selector=owner=helm,name=" + CAT);
      awaitSettled(version);
      load.assertNoFailure();
    }

    assertThat(cluster.get(service).at("/spec/clusterIP")).isEqualTo(address);
    assertThat(cluster.nodes())
        .noneMatch(node -> node.json().at("/metadata/annotations").has("only"));
  }

  private void anUpgradeWaitsForEachNewPodToCache() throws IOException {
    List<String> old = names(cluster.nodes());
    try (var load = startLoad()) {
      cluster.patch(CAT, "{image: {tag: %s}}".formatted(NEXT));
      cluster.eventually(() -> assertThat(others(old)).anyMatch(Pod::isReady));
      stopOperators();
      cluster.eventually(
          () -> assertThat(others(old)).hasSize(2).allMatch(OperatedNodesIT::caches));
      await()
          .during(Duration.ofSeconds(7))
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(() -> assertThat(names(serving())).filteredOn(old::contains).hasSize(2));

      startOperators();
      awaitSettled(NEXT);
      load.assertNoFailure();
    }

    assertNoStall();
    assertThat(cluster.kubectl("get", "refcache")).containsPattern("cat +3 +3 +3 +" + NEXT);
  }

  private void tokensRotateWithoutAStallWhileTheLeaderIsKilled() throws IOException {
    List<String> before = names(cluster.nodes());
    String databaseSecret = cluster.sql("select peer_secret from repository");
    assertAccepted(databaseSecret);
    try (var load = startLoad()) {
      cluster.kubectl("annotate", "refcache", CAT, ROTATE + "first");
      cluster.eventually(() -> assertThat(tokens()).contains(","));
      String leader = leader();
      cluster.operators().stream().filter(pod -> pod.name().equals(leader)).forEach(Pod::kill);
      cluster.kubectl("delete", "pod", leader, "--namespace=operators", "--now");
      awaitRotated("first");
      assertThat(leader()).isNotEqualTo(leader);
      String first = tokens();
      assertAccepted(first);
      assertRefused(databaseSecret);

      cluster.kubectl("annotate", "--overwrite", "refcache", CAT, ROTATE + "second");
      awaitRotated("second");
      assertAccepted(tokens());
      assertRefused(first);
      load.assertNoFailure();
    }

    assertNoStall();
    assertThat(names(cluster.nodes())).isEqualTo(before);
    assertThat(cluster.nodes()).allMatch(node -> node.restarts() == 0);
  }

  private void anUpgradeHaltsIfANewPodDoesNotCacheAndALostNodeIsStillReplaced() throws IOException {
    List<Pod> before = cluster.nodes();
    try (var load = startLoad()) {
      cluster.putSecret("strange", Map.of("tokens", "unknown"));
      cluster.patch(
          CAT,
          "{podLabels: {deaf: 'true'}, peerTokens: {secret: {name: strange}}, progressDeadlineSeconds: 20}");
      cluster.eventually(
          () ->
              assertThat(cluster.awaitCondition(CAT, "UpToDate", "UpgradeHalted"))
                  .startsWith("1 of 3 pods")
                  .contains("not reached by"));
      assertThat(others(names(before))).singleElement().matches(pod -> !pod.isReady());
      assertThat(names(serving())).isEqualTo(names(before));
      assertThat(cluster.kubectl("events", "--for=refcache/cat"))
          .containsPattern("Warning +UpgradeHalted");
      load.assertNoFailure();

      lose(before.get(0));
      cluster.eventually(() -> assertThat(serving()).hasSize(3));
      cluster.awaitCondition(CAT, "Caching", "PeerUnreachable");
      assertThat(cluster.pods("deaf")).isNotEmpty().noneMatch(Pod::isReady);

      cluster.patch(CAT, "{podLabels: null, peerTokens: null, progressDeadlineSeconds: null}");
      awaitSettled(NEXT);
    }
  }

  /** No check can tell that the database is the wrong one. */
  private void oldPodsRestartWithTheirOwnSettingsWhileWrongOnesHaltAnUpgrade() {
    List<Pod> before = cluster.nodes();
    cluster.patch(
        CAT,
        "{jdbc: {jdbcUrl: 'jdbc:postgresql://postgres:5432/mistyped'}, progressDeadlineSeconds: 10}");
    cluster.eventually(
        () ->
            assertThat(cluster.awaitCondition(CAT, "UpToDate", "UpgradeHalted"))
                .contains("mistyped"));

    before.forEach(Pod::kill);
    cluster.eventually(
        () ->
            assertThat(serving())
                .allMatch(node -> node.restarts() > 0)
                .map(Pod::name)
                .isEqualTo(names(before)));

    cluster.patch(
        CAT,
        "{jdbc: {jdbcUrl: 'jdbc:postgresql://postgres:5432/refcache'}, progressDeadlineSeconds: null}");
    awaitSettled(NEXT);
  }

  private void aNodeThatIsLostWithTheOperatorComesBackWithIt() throws IOException {
    try (var load = startLoad()) {
      stopOperators();
      lose(cluster.nodes().get(0));
      cluster.eventually(
          () -> assertThat(cluster.nodes()).hasSize(3).allMatch(OperatedNodesIT::caches));
      load.awaitCommits();
      assertThat(serving()).hasSize(2);
      List<String> failures = load.failures();

      startOperators();
      cluster.eventually(() -> assertThat(serving()).hasSize(3));
      load.awaitCommits();
      assertThat(load.failures()).as("none since the loss").isEqualTo(failures);
    }
  }

  private void conditionsNameTheDatabaseAndARefusedPassword() throws IOException {
    String admit =
        "psql --username=refcache postgres --command='alter database refcache allow_connections %s' "
            + "--command=\"select pg_terminate_backend(pid) from pg_stat_activity where datname = 'refcache'\"";
    cluster.pod("postgres").exec(List.of("sh", "-c", admit.formatted(false))).succeeds();
    assertThat(cluster.awaitCondition(CAT, "Caching", "NoDatabase")).contains("cat-refcache-");
    cluster.awaitCondition(CAT, "Ready", "NoDatabase");
    cluster.pod("postgres").exec(List.of("sh", "-c", admit.formatted(true))).succeeds();
    awaitSettled(NEXT);

    try (var load = startLoad()) {
      cluster.putSecret("datasource-creds", Map.of("username", "refcache", "password", "mistyped"));
      cluster.eventually(
          () ->
              assertThat(cluster.awaitCondition(CAT, "Reloaded", "ReloadRefused"))
                  .contains("database_credentials"));
      cluster.putSecret(
          "datasource-creds", Map.of("username", "refcache", "password", Cluster.PASSWORD));
      cluster.awaitCondition(CAT, "Reloaded", "NothingRefused");
      load.assertNoFailure();
    }
  }

  private void schedulesReportTheirLastResults() {
    cluster.claimBackups();
    cluster.patch(
        CAT,
        "{backup: {enabled: true, claimName: backups, schedule: '* * * * *'}, cleanup: {enabled: true}, fileGc: {enabled: true, extraArgs: [--nonsense]}}");
    cluster.awaitCondition(CAT, "Applied", "Applied");
    cluster.kubectl("create", "job", "tidy", "--from=cronjob/cat-refcache-cleanup");
    cluster.kubectl("create", "job", "collect", "--from=cronjob/cat-refcache-gc");

    cluster.eventually(
        () ->
            assertThat(cluster.status(CAT).path("jobs").findValuesAsText("result"))
                .containsExactly("Succeeded", "Succeeded", "Failed"));
    assertThat(cluster.status(CAT).at("/jobs/gc/message").asText()).contains("--nonsense");
    assertThat(cluster.pod("client").exec(List.of("ls", "/tmp")).succeeds())
        .containsPattern("cat-refcache-backup-.*[.]gz");
  }

  private void deletingTheResourceKeepsTheDataForANewOneWithTls() {
    String main = "http://localhost:19120/api/v2/trees/main";
    String tip = serving().get(0).curl(main).succeeds();
    cluster.kubectl("delete", "refcache", CAT);
    cluster.eventually(() -> assertThat(cluster.nodes()).isEmpty());
    var certificate = TestCertificate.of("cat-refcache-mgmt.data.svc");
    cluster.putSecret(
        "tls",
        Map.of(
            "tls.crt",
            certificate.certificate(),
            "ca.crt",
            certificate.certificate(),
            "tls.key",
            certificate.key()));

    // The release's operator knows its registry.
    cluster.apply(CAT, VALUES + "replicaCount: 2\ntls: {management: {secretName: tls}}").succeeds();
    cluster.awaitCondition(CAT, "Caching", "NodesCache");
    assertThat(cluster.awaitNodes(2)).allMatch(node -> node.curl(main).succeeds().equals(tip));

    cluster.patch(CAT, "{cache: {enabled: false}}");
    cluster.awaitCondition(CAT, "UpToDate", "RolledOut");
    cluster.awaitCondition(CAT, "Caching", "CacheOff");
  }

  private void awaitSettled(String version) {
    cluster.awaitCondition(CAT, "UpToDate", "RolledOut");
    cluster.awaitCondition(CAT, "Caching", "NodesCache");
    cluster.eventually(
        () -> {
          assertThat(cluster.nodes()).hasSize(3).allMatch(Pod::isReady);
          assertThat(cluster.status(CAT).get("version").asText()).isEqualTo(version);
        });
  }

  private void awaitRotated(String request) {
    cluster.eventually(
        () -> assertThat(cluster.status(CAT).path("rotatedTokens").asText()).isEqualTo(request));
    cluster.awaitCondition(CAT, "PeerTokensRotated", "Rotated");
  }

  private void stopOperators() {
    cluster.kubectl("scale", "deployment", OPERATOR, "--namespace=operators", "--replicas=0");
    cluster.eventually(() -> assertThat(cluster.operators()).isEmpty());
  }

  private void startOperators() {
    cluster.kubectl("scale", "deployment", OPERATOR, "--namespace=operators", "--replicas=2");
    cluster.eventually(() -> assertThat(cluster.operators()).hasSize(2).allMatch(Pod::isReady));
  }

  /** As with a machine that is gone, and whose pods are then removed. */
  private void lose(Pod node) {
    node.kill();
    cluster.kubectl("delete", "pod", node.name(), "--now");
  }

  private Load startLoad() {
    return new Load(cluster, "http://cat-refcache:19120", "");
  }

  private List<Pod> serving() {
    return cluster.nodes().stream().filter(Pod::isReady).toList();
  }

  private List<Pod> others(List<String> names) {
    return cluster.nodes().stream().filter(node -> !names.contains(node.name())).toList();
  }

  private String leader() {
    return cluster
        .get("/apis/coordination.k8s.io/v1/namespaces/operators/leases/" + OPERATOR)
        .at("/spec/holderIdentity")
        .asText();
  }

  private String tokens() {
    return cluster.secret("cat-refcache-peer-tokens", "tokens");
  }

  private void assertAccepted(String token) {
    cluster.nodes().forEach(node -> flush(node, token).succeeds());
  }

  private void assertRefused(String token) {
    cluster.nodes().forEach(node -> assertThat(flush(node, token).fails()).contains("401"));
  }

  private static Command flush(Pod node, String token) {
    return node.management("/refcache/flush", "-XPOST", "--oauth2-bearer", token);
  }

  private void assertNoStall() {
    assertThat(cluster.nodes())
        .allSatisfy(node -> assertThat(node.metrics()).contains("refcache_write_stalls_total 0.0"));
  }

  private static List<String> names(List<Pod> pods) {
    return pods.stream().map(Pod::name).toList();
  }

  private static boolean caches(Pod node) {
    return node.metrics().contains("refcache_caching 1.0");
  }
}

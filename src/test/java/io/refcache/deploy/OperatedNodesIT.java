package io.refcache.deploy;

import static io.refcache.deploy.OperatedCluster.OPERATOR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.cluster.peers.TestPeer;
import io.refcache.release.LatestRelease;
import io.refcache.testing.FreshnessLoad;
import io.refcache.testing.Ports;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/**
 * The life of a cluster of real nodes under the operator, in order, under load. The operator is
 * killed in each act.
 */
@Tag("long")
class OperatedNodesIT {
  private static final String CAT = "cat";
  private static final String ROTATED = "PeerTokensRotated";

  private final int port = Ports.free();
  private OperatedCluster cluster;
  private TestDatabase database;
  private TcpProxy link;
  private String values;
  private FreshnessLoad load;

  @BeforeEach
  void install() throws Exception {
    cluster = new OperatedCluster();
    cluster.install("{}");
    database = TestDatabase.create();
    link = new TcpProxy(database.port());
    cluster.kubectl(
        "create",
        "secret",
        "generic",
        "datasource-creds",
        "--from-literal=username=" + database.username(),
        "--from-literal=password=" + database.password());
    values =
        """
        jdbc: {jdbcUrl: '%s'}
        authentication: {enabled: false}
        service: {portNumber: %d}
        managementService: {portNumber: %d}
        shutdown: {delaySeconds: 2}
        """
            .formatted(database.through(link.port()).url(), port, Ports.free());
  }

  @AfterEach
  void stop() {
    if (cluster != null) {
      cluster.close();
      link.close();
    }
  }

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void theLifeOfACluster() throws Throwable {
    act(this::aReleaseOfTheReleasedChartIsAdoptedWhileItServes);
    act(this::anUpgradeWaitsForEachNewPodToCache);
    act(this::tokensRotateWithoutAStallWhileTheLeaderIsKilled);
    act(this::anUpgradeHaltsIfANewPodDoesNotCacheAndALostNodeIsStillReplaced);
    act(this::oldPodsRestartWithTheirOwnSettingsWhileWrongOnesHaltAnUpgrade);
    act(this::aNodeThatIsLostWithTheOperatorComesBackWithIt);
    act(this::conditionsNameTheDatabaseAndARefusedPassword);
    act(this::schedulesReportTheirLastResults);
    act(this::deletingTheResourceKeepsTheDataForANewOneWithTls);
  }

  private void aReleaseOfTheReleasedChartIsAdoptedWhileItServes() {
    String released = values + "image: {tag: released}\n";
    cluster.helm(
        "install",
        CAT,
        LatestRelease.file(Release.CHART).toString(),
        "--namespace=data",
        "--values=" + Command.file(released),
        "--set=podAnnotations.only=helm");
    cluster.eventually(() -> assertThat(serving()).hasSize(3));
    String service = "/api/v1/namespaces/data/services/cat-refcache";
    JsonNode address = cluster.get(service).requiredAt("/spec/clusterIP");
    startLoad();

    cluster.apply(CAT, released).succeeds();
    cluster.kubectl("delete", "secret", "--selector=owner=helm,name=" + CAT);

    awaitSettled("released");
    load.assertFlawless();
    assertThat(cluster.get(service).at("/spec/clusterIP")).isEqualTo(address);
    assertThat(nodes())
        .allSatisfy(
            node -> assertThat(node.pod().at("/metadata/annotations").has("only")).isFalse());
  }

  private void anUpgradeWaitsForEachNewPodToCache() {
    startLoad();
    cluster.patch(CAT, "{image: {tag: next}}");
    cluster.eventually(() -> assertThat(withTag("next")).anyMatch(RunningPod::isReady));

    cluster.pods(OPERATOR).forEach(RunningPod::kill);
    cluster.eventually(
        () -> assertThat(withTag("next")).hasSize(2).allMatch(OperatedNodesIT::caches));
    await()
        .during(Duration.ofSeconds(7))
        .untilAsserted(
            () -> assertThat(withTag("released").stream().filter(RunningPod::isReady)).hasSize(2));
    cluster.pods(OPERATOR).forEach(RunningPod::letUp);

    awaitSettled("next");
    load.assertFlawless();
    assertNoStall();
    assertThat(cluster.kubectl("get", "refcache")).containsPattern("cat +3 +3 +3 +next ");
  }

  private void tokensRotateWithoutAStallWhileTheLeaderIsKilled() {
    List<RunningPod> before = nodes();
    String databaseSecret = database.query("select peer_secret from repository").get(0);
    assertThat(identify(databaseSecret)).containsOnly(200);
    startLoad();

    cluster.kubectl("annotate", "refcache", CAT, "refcache.io/rotate-peer-tokens=first");
    cluster.eventually(() -> assertThat(tokens()).contains(","));
    RunningPod leader = leader();
    leader.kill();
    cluster.eventually(
        () -> assertThat(cluster.status(CAT).path("rotatedTokens").asText()).isEqualTo("first"));
    assertThat(leader()).isNotSameAs(leader);
    String first = tokens();
    assertThat(identify(first)).containsOnly(200);
    assertThat(identify(databaseSecret)).containsOnly(401);

    cluster.kubectl(
        "annotate", "--overwrite", "refcache", CAT, "refcache.io/rotate-peer-tokens=second");
    cluster.eventually(
        () -> assertThat(cluster.status(CAT).path("rotatedTokens").asText()).isEqualTo("second"));
    cluster.awaitCondition(CAT, ROTATED, "Rotated");

    assertThat(identify(tokens())).containsOnly(200);
    assertThat(identify(first)).containsOnly(401);
    load.assertFlawless();
    assertNoStall();
    assertThat(nodes()).isEqualTo(before);
  }

  private void anUpgradeHaltsIfANewPodDoesNotCacheAndALostNodeIsStillReplaced() {
    List<RunningPod> before = nodes();
    startLoad();
    cluster.kubectl("create", "secret", "generic", "strange", "--from-literal=tokens=unknown");
    cluster.patch(
        CAT,
        "{image: {tag: deaf}, peerTokens: {secret: {name: strange}}, progressDeadlineSeconds: 20}");

    assertThat(cluster.awaitCondition(CAT, "UpToDate", "UpgradeHalted"))
        .startsWith("1 of 3 pods")
        .contains("not reached by");
    assertThat(withTag("deaf")).singleElement().matches(pod -> !pod.isReady());
    assertThat(withTag("next")).isEqualTo(before);
    assertThat(cluster.kubectl("events", "--for=refcache/cat"))
        .containsPattern("Warning +UpgradeHalted");
    load.assertFlawless();

    lose(before.get(0));
    cluster.eventually(() -> assertThat(serving()).hasSize(3));
    cluster.awaitCondition(CAT, "Caching", "PeerUnreachable");
    assertThat(withTag("deaf")).noneMatch(RunningPod::isReady);

    cluster.patch(CAT, "{image: {tag: next}, peerTokens: null, progressDeadlineSeconds: null}");
    awaitSettled("next");
  }

  private void oldPodsRestartWithTheirOwnSettingsWhileWrongOnesHaltAnUpgrade() {
    List<RunningPod> before = nodes();
    cluster.patch(
        CAT, "{advancedConfig: {refcache.lease.term: soon}, progressDeadlineSeconds: 10}");

    cluster.eventually(
        () ->
            assertThat(cluster.awaitCondition(CAT, "UpToDate", "UpgradeHalted"))
                .contains("refcache.lease.term"));

    before.forEach(RunningPod::kill);
    cluster.awaitCondition(CAT, "Ready", "PodNotRunning");
    before.forEach(RunningPod::letUp);

    cluster.eventually(
        () -> assertThat(nodes().stream().filter(RunningPod::isReady)).isEqualTo(before));
    cluster.patch(CAT, "{advancedConfig: null, progressDeadlineSeconds: null}");
    awaitSettled("next");
  }

  private void aNodeThatIsLostWithTheOperatorComesBackWithIt() {
    startLoad();
    cluster.pods(OPERATOR).forEach(RunningPod::kill);
    lose(nodes().get(0));
    cluster.eventually(() -> assertThat(nodes()).hasSize(3).allMatch(OperatedNodesIT::caches));
    load.awaitCommits();
    assertThat(serving()).hasSize(2);

    cluster.pods(OPERATOR).forEach(RunningPod::letUp);

    cluster.eventually(() -> assertThat(serving()).hasSize(3));
    load.awaitCommits();
    assertThat(load.failures()).as("only a request under way").hasSizeLessThan(2);
  }

  private void conditionsNameTheDatabaseAndARefusedPassword() {
    link.refuse();
    link.cutConnections();
    assertThat(cluster.awaitCondition(CAT, "Caching", "NoDatabase")).contains("cat-refcache-");
    cluster.awaitCondition(CAT, "Ready", "NoDatabase");
    link.pass();
    awaitSettled("next");

    startLoad();
    cluster.kubectl(
        "patch", "secret", "datasource-creds", "--patch=stringData: {password: mistyped}");
    assertThat(cluster.awaitCondition(CAT, "Reloaded", "ReloadRefused"))
        .contains("database_credentials");
    cluster.kubectl(
        "patch",
        "secret",
        "datasource-creds",
        "--patch=stringData: {password: '%s'}".formatted(database.password()));
    cluster.awaitCondition(CAT, "Reloaded", "NothingRefused");
    load.assertFlawless();
  }

  private void schedulesReportTheirLastResults() throws IOException {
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
    try (Stream<Path> files = Files.list(PodSetup.CLAIM)) {
      assertThat(files)
          .anyMatch(file -> file.getFileName().toString().matches("cat-refcache-backup-.*[.]gz"));
    }
  }

  private void deletingTheResourceKeepsTheDataForANewOneWithTls() {
    String tip = serving().get(0).commitTable("main", TestClient.EMPTY, "kept").hash();
    cluster.kubectl("delete", "refcache", CAT);
    cluster.eventually(() -> assertThat(nodes()).isEmpty());
    String pem = Command.file(cluster.certificate.certificate()).toString();
    cluster.kubectl(
        "create",
        "secret",
        "generic",
        "tls",
        "--from-file=tls.crt=" + pem,
        "--from-file=ca.crt=" + pem,
        "--from-file=tls.key=" + Command.file(cluster.certificate.key()));

    cluster.apply(CAT, values + "replicaCount: 2\ntls: {management: {secretName: tls}}").succeeds();

    cluster.awaitCondition(CAT, "Caching", "NodesCache");
    cluster.eventually(() -> assertThat(serving()).hasSize(2));
    assertThat(serving()).allMatch(node -> node.head("main").equals(tip));

    cluster.patch(CAT, "{cache: {enabled: false}}");
    cluster.awaitCondition(CAT, "UpToDate", "RolledOut");
    cluster.awaitCondition(CAT, "Caching", "CacheOff");
  }

  /** Checks that nothing was stale, and lets the operator come back. */
  private void act(Executable act) throws Throwable {
    act.execute();
    if (load != null) {
      load.close();
      assertThat(load.staleReads()).isEmpty();
    }
    cluster.pods(OPERATOR).forEach(RunningPod::letUp);
    cluster.eventually(() -> assertThat(cluster.pods(OPERATOR)).allMatch(RunningPod::isReady));
  }

  private void awaitSettled(String version) {
    cluster.awaitCondition(CAT, "UpToDate", "RolledOut");
    cluster.awaitCondition(CAT, "Caching", "NodesCache");
    cluster.eventually(
        () -> {
          assertThat(nodes()).hasSize(3).allMatch(RunningPod::isReady);
          assertThat(cluster.status(CAT).get("version").asText()).isEqualTo(version);
        });
  }

  /** As with a machine that is gone, and whose pods are then removed. */
  private void lose(RunningPod node) {
    node.kill();
    cluster.kubectl("delete", "pod", node.name, "--force");
    cluster.eventually(() -> assertThat(nodes()).doesNotContain(node));
  }

  private void startLoad() {
    load = new FreshnessLoad(this::serving);
  }

  private List<RunningPod> nodes() {
    return cluster.pods("refcache");
  }

  private List<RunningPod> withTag(String tag) {
    return nodes().stream()
        .filter(node -> node.pod().at("/spec/containers/0/image").asText().endsWith(":" + tag))
        .toList();
  }

  private List<TestClient> serving() {
    return nodes().stream()
        .filter(RunningPod::isReady)
        .map(node -> new TestClient("http://%s:%d/api/v2".formatted(node.address, port)))
        .toList();
  }

  private RunningPod leader() {
    String holder =
        cluster
            .get("/apis/coordination.k8s.io/v1/namespaces/operators/leases/" + OPERATOR)
            .at("/spec/holderIdentity")
            .asText();
    return cluster.pods(OPERATOR).stream()
        .filter(pod -> pod.name.equals(holder))
        .findAny()
        .orElseThrow();
  }

  private String tokens() {
    String encoded =
        cluster
            .server
            .client()
            .get("/api/v1/namespaces/data/secrets/cat-refcache-peer-tokens")
            .json()
            .at("/data/tokens")
            .asText();
    return new String(Base64.getDecoder().decode(encoded), UTF_8);
  }

  private List<Integer> identify(String token) {
    return nodes().stream()
        .map(
            node ->
                new TestPeer(node.management(), database, token)
                    .post("/refcache/peer/v1/identify", "")
                    .status())
        .toList();
  }

  private void assertNoStall() {
    assertThat(nodes())
        .allSatisfy(node -> assertThat(metrics(node)).contains("refcache_write_stalls_total 0.0"));
  }

  private static boolean caches(RunningPod node) {
    try {
      return metrics(node).contains("refcache_caching 1.0");
    } catch (UncheckedIOException notListening) {
      return false;
    }
  }

  private static String metrics(RunningPod node) {
    return node.management().withHeader("Accept", "text/plain").get("/q/metrics").body();
  }
}

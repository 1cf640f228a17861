package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Wrong settings and rules reach no running pod, and none that starts again. */
@Tag("cluster")
@Tag("long")
class RefusedUpgradesIT {
  private static final String VALUES =
      Cluster.BACKENDS
          +
"""
replicaCount: 2
shutdown: {delaySeconds: 0}
authentication: {enabled: false}
authorization:
  enabled: true
  rules:
    main: op == 'VIEW_REFERENCE' && ref == 'main'
    log: op == 'LIST_COMMIT_LOG'
""";
  private static final String WRONG_RULE = "authorization: {rules: {typo: 'role =='}}";
  private static final String WRONG_DATABASE =
      "jdbc: {jdbcUrl: 'jdbc:postgresql://postgres:5432/missing'}";
  private static final String ENTRIES =
      "authorization: {rules: {entries: \"op == 'READ_ENTRIES'\"}}";

  private final OperatedCluster cluster = new OperatedCluster();
  private final String chart = Cluster.chart("refcache");

  @AfterEach
  void uninstall() {
    cluster.close();
  }

  @Test
  void helmChecksAnUpgradeAndARollbackBeforeItChangesAnything() {
    install(chart);
    List<String> before = versions();

    assertThat(cluster.upgrade(chart, VALUES, WRONG_RULE).fails())
        .contains("rules.typo: line 1, column 8");
    assertThat(
            cluster.upgrade(chart, VALUES, "advancedConfig: {refcache.lease.term: soon}").fails())
        .contains("refcache.lease.term");
    assertThat(cluster.start("helm", "rollback", "cat", "2").fails()).contains("rules.typo");

    assertThat(versions()).isEqualTo(before);
    assertRestartedPodsServe();
    List<String> pods = names();
    // Helm leaves a refused rollback pending, and takes only another rollback then.
    cluster.helm("rollback", "cat", "1");
    cluster.upgrade(chart, VALUES, ENTRIES).succeeds();
    awaitStatus("/entries", 200);
    cluster.helm("rollback", "cat", "1");
    awaitStatus("/entries", 403);
    assertThat(names()).isEqualTo(pods);
  }

  @Test
  void whileAnUpgradeIsHaltedOldPodsKeepTheirSettingsButNoRemovedRule() {
    install(chart);

    cluster.upgrade(chart, VALUES, WRONG_DATABASE).succeeds();
    cluster
        .upgrade(
            chart, VALUES.replaceAll(" +log:.*", ""), WRONG_DATABASE, "cache: {referenceTtl: 1m}")
        .succeeds();

    assertRestartedPodsServe();
    awaitStatus("/history", 403);
    cluster.helm("rollback", "cat", "1");
    cluster.awaitNodes(2);
    awaitStatus("/history", 200);
    assertThat(versions()).as("the Deployment and one ConfigMap").hasSize(2);
  }

  @Test
  void podsOfTheLatestReleaseComeBackWhileAnUpgradeFromItIsHalted() {
    install(Cluster.loadLatestRelease(), "image: {repository: %s}".formatted(Cluster.repository()));

    // The old pods would refuse this setting.
    reuseValues(WRONG_DATABASE + "\nadvancedConfig: {refcache.cache.warm-start: 0}");
    assertRestartedPodsServe();

    reuseValues(VALUES);
    assertThat(cluster.awaitNodes(2)).allMatch(node -> node.image().endsWith(Cluster.VERSION));
    cluster.helm("rollback", "cat", "1");
    assertThat(cluster.awaitNodes(2)).noneMatch(node -> node.image().endsWith(Cluster.VERSION));
  }

  @Test
  void theOperatorAdoptsAReleaseAndChecksEachNewSpec() {
    install(chart);
    cluster.upgrade(chart, VALUES, "cache: {referenceTtl: 1m}").succeeds();
    cluster.install("{replicaCount: 1, resources: {requests: {cpu: 10m}}}");
    cluster
        .apply("cat", cluster.helm("get", "values", "cat", "--output=yaml"), "--server-side")
        .succeeds();
    cluster.awaitCondition("cat", "UpToDate", "RolledOut");
    cluster.awaitNodes(2);
    cluster.eventually(
        () -> assertThat(versions()).as("the Deployment and one ConfigMap").hasSize(2));
    List<String> before = versions();

    cluster.patch("cat", "{%s}".formatted(WRONG_RULE));
    assertThat(cluster.awaitCondition("cat", "Applied", "InvalidSpec"))
        .contains("rules.typo: line 1, column 8");
    cluster.patch(
        "cat",
        "{authorization: {rules: {typo: null}}, advancedConfig: {refcache.lease.term: soon}}");
    assertThat(cluster.awaitCondition("cat", "Applied", "InvalidSpec"))
        .contains("refcache.lease.term");

    assertThat(versions()).isEqualTo(before);
    assertRestartedPodsServe();
    List<String> pods = names();
    cluster.patch("cat", "{advancedConfig: null, %s}".formatted(ENTRIES));
    awaitStatus("/entries", 200);
    assertThat(names()).isEqualTo(pods);
    assertThat(cluster.status("cat").path("jobs")).isEmpty();
  }

  private void install(String from, String... more) {
    cluster.startBackends();
    cluster.upgrade(from, VALUES + String.join("\n", more)).succeeds();
    cluster.awaitNodes(2);
    awaitStatus("/history", 200);
    awaitStatus("/entries", 403);
  }

  private void reuseValues(String values) {
    cluster.helm("upgrade", "cat", chart, "--reuse-values", "--values=" + Command.file(values));
  }

  /** One pod is made anew, and the other has its container started again. */
  private void assertRestartedPodsServe() {
    List<Pod> old = serving();
    cluster.kubectl("delete", "pod", old.get(0).name());
    cluster.eventually(() -> assertThat(serving()).hasSize(2));
    old.get(1).kill();
    cluster.eventually(() -> assertThat(serving()).hasSize(2).anyMatch(pod -> pod.restarts() == 1));
    awaitStatus("", 200);
  }

  private void awaitStatus(String path, int status) {
    // A changed pod has the kubelet refresh its volumes now, not within a minute or two.
    cluster.kubectl(
        "annotate",
        "pods",
        "--selector=app.kubernetes.io/component=server",
        "--overwrite",
        "refresh=" + System.nanoTime());
    String url = "http://localhost:19120/api/v2/trees/main" + path;
    cluster.eventually(
        () ->
            assertThat(serving())
                .hasSize(2)
                .allSatisfy(
                    pod ->
                        assertThat(
                                pod.exec(
                                        List.of(
                                            "curl",
                                            "--silent",
                                            "--output",
                                            "/dev/null",
                                            "--write-out",
                                            "%{http_code}",
                                            url))
                                    .succeeds())
                            .isEqualTo("" + status)));
  }

  private List<Pod> serving() {
    return cluster.nodes().stream().filter(Pod::isReady).toList();
  }

  private List<String> names() {
    return serving().stream().map(Pod::name).toList();
  }

  /** What a pod starts from. */
  private List<String> versions() {
    return Release.parse(
            cluster.kubectl(
                "get",
                "deployments,configmaps",
                "--selector=app.kubernetes.io/instance=cat",
                "--output=json"))
        .get("items")
        .valueStream()
        .map(object -> object.at("/spec/template").toString() + object.path("data"))
        .toList();
  }
}

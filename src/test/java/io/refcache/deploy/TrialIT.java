package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The values for a trial, with stand-ins for the two images, and without volumes. */
@Tag("cluster")
@Tag("long")
class TrialIT {
  private static final String URL = "http://cat-refcache.data.svc:19120";

  private final OperatedCluster cluster = new OperatedCluster();

  @AfterEach
  void uninstall() {
    cluster.close();
  }

  @Test
  void oneCommandGivesACatalogWithAWarehouseWhichTheOperatorCanAdopt() throws IOException {
    cluster.serve(
        "client",
        Cluster.standIn("python"),
        8000,
        Map.of("HOME", "/tmp"),
        "python3",
        "-m",
        "http.server",
        "--directory=/tmp");
    String here =
"""
trial: {storage: '', images: {postgres: '%s', minio: '%s'}}
catalog: {storage: {s3: {defaultOptions: {externalEndpoint: 'http://refcache-trial-minio.data:9000'}}}}
extraEnv: [{name: AWS_EC2_METADATA_DISABLED, value: 'true'}, {name: JAVA_TOOL_OPTIONS, value: '-XX:TieredStopAtLevel=1'}]
"""
            .formatted(Cluster.standIn("postgres"), Cluster.standIn("minio"));
    String[] install = {
      "upgrade",
      "--install",
      "cat",
      Cluster.chart("refcache"),
      "--wait",
      "--values=" + Command.file(Command.read(Path.of(Release.CHART, "values-trial.yaml"))),
      "--values=" + Command.file(here)
    };

    assertThat(cluster.helm(install)).contains("not for production");

    assertThat(cluster.awaitNodes(3)).allMatch(node -> node.restarts() == 0);
    try (var load = new Load(cluster, URL, cluster.secret("cat-refcache-admin", "key"))) {
      cluster.helm(install);
      cluster.helm(
          "upgrade",
          "cat",
          Cluster.chart("refcache"),
          "--reuse-values",
          "--wait",
          "--set=tolerations[0].operator=Exists");
      assertThat(
              cluster
                  .start(
                      "helm",
                      "upgrade",
                      "cat",
                      Cluster.chart("refcache"),
                      "--reuse-values",
                      "--set=trial.enabled=false")
                  .fails())
          .contains("would be deleted");
      cluster.install("{replicaCount: 1, resources: {requests: {cpu: 10m}}}");
      cluster
          .apply("cat", cluster.helm("get", "values", "cat", "--output=yaml"), "--server-side")
          .succeeds();
      cluster.awaitCondition("cat", "Applied", "Applied");
      cluster.awaitNodes(3);
      cluster.awaitCondition("cat", "UpToDate", "RolledOut");
      load.assertNoFailure();
    }
  }
}

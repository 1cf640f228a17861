package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.cluster.peers.TestPeer;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Programs;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("multi-node")
class ManagementIT extends ThreeNodes {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "/refcache/flush",
        "/refcache/peer/v1/hold",
        "/refcache/peer/v1/release",
        "/refcache/peer/v1/report"
      })
  void aManagementRouteNeedsTheTokenAndIsNotOnThePublicPort(String path) {
    TestClient management = A.process().management();
    TestClient publicPort = new TestClient(A.process().url());

    assertThat(management.post(path, "{}").status()).isEqualTo(401);
    assertThat(bearing("not-the-right-one", management).post(path, "{}").status()).isEqualTo(401);
    Reply borne = bearing(TOKEN, management).post(path, "{}");
    if (path.contains("/peer/")) {
      assertThat(borne.status()).isEqualTo(401);
      assertThat(new TestPeer(management, DATABASE, TOKEN).post(path, "{}").status())
          .isNotIn(401, 404);
    } else {
      borne.ok();
    }
    assertThat(bearing(TOKEN, publicPort).post(path, "{}").status()).isEqualTo(404);
    assertThat(A.process().log()).doesNotContain(TOKEN, "not-the-right-one", DATABASE.password());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/q/health/live",
        "/q/health/ready",
        "/q/metrics",
        "/status",
        "/status/cluster.json",
        "/status/refs.json"
      })
  void healthMetricsAndStatusAreOnlyOnTheManagementPort(String path) {
    assertThat(A.process().management().get(path).ok().body()).doesNotContain(TOKEN);
    assertThat(new TestClient(A.process().url()).get(path).status()).isEqualTo(404);
  }

  @Test
  void withTracesOffNoClassOfOpenTelemetryIsLoaded() throws IOException {
    commit(A, "table");
    String jcmd = Programs.java().resolveSibling("jcmd").toString();
    Process listing =
        new ProcessBuilder(jcmd, "" + A.process().pid(), "VM.class_hierarchy").start();

    assertThat(
            listing
                .inputReader(UTF_8)
                .lines()
                .filter(line -> line.matches(".*(Traces|opentelemetry).*")))
        .isNotEmpty()
        .allMatch(line -> line.contains("io.refcache.support.telemetry.Traces"));
  }

  @Test
  void theAuditRepairsAndCountsARefEditedByHand() {
    commit(A, "table");
    warm(A);
    double before = A.metric("refcache_audit_differences_total");

    resetBranchByHand();

    eventually().until(() -> A.api().head(branch).equals(EMPTY));
    eventually().until(() -> A.metric("refcache_audit_differences_total") > before);
  }

  @Test
  void aFlushOnOneNodeEmptiesTheCacheOfAnother() {
    String tip = commit(A, "table");
    warm(B);
    resetBranchByHand();
    assertThat(B.api().head(branch)).isEqualTo(tip);

    bearing(TOKEN, C.process().management()).post("/refcache/flush", null).ok();

    assertThat(B.api().head(branch)).isEqualTo(EMPTY);
  }

  @Test
  void theFlushCommandNeedsNoTokenAndEmptiesEveryCache() {
    String tip = commit(A, "table");
    warm(B);
    resetBranchByHand();
    assertThat(B.api().head(branch)).isEqualTo(tip);

    try (var command = new NodeProcess(DATABASE).launch("flush")) {
      assertThat(command.awaitExit()).isZero();
    }

    assertThat(B.api().head(branch)).isEqualTo(EMPTY);
  }

  private static TestClient bearing(String token, TestClient client) {
    return client.withHeader("Authorization", "Bearer " + token);
  }
}

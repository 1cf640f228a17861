package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.refcache.testing.NodeProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A peer that fails costs the writer one stall, and costs no reader its freshness. */
class PeerFaultsIT extends ThreeNodes {
  private double stallsBefore;
  private int tables;

  @BeforeEach
  void noteStalls() {
    stallsBefore = A.metric("refcache_write_stalls_total");
  }

  @Test
  void aNodeThatCannotBeReachedStopsCachingUntilItCan() throws IOException {
    warm(B);
    int logBefore = A.process().log().length();

    double timeouts = failures("timeout");
    B.peerLink().swallow();
    String tip = commit(A, "unheard");
    assertThat(B.api().head(branch)).isEqualTo(tip);
    B.api().content(branch + "@" + tip, "unheard").ok();
    B.api().commitTable(branch, tip, "on-top").ok();
    eventually().until(() -> failures("timeout") > timeouts);
    assertFreshWithoutCaching(B);

    double refusals = failures("refused");
    B.peerLink().refuse();
    eventually().until(() -> failures("refused") > refusals + 3);
    assertFreshWithoutCaching(B);

    double others = failures("other");
    B.peerLink().reset();
    eventually().until(() -> failures("other") > others);
    assertFreshWithoutCaching(B);

    assertFreshBehindAProxyThatAnswers503();

    assertThat(stalls()).isEqualTo(1);
    assertThat(A.metric("refcache_peers", "state=unreachable")).isEqualTo(1);
    assertThat(B.process().management().get("/q/health/ready").ok().body())
        .contains("not reached by");
    assertThat(A.process().log().substring(logBefore).lines())
        .filteredOn(line -> line.contains("WARN") && line.contains(B.peerLink().address()))
        .hasSizeBetween(1, 5);

    B.mendLinks();
    B.process().awaitCaching();
    warm(B);
    commitAndReadOn(B);
    assertThat(stalls()).isEqualTo(1);
  }

  @Test
  void aFrozenNodeStallsOneWriteAndWakesUpFresh() {
    warm(B);

    B.process().freeze();
    String tip;
    try (var ignored = new Clients().repeat(1, () -> C.api().head(branch))) {
      commit(A, "first");
      tip = commit(A, "second");
    } finally {
      B.process().thaw();
    }

    assertThat(B.api().head(branch)).isEqualTo(tip);
    assertThat(stalls()).isEqualTo(1);
    B.process().awaitCaching();
  }

  @Test
  void aKilledNodeStallsOneWriteAndLosesNoCommit() {
    commit(C, "acknowledged");

    C.process().kill();

    commitAndReadOn(B);
    assertThat(stalls()).isEqualTo(1);
    assertThat(B.api().keys(branch)).contains("acknowledged");
  }

  @Test
  void neitherACleanStopNorAReturnWithAWrongTokenStallsAWrite() {
    var written = new AtomicInteger();
    try (var ignored = new Clients().repeat(1, () -> commit(A, "w" + written.incrementAndGet()))) {
      C.process().stop();
    }
    commitAndReadOn(B);
    assertThat(stalls()).isZero();

    double refusals = failures("token");
    try {
      C.process().set(NodeProcess.VALID_TOKENS, "a-token-of-its-own").start();
      eventually().until(() -> failures("token") > refusals + 3);

      assertFreshWithoutCaching(C);
      assertThat(stalls()).isZero();
      assertThat(A.process().log().lines())
          .filteredOn(line -> line.contains("WARN") && line.contains(C.peerLink().address()))
          .filteredOn(line -> line.contains("token"))
          .hasSize(1);
      assertThat(A.process().log() + C.process().log()).doesNotContain(TOKEN, "a-token-of-its-own");
    } finally {
      C.process().set(NodeProcess.VALID_TOKENS, TOKEN).stop();
    }
  }

  private void assertFreshBehindAProxyThatAnswers503() throws IOException {
    var requests = new AtomicInteger();
    var stub = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    stub.createContext(
        "/",
        exchange -> {
          requests.incrementAndGet();
          exchange.sendResponseHeaders(503, -1);
          exchange.close();
        });
    stub.start();
    try {
      B.peerLink().retarget(stub.getAddress().getPort());
      B.peerLink().pass();
      eventually().until(() -> requests.get() > 3);
      assertFreshWithoutCaching(B);
    } finally {
      stub.stop(0);
    }
  }

  private void assertFreshWithoutCaching(ProxiedNode reader) {
    commitAndReadOn(reader);
    assertThat(reader.metric("refcache_caching")).isZero();
  }

  private void commitAndReadOn(ProxiedNode reader) {
    for (int i = 0; i < 5; i++) {
      String tip = commit(A, "table" + tables++);
      assertThat(reader.api().head(branch)).isEqualTo(tip);
    }
  }

  private double stalls() {
    return A.metric("refcache_write_stalls_total") - stallsBefore;
  }

  private static double failures(String cause) {
    return A.metric("refcache_peer_failures_total", "cause=" + cause);
  }
}

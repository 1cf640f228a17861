package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.testing.Browser;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the page, the document, the command and the metric say of a killed and a frozen node. */
class LostNodesIT {
  private final TestDatabase database = TestDatabase.create();
  private final NodeProcess survivor = new NodeProcess(database);
  private final NodeProcess killed = new NodeProcess(database);
  private final NodeProcess frozen = new NodeProcess(database);
  private final NodeProcess latecomer = new NodeProcess(database);
  private final Browser browser = new Browser();

  @AfterEach
  void stop() {
    Stream.of(survivor, killed, frozen, latecomer).forEach(NodeProcess::close);
    browser.close();
  }

  @Test
  @Tag("long")
  void thePageIsNotGreenUntilTheLostNodesReturn() {
    NodeProcess.startAll(survivor, killed, frozen);
    killed.api().commitTable("main", EMPTY, "table").ok();
    eventually()
        .until(
            () ->
                database
                    .query("select history from node_activity")
                    .toString()
                    .contains("\"commits\":1"));
    open(survivor);
    awaitVerdict("All 3 nodes are caching");

    killed.kill();
    frozen.freeze();
    Instant halfAMinuteLater = Instant.now().plusSeconds(30);
    browser.eventually(() -> assertThat(browser.texts("#verdict.good")).isEmpty());
    watchForGreen();

    awaitVerdict("2 of 3 nodes are lost");
    assertTheLossesAreShown();
    assertThat(browser.text("#chart-commits")).contains("peak").doesNotContain("peak 0/s");
    assertProgramsAreTold();
    latecomer.start();
    eventually().atMost(Duration.ofMinutes(1)).until(() -> Instant.now().isAfter(halfAMinuteLater));
    assertThat(browser.run("return wasGreen").asBoolean()).isFalse();

    open(latecomer);
    awaitVerdict("2 of 4 nodes are lost");
    assertTheLossesAreShown();

    frozen.thaw();
    awaitVerdict("1 node is lost; another has started since");
    assertThat(browser.texts("#verdict.warning")).hasSize(1);

    killed.start();
    survivor.stop();
    awaitVerdict("All 3 nodes are caching");
    eventually().until(() -> latecomer.metric("refcache_nodes_lost") == 0);
  }

  private void assertTheLossesAreShown() {
    browser.eventually(
        () -> {
          assertThat(row(killed)).contains("Lost", "crashed or was killed", "Last seen");
          assertThat(row(frozen)).contains("Lost", "frozen or cut off", "Last seen");
        });
    assertThat(browser.text("body")).doesNotContain("management port");
  }

  private void assertProgramsAreTold() {
    JsonNode status = survivor.management().get(ClusterStatus.PATH).ok().json();
    assertThat(status.get("nodes").findValuesAsText("address")).containsExactly(address(survivor));
    assertThat(status.get("lostNodes").findValuesAsText("address"))
        .containsExactlyInAnyOrder(address(killed), address(frozen));
    eventually().until(() -> survivor.metric("refcache_nodes_lost") == 2);
    assertThat(survivor.log())
        .contains(address(killed) + " is lost")
        .doesNotContain(address(killed) + ": connection refused: no node runs there");

    try (var command = new NodeProcess().launch("status", "--url", "http://" + address(survivor))) {
      assertThat(command.awaitExit()).isZero();
      assertThat(command.log())
          .contains("2 nodes are LOST")
          .containsPattern(address(frozen) + " +lost")
          .containsPattern(address(killed) + ": last seen \\w+ ago, at \\S+Z; its port was closed");
    }
  }

  /** Sees every change of the verdict, which polling from here would not. */
  private void watchForGreen() {
    browser.run(
        """
        const verdict = document.getElementById('verdict');
        window.wasGreen = false;
        new MutationObserver(() => wasGreen ||= verdict.matches('.good'))
          .observe(verdict, { attributes: true });
        """);
  }

  private void open(NodeProcess node) {
    browser.open("http://" + address(node) + "/");
  }

  private void awaitVerdict(String verdict) {
    browser.eventually(() -> assertThat(browser.text("#verdict")).isEqualTo(verdict));
  }

  private String row(NodeProcess node) {
    return browser.texts("#nodes tr").stream()
        .filter(row -> row.startsWith(address(node) + " "))
        .findFirst()
        .orElse("missing");
  }

  private static String address(NodeProcess node) {
    return "127.0.0.1:" + node.managementPort();
  }
}

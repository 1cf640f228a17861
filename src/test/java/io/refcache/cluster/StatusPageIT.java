package io.refcache.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.testing.Browser;
import io.refcache.testing.PrefixProxy;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The status page in Chromium, on three real nodes. */
class StatusPageIT extends ThreeNodes {
  private static Browser browser;

  @BeforeAll
  static void startBrowser() {
    browser = new Browser();
  }

  @AfterAll
  static void stopBrowser() {
    if (browser != null) {
      browser.close();
    }
  }

  @Test
  void oneNodeShowsTheWorkOfTheOthersUnderAPathPrefix() throws IOException {
    String markup = "<img src=x onerror=alert(1)>&amp;";
    DATABASE.execute(
        """
        insert into refs (name, type, tip, created_at)
        values ('%s', 'TAG', decode('%s', 'hex'), now() - interval '40 days 1 minute')
        """
            .formatted(markup, TestClient.EMPTY));
    try (var ingress =
        new PrefixProxy("/catalog", "http://127.0.0.1:" + A.process().managementPort())) {
      commit(B, "table");
      warm(B);
      // A node repeats an answer for a few seconds, even a refusal from an earlier test's outage.
      browser.eventually(
          () ->
              assertThat(A.process().management().get("/status/refs.json").status())
                  .isEqualTo(200));
      browser.open(ingress.url() + "/status/");

      browser.eventually(
          () -> {
            commit(B, "table" + System.nanoTime());
            NODES.forEach(node -> node.api().head(branch));
            assertThat(browser.text("#verdict")).isEqualTo("All 3 nodes are caching");
            assertThat(browser.text("#chart-commits .figure"))
                .matches("[\\d.]+/s")
                .isNotEqualTo("0/s");
            assertThat(browser.text("#advice")).contains("would help");
            assertThat(browser.text("#outcomes")).contains("From memory");
            assertThat(browser.text("#routes")).containsPattern("commit.* ms");
            assertThat(browser.text("#chart-reads .figure")).matches("[\\d.]+ %");
            assertThat(browser.texts("#idle tr"))
                .anyMatch(row -> row.startsWith(markup + " tag 0 40 d"));
          });
      assertThat(row(A)).contains("serves this page", "Caching", " of 2 s", "15 min 15 min");
      assertThat(row(C)).containsPattern("Caching [\\d.]+ of 2 s .*iB of \\d+ MiB .* 2 s 2 s");
      assertThat(browser.run("return document.querySelectorAll('svg .line').length").asInt())
          .isGreaterThanOrEqualTo(2);
      assertThat(browser.run("return document.images.length").asInt()).isZero();
      assertThat(browser.run("return performance.getEntriesByType('resource').map(e => e.name)"))
          .isNotEmpty()
          .allMatch(url -> url.asText().startsWith(ingress.url() + "/status/"));
      assertThat(browser.errors()).isEmpty();
      Files.write(Path.of("target/status.png"), browser.screenshot());
    } finally {
      DATABASE.execute("delete from refs where name like '<img%'");
    }

    browser.eventually(
        () -> assertThat(browser.text("#verdict")).isEqualTo("This node does not answer"));
  }

  @Test
  void theApiAndTheUrlThatItAdvertisesKeepAPathPrefix() throws IOException {
    try (var ingress = new PrefixProxy("/catalog", A.process().url())) {
      String document = ingress.url() + "/nessie-openapi/openapi.json";
      String server = new TestClient(document).get("").ok().text("/servers/0/url");
      String api = URI.create(document).resolve(server) + "/v2";

      assertThat(api).startsWith(ingress.url());
      assertThat(new TestClient(api).head(branch)).isEqualTo(TestClient.EMPTY);
    }
  }

  @Test
  @Tag("long")
  void aNodeThatIsCutOffIsExplainedFromBothSides() {
    C.peerLink().refuse();
    commit(A, "table");

    open(A);
    browser.eventually(
        () -> {
          assertThat(browser.text("#verdict")).isEqualTo("1 of 3 nodes is unreachable");
          assertThat(row(C)).contains("Unreachable", "connection refused");
          assertThat(browser.text("#problems")).contains("cannot reach " + C.peerLink().address());
        });
    open(C);
    browser.eventually(
        () -> {
          assertThat(browser.text("#verdict")).isEqualTo("1 of 3 nodes is not caching");
          assertThat(row(C)).contains("Not caching", "not reached by", A.peerLink().address());
        });
  }

  @Test
  void aNodeWithoutItsDatabaseStillShowsTheCluster() {
    A.databaseLink().refuse();
    open(A);

    browser.eventually(
        () -> {
          assertThat(browser.text("#verdict")).isEqualTo("1 of 3 nodes cannot use the database");
          assertThat(row(A)).contains("Not caching", "the database does not answer");
          assertThat(row(B)).contains("Caching");
          assertThat(browser.text("#problems")).containsPattern(":\\d+: The database");
          assertThat(browser.text("#no-refs")).contains("The database is not available");
        });
    open(B);
    browser.eventually(() -> assertThat(row(A)).contains("Lost", "did not reach the database"));
  }

  @Test
  @Tag("long")
  void aNodeThatCannotLookUpLostNodesIsNotGreen() throws SQLException {
    try (var connection = DATABASE.connect();
        var statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute("lock table node_activity");
      open(A);

      browser.eventually(
          () -> assertThat(browser.text("#verdict.warning")).contains("cannot look up lost nodes"));
    }
    browser.eventually(() -> assertThat(browser.texts("#verdict.good")).hasSize(1));
  }

  @Test
  void aSelectionOutlastsUpdates() {
    open(A);
    browser.eventually(() -> assertThat(row(B)).contains("Caching"));
    String selected =
        browser
            .run(
                """
                const address = document.querySelector('#nodes .address').firstChild;
                getSelection().setBaseAndExtent(address, 0, address, address.length);
                return getSelection().toString();
                """)
            .asText();
    String updated = browser.text("#updated");

    browser.eventually(() -> assertThat(browser.text("#updated")).isNotEqualTo(updated));

    assertThat(browser.run("return getSelection().toString()").asText())
        .startsWith("127.0.0.1:")
        .isEqualTo(selected);
  }

  @Test
  void aPhoneShowsEverythingAndAListSaysWhatItLeavesOut() {
    DATABASE.execute(
        """
        insert into refs (name, type, tip, created_at)
        select 'idle-' || repeat('long', 30) || n, 'TAG', decode('%s', 'hex'), '2020-01-01'
        from generate_series(1, 150) n
        """
            .formatted(TestClient.EMPTY));
    String tooWide =
        "return [...document.querySelectorAll('html, section')].filter(e => e.scrollWidth > Math.min(360, e.clientWidth)).length";
    try {
      browser.asPhone(
          360,
          () -> {
            open(B);
            browser.eventually(
                () -> {
                  assertThat(row(A)).contains("Caching", " of 2 s", "15 min");
                  assertThat(browser.text("#idle-note")).isEqualTo("And at least 100 more.");
                });
            assertThat(browser.texts("#idle tr")).hasSize(10);
            assertThat(browser.run(tooWide).asInt()).isZero();
          });
    } finally {
      DATABASE.execute("delete from refs where name like 'idle-long%'");
    }
  }

  @Test
  void theDocumentHasEachNodesOwnCountsAndNoNames() {
    commit(B, "table");
    long commits = (long) B.metric("refcache_commits_total");

    browser.eventually(
        () -> {
          JsonNode status = A.process().management().get(ClusterStatus.PATH).ok().json();
          assertThat(status.toString()).doesNotContain(branch, TOKEN);
          assertThat(status.get("nodes"))
              .hasSize(3)
              .filteredOn(node -> node.get("address").asText().equals(B.peerLink().address()))
              .map(node -> node.at("/report/commits").asLong())
              .containsExactly(commits);
        });
  }

  private static void open(ProxiedNode node) {
    browser.open("http://127.0.0.1:" + node.process().managementPort() + "/status");
  }

  private static String row(ProxiedNode node) {
    List<String> rows = browser.texts("#nodes tr");
    return rows.stream()
        .filter(row -> row.startsWith(node.peerLink().address()))
        .findFirst()
        .orElse("missing among " + rows);
  }
}

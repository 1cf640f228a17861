package io.refcache.access;

import static io.refcache.access.GuardedCatalog.assertDenied;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.nessie.NessieCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

abstract class ReadCases {
  private static final String NO_BARE_HASHES = "VIEW_REFERENCE on reference 'DETACHED'";

  private final GuardedCatalog catalog;
  private final TestClient admin;
  private final TestClient reader;

  ReadCases(GuardedCatalog catalog) {
    this.catalog = catalog;
    this.admin = catalog.admin();
    this.reader = catalog.as("rita", "sales-readers");
  }

  @Test
  void theDocumentedReaderListsItsNamespaceThroughIcebergAndCannotCommit() throws Exception {
    try (var iceberg = new NessieCatalog()) {
      iceberg.initialize(
          "guarded",
          Map.of(
              "uri", catalog.node.apiUrl(),
              "warehouse", "memory:/warehouse",
              "io-impl", "org.apache.iceberg.inmemory.InMemoryFileIO",
              "authentication.type", "BEARER",
              "authentication.token", catalog.issuer.token("rita", "sales-readers")));

      assertThat(iceberg.listNamespaces()).containsExactly(Namespace.of("sales"));
      assertThat(iceberg.listTables(Namespace.of("sales")))
          .contains(TableIdentifier.of("sales", "orders"));
    }
    assertDenied(
        reader.commitTable("main", catalog.main, "sales.new"),
        "COMMIT_CHANGE_AGAINST_REFERENCE on reference 'main'");
    assertThat(reader.content("main", "sales.orders").ok().body()).contains("metadataLocation");
    assertThat(catalog.node.log())
        .contains(
            "No rule allows op=READ_CONTENT_KEY role='rita' roles=[sales-readers] ref='main'"
                + " path='people' contentType='NAMESPACE'");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/%s",
        "/%s?fetch=ALL",
        "/%s/entries",
        "/%s/history",
        "/%s/recent-changes",
        "/%s/contents/sales.orders",
        "/%s/contents?key=sales.orders",
        "/%s/diff/main",
        "/main/diff/%s"
      })
  void aHiddenRefIsDeniedLikeAMissingOneThoughItsAnswerIsCached(String route) {
    String path = "/trees" + route.formatted("hidden");
    String missing = "/trees" + route.formatted("absent");
    String tag = admin.get(path).ok().header("ETag").orElseThrow();
    assertThat(admin.withHeader("If-None-Match", tag).get(path).status()).isEqualTo(304);
    assertThat(admin.get(missing).status()).isEqualTo(404);

    for (TestClient client : List.of(reader, reader.withHeader("If-None-Match", tag))) {
      assertDenied(client.get(path), "VIEW_REFERENCE on reference 'hidden'");
      assertDenied(client.get(missing), "VIEW_REFERENCE on reference 'absent'");
    }
  }

  @Test
  void aCachedMissDoesNotTellThatAHiddenRefExists() {
    TestClient writer = catalog.as("will", "sales-writers");
    assertThat(writer.ref("sales-absent").status()).isEqualTo(404);

    assertDenied(
        writer.get("/trees/hidden/diff/sales-absent"), "VIEW_REFERENCE on reference 'hidden'");
  }

  @Test
  void listingsLeaveOutWhatIsHiddenThoughTheWholeIsCached() {
    String diff = "/main@" + catalog.first + "/diff/main";
    for (String path : List.of("/main/entries?content=true", "/main/history?fetch=ALL", diff)) {
      Reply whole = admin.get("/trees" + path).ok();
      Reply part =
          reader
              .withHeader("If-None-Match", whole.header("ETag").orElseThrow())
              .get("/trees" + path);

      assertThat(whole.body()).contains("people", "orders");
      assertThat(part.ok().body()).contains("orders").doesNotContain("people");
    }
    assertThat(admin.get("/trees").body()).contains("hidden");
    assertThat(reader.get("/trees").json().findValuesAsText("name")).containsExactly("main");
  }

  @Test
  void pagesAndTheirTokensHoldOnlyVisibleKeys() {
    Reply page = reader.get("/trees/main/entries?max-records=2").ok();
    Reply rest = reader.get("/trees/main/entries?page-token=" + page.text("/token")).ok();

    assertThat(page.json().path("entries")).hasSize(2);
    assertThat(page.body()).contains("orders").doesNotContain("people");
    assertThat(rest.json().path("entries")).singleElement().asString().contains("returns");
    assertThat(reader.get("/trees?max-records=1").ok().text("/hasMore")).isEqualTo("false");
  }

  @Test
  void nothingIsMeasuredAgainstADefaultBranchThatIsHidden() {
    for (String path : List.of("/trees?fetch=ALL", "/trees/hidden?fetch=ALL")) {
      assertThat(catalog.as("hugo").get(path).ok().json().findValuesAsText("commonAncestorHash"))
          .containsExactly(TestClient.EMPTY);
    }
  }

  @Test
  void aFilterNeverMeetsAHiddenKey() {
    String filter = URLEncoder.encode("key.name != 'pay' || int(key.name) > 0", UTF_8);
    String path = "/trees/main@" + catalog.first + "/diff/main?filter=" + filter;

    assertThat(admin.get(path).status()).isEqualTo(400);
    assertThat(reader.get(path).ok().body()).contains("orders");
  }

  @Test
  void aContentNeedsItsOwnPermission() {
    var keys = Map.of("requestedKeys", List.of(Map.of("elements", List.of("people", "pay"))));
    String missing = "READ_ENTITY_VALUE for key 'people.pay' on reference 'main'";
    admin.content("main", "people.pay").ok();
    admin.post("/trees/main/contents", keys).ok();
    TestClient namesOnly = catalog.as("nora");

    assertDenied(reader.content("main", "people.pay"), missing);
    assertDenied(reader.post("/trees/main/contents", keys), missing);
    assertThat(reader.content("main", "people.absent").status()).isEqualTo(404);
    assertThat(namesOnly.keys("main")).contains("pay");
    assertThat(namesOnly.get("/trees/main/entries?content=true").ok().body()).doesNotContain("pay");
    assertDenied(namesOnly.get("/trees/main/history"), "LIST_COMMIT_LOG on reference 'main'");
    assertThat(namesOnly.get("/trees/main?fetch=ALL").ok().body()).doesNotContain("commitMeta");
  }

  @Test
  void aHashIsReadUnderANameOnlyIfItIsInThatHistory() {
    String foreign = "main@" + catalog.hidden;
    String token =
        Base64.getUrlEncoder()
            .encodeToString(("ENTRIES\n" + catalog.hidden + "\nsales").getBytes(UTF_8));
    assertThat(admin.keys(foreign)).contains("plans");

    assertThat(reader.keys("main@" + catalog.first)).containsExactly("sales");
    assertThat(reader.keys("main~1")).containsExactly("sales");
    for (String path :
        List.of(
            "@" + catalog.main + "/entries",
            foreign + "/entries",
            foreign + "/history",
            foreign + "/contents/sales.plans",
            "main/diff/" + foreign,
            "main/history?limit-hash=" + catalog.hidden + "~1",
            "main/entries?page-token=" + token)) {
      assertDenied(reader.get("/trees/" + path), NO_BARE_HASHES);
    }
  }

  @Test
  void aCachedReadByHashEndsWhenTheCommitLeavesTheBranch() {
    TestClient writer = catalog.as("will", "sales-writers");
    admin.createBranch("sales-reset", catalog.hidden).ok();
    String pinned = "sales-reset@" + catalog.hidden;
    writer.content(pinned, "sales.plans").ok();

    admin.assign("sales-reset", catalog.hidden, catalog.main).ok();

    assertDenied(writer.content(pinned, "sales.plans"), NO_BARE_HASHES);
  }

  @Test
  void aRepeatedReadIsAHit() {
    reader.content("main", "sales.returns").ok();
    double hits = catalog.node.metric("refcache_cache_hits_total", "cache=results");

    catalog.as("rita", "sales-readers").content("main", "sales.returns").ok();

    assertThat(catalog.node.metric("refcache_cache_hits_total", "cache=results"))
        .isEqualTo(hits + 1);
  }

  @Test
  void usageShowsOnlyWhatMayBeSeen() {
    TestClient all = usage("ada", "admins");
    TestClient part = usage("uma", "auditors");
    admin.content("hidden", "people.pay").ok();
    admin.content("main", "sales.orders").ok();
    await()
        .untilAsserted(
            () -> {
              assertThat(all.get("/busiest/refs").ok().body()).contains("hidden", "main");
              assertThat(all.get("/busiest/tables").ok().body()).contains("people.pay", "orders");
            });

    assertThat(part.get("/busiest/refs").ok().body()).contains("main").doesNotContain("hidden");
    assertThat(part.get("/busiest/tables").ok().body()).contains("orders").doesNotContain("people");
    assertDenied(part.get("/refs/hidden"), "VIEW_REFERENCE on reference 'hidden'");
    assertDenied(
        part.get("/idle/tables?for=1s&ref=hidden"), "VIEW_REFERENCE on reference 'hidden'");
    assertThat(part.get("/tables/people.pay").status()).isEqualTo(403);
    part.get("/tables/sales.orders").ok();
  }

  @Test
  void watchesAndTheRepositorysConfigAreRuledToo() {
    assertDenied(reader.get("/trees/hidden/watch"), "VIEW_REFERENCE on reference 'hidden'");
    assertDenied(reader.get("/config/repository"), "READ_REPOSITORY_CONFIG");
    assertDenied(reader.post("/config/repository", "{}"), "UPDATE_REPOSITORY_CONFIG");
    admin.get("/config/repository").ok();
  }

  private TestClient usage(String name, String role) {
    return new TestClient(catalog.node.url() + "/api/usage")
        .withHeader("Authorization", "Bearer " + catalog.issuer.token(name, role));
  }
}

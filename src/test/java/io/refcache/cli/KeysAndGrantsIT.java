package io.refcache.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Browser;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import io.refcache.testing.TestKeys;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Keys alone, on two nodes. Commands go to the one, and their effect is looked for on both. */
class KeysAndGrantsIT {
  private static final String ORDERS = "/iceberg/v1/main/namespaces/sales/tables/orders";
  private static final TestDatabase DATABASE = TestDatabase.create();
  private static final Path LAKES = Reaper.temporaryFolder("lakes");

  @AutoClose private static NodeProcess one;
  @AutoClose private static NodeProcess other;
  private static String admin;

  @BeforeAll
  static void start() {
    admin = Run.of(DATABASE.settings(), "keys", "bootstrap").succeeded().out().strip();
    one = node(DATABASE);
    other = node(DATABASE);
    NodeProcess.startAll(one, other);
    one.awaitCaching();
    other.awaitCaching();
    for (String table : List.of("sales.orders", "people.pay")) {
      as(one, admin)
          .post("/iceberg/v1/main/namespaces", Rest.namespace(table.split("\\.", -1)[0]))
          .ok();
      create(admin, "main", table).ok();
    }
  }

  @Test
  void theFirstKeyIsMadeOnceAndOnlyHashesAreStored() {
    assertThat(admin).matches("refcache_key_[0-9a-f]{64}");
    Run.of(DATABASE.settings(), "keys", "bootstrap").failedWith("--force");
    assertThat(DATABASE.query("select value from shared_values").toString())
        .contains("refcache-admin")
        .doesNotContain(admin.substring(13));
    assertThat(one.api().get("/config").status()).isEqualTo(401);
    assertThat(one.log() + other.log()).doesNotContain(admin);
  }

  @Test
  void aRevocationEndsCachedAnswersAnd304sOnEveryNodeAndAHitCostsNoQuery() {
    String key = key("analyst");
    assertThat(statuses(key, ORDERS)).containsOnly(403);

    run(admin, "grant", " Read", "sales.*", "--to", "analyst").succeeded();
    assertThat(statuses(key, ORDERS)).containsOnly(200);
    assertThat(statuses(key, "/iceberg/v1/main/namespaces/people/tables/pay")).containsOnly(403);
    TestClient revalidating =
        as(other, key)
            .withHeader("If-None-Match", as(other, key).get(ORDERS).header("ETag").orElseThrow());
    await()
        .untilAsserted(
            () -> {
              double queries =
                  other.metric("refcache_database_queries_total", "kind=refs")
                      + other.metric("refcache_database_queries_total", "kind=objects");
              IntStream.range(0, 20)
                  .forEach(i -> assertThat(revalidating.get(ORDERS).status()).isEqualTo(304));
              assertThat(
                      other.metric("refcache_database_queries_total", "kind=refs")
                          + other.metric("refcache_database_queries_total", "kind=objects"))
                  .isEqualTo(queries);
            });

    run(admin, "revoke", "read", "sales", "--from", "analyst").succeeded();
    assertThat(revalidating.get(ORDERS).status()).isEqualTo(403);
    assertThat(statuses(key, ORDERS)).containsOnly(403);
    run(admin, "revoke", "read", "sales", "--from", "analyst").failedWith("There is no grant");
    assertThat(run(admin, "changes", "--type", "access").succeeded().out())
        .contains("Granted read sales to analyst", "Revoked read sales to analyst");
  }

  @Test
  @Timeout(60)
  void anOpenStreamTellsNothingAfterItsRevocation() throws IOException {
    String key = key("follower");
    run(admin, "grant", "read", "*", "--to", "follower").succeeded();
    var stream =
        (HttpURLConnection)
            URI.create(other.url() + "/api/changes?follow=true").toURL().openConnection();
    stream.setRequestProperty("Authorization", "Bearer " + key);
    stream.setReadTimeout(30_000);
    try (var lines = new BufferedReader(new InputStreamReader(stream.getInputStream(), UTF_8))) {
      run(admin, "branch", "seen").succeeded();
      assertThat(lines.lines().filter(line -> line.contains("\"seen\"")).findFirst()).isPresent();

      run(admin, "keys", "revoke", "follower").succeeded();
      run(admin, "branch", "unseen").succeeded();
      assertThat(lines.lines().collect(joining("\n"))).contains("expired").doesNotContain("unseen");
    }
  }

  @Test
  void aWriterBranchesRefreshesAndMergesIntoAProtectedBranchButCommitsNotThere() {
    String key = key("etl");
    run(admin, "branch", "trunk").succeeded();
    run(admin, "grant", "write", "sales", "--to", "etl").succeeded();
    run(admin, "protect", "trunk").succeeded();
    run(key, "branch", "load", "trunk").succeeded();
    create(key, "load", "sales.returns").ok();
    create(admin, "trunk", "people.hires").ok();

    assertThat(create(key, "trunk", "sales.direct").status()).isEqualTo(403);
    assertThat(create(key, "load", "people.mine").status()).isEqualTo(403);
    Run no = run(key, "can-i", "write", "sales.orders", "--on", "trunk");
    assertThat(no.status()).isEqualTo(1);
    assertThat(no.out()).startsWith("no").contains("protected");
    assertThat(
            run(admin, "can-i", "merge", "sales.orders", "--on", "trunk", "--as", "etl")
                .succeeded()
                .out())
        .startsWith("yes")
        .contains("the grant write sales to etl");
    assertThat(run(key, "whoami").succeeded().out()).contains("etl (a key)", "sales");
    assertThat(run(key, "merge", "trunk", "--into", "load").succeeded().out())
        .doesNotContain("hires");
    run(key, "merge", "load", "--into", "trunk").succeeded();
    assertThat(run(key, "tables", "trunk").succeeded().out())
        .contains("sales.returns")
        .doesNotContain("people");

    run(admin, "branch", "theirs").succeeded();
    run(key, "branch", "-D", "theirs").failedWith("DELETE_REFERENCE");
    run(key, "branch", "-D", "trunk").failedWith("DELETE_REFERENCE");
    run(key, "branch", "-D", "load").succeeded();
  }

  @Test
  void aWriterGainsNoRefByRestoringItNorANameThatOthersReadBy() {
    String ours = key("ours");
    String theirs = key("theirs");
    run(admin, "grant", "write", "sales", "--to", "ours").succeeded();
    run(admin, "grant", "write", "people", "--to", "theirs").succeeded();
    run(admin, "grant", "read", "people", "--to", "auditors,lawyers", "--on", "audit-*")
        .succeeded();
    run(theirs, "branch", "draft").succeeded();
    run(theirs, "branch", "-D", "draft").succeeded();

    run(ours, "branch", "restore", "draft").succeeded();
    run(ours, "branch", "-D", "draft").failedWith("DELETE_REFERENCE");
    run(ours, "tag", "audit-1", "draft").failedWith("CREATE_REFERENCE");
    run(theirs, "tag", "audit-1", "draft").succeeded();
    run(theirs, "branch", "-D", "draft").succeeded();
    run(admin, "can-i", "read", "people.pay", "--on", "audit-1", "--as", "lawyers").succeeded();
  }

  @Test
  void aSlipGrantsNothing() {
    for (String namespace :
        List.of("", ".", "..*", ".eu", "sales.", "a..b", "sales,people", "sales. eu", "sal*")) {
      run(admin, "grant", "read", namespace, "--to", "slip").failedWith("is no namespace");
    }
    run(admin, "grant", "read", "sales", "--to", "slip", "--on", "").failedWith("branch");
    run(admin, "grant", "read", "sales", "--to", admin).failedWith("secret");
    run(admin, "keys", "create", "slip", "--role", "slip", "--expires-in", " ").failedWith("empty");
    assertThat(run(admin, "grants", "--role", "slip", "--json").json().get("grants")).isEmpty();

    for (String unusual : List.of(".a*.b.c", ".a,b", ".a**")) {
      run(admin, "grant", "read", unusual, "--to", "unusual").succeeded();
      assertThat(run(admin, "revoke", "read", unusual, "--from", "unusual").succeeded().out())
          .contains(" " + unusual + " ");
    }
  }

  @Test
  void anOwnerGrantsAndSeesOnlyWithinTheNamespace() {
    String key = key("lead");
    run(admin, "grant", "own", "sales", "--to", "lead").succeeded();
    run(admin, "grant", "read", "people", "--to", "payroll").succeeded();

    run(key, "grant", "read", "sales.eu", "--to", "intern", "--on", "main,release-*").succeeded();
    run(key, "grant", "read", "salesforce", "--to", "intern").failedWith("not yours");
    run(key, "revoke", "read", "people", "--from", "payroll").failedWith("not yours");
    run(key, "keys", "create", "more", "--role", "refcache-admin").failedWith("MANAGE_ACCESS");
    assertThat(run(key, "grants").succeeded().out())
        .contains("intern", "release-*")
        .doesNotContain("payroll");
    assertThat(run(key, "changes").succeeded().out()).doesNotContain("payroll");
    assertThat(run(key, "revoke", "read", "sales.eu", "--from", "intern").succeeded().out())
        .hasLineCount(2);
  }

  @Test
  void aTiedNamespaceHasItsWarehouseToItself() {
    run(admin, "tie", "lab", "--to", "nowhere").failedWith("There is no warehouse");
    run(admin, "tie", "lab", "--to", "second").succeeded();
    as(one, admin).post("/iceberg/v1/main/namespaces", Rest.namespace("lab")).ok();

    assertThat(create(admin, "main", "lab.trials").ok().text("/metadata/location"))
        .contains("/second/");
    assertThat(
            create(admin, "main", "lab.astray", "location", "file:" + LAKES.resolve("first/astray"))
                .body())
        .contains("to which the namespace is tied");
    assertThat(
            create(
                    admin,
                    "main",
                    "sales.astray",
                    "location",
                    "file:" + LAKES.resolve("second/astray"))
                .body())
        .contains("tied to other namespaces");
  }

  @Test
  void earlierSecretsAndTheirTokensEndWithTheOverlap() {
    String first = key("rotating");
    String token = token("rotating", first).ok().text("/access_token");
    String second = run(admin, "keys", "rotate", "rotating").succeeded().out().strip();
    for (String secret : List.of(first, token, second)) {
      assertThat(statuses(secret, "/api/v2/config")).containsOnly(200);
    }
    assertThat(token("other", first).body()).contains("invalid_client");
    await()
        .untilAsserted(
            () ->
                assertThat(run(admin, "keys", "list", "--json").out().lines())
                    .anyMatch(line -> line.contains("rotating") && line.contains("lastUsedAt")));

    String third =
        run(admin, "keys", "rotate", "rotating", "--overlap", "0").succeeded().out().strip();
    for (String secret : List.of(first, token, second)) {
      assertThat(statuses(secret, "/api/v2/config")).containsOnly(401);
    }
    assertThat(statuses(third, "/api/v2/config")).containsOnly(200);
  }

  @Test
  void aKeyExpiresThoughItIsInUse() {
    String key =
        run(admin, "keys", "create", "brief", "--role", "any", "--expires-in", "5s")
            .succeeded()
            .out()
            .strip();
    Reply token = token("brief", key).ok();
    assertThat(token.json().get("expires_in").asInt()).isLessThanOrEqualTo(5);
    await()
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(
            () -> assertThat(as(other, key).get("/api/v2/config").body()).contains("has expired"));
    assertThat(as(other, token.text("/access_token")).get("/api/v2/config").status())
        .isEqualTo(401);
  }

  @Test
  void icebergsClientSignsInUnderABranchsUrl() throws IOException {
    run(admin, "grant", "read", "sales", "--to", "java").succeeded();
    try (var catalog = new RESTCatalog()) {
      catalog.initialize(
          "keys",
          Map.of("uri", other.url() + "/iceberg/main", "credential", "java:" + key("java")));
      assertThat(catalog.listNamespaces()).map(Object::toString).containsExactly("sales");
      run(admin, "keys", "revoke", "java").succeeded();
      assertThatThrownBy(catalog::listNamespaces).hasMessageContaining("revoked");
    }
  }

  @Test
  void wrongGuessesAreLimitedAndLockOutNoRightKey() {
    try (NodeProcess guessed = node(DATABASE).start()) {
      assertThat(
              IntStream.range(0, 30)
                  .map(
                      i ->
                          as(guessed, "refcache_key_%064x".formatted(i))
                              .get("/api/v2/config")
                              .status())
                  .boxed())
          .startsWith(401)
          .endsWith(429);
      as(guessed, admin).get("/api/v2/config").ok();
      guessed.stop();
    }
  }

  @Test
  void anExportCarriesKeysAndGrantsButBringsBackNoRevokedOne() {
    String key = key("kept");
    run(admin, "grant", "read", "sales", "--to", "kept").succeeded();
    Path file = Reaper.temporaryFolder("export").resolve("all.gz");
    Run.of(DATABASE.settings(), "export", file).succeeded();
    var copy = TestDatabase.create();
    Run.of(copy.settings(), "import", file).succeeded();

    try (NodeProcess restored = node(copy).start()) {
      as(restored, key).get(ORDERS).ok();
      as(restored, admin).send("DELETE", "/api/access/keys/kept", null).ok();
      Run.of(copy.settings(), "import", file);
      assertThat(as(restored, key).get(ORDERS).status()).isEqualTo(401);
    }
  }

  @Test
  void theBrowserSignsInWithAKeyAndShowsWhoMayDoWhat() {
    run(admin, "grant", "write", "sales.web", "--to", "<b>site</b>", "--on", "web-*").succeeded();
    try (var browser = new Browser()) {
      browser.open(one.url() + "/ui/#/access");
      browser.type("input[name=key]", "refcache_key_0" + Browser.ENTER);
      browser.expect(".problem", "no key of this catalog");
      browser.enter("input[name=key]", "admin:" + admin + " ");
      browser.expect("#me", "You are admin");
      browser.expect("#grants", "<b>site</b> reads and writes sales.web", "on web-*");
      browser.expect("#keys", "admin refcache-admin");
      browser.shoot("access");
      assertThat(browser.run("return JSON.stringify(sessionStorage)").asText())
          .doesNotContain(admin);
      browser.click("Activity");
      browser.expect("#changes", "admin: Granted write sales.web");
      browser.click("Sign out");
      browser.expect("main", "Use this key");
    }
  }

  @Test
  void aGrantThatWouldNotBeEnforcedIsRefused() {
    try (var issuer = new TestIssuer();
        NodeProcess open = new NodeProcess(TestDatabase.create());
        NodeProcess unruled =
            TestKeys.protect(issuer.protect(new NodeProcess(TestDatabase.create())))) {
      NodeProcess.startAll(open, unruled);
      for (NodeProcess node : List.of(open, unruled)) {
        Run.of(
                Map.of(),
                "grant",
                "read",
                "sales",
                "--to",
                "all",
                "--url",
                node.url(),
                "--token",
                TestKeys.ADMIN)
            .failedWith("enforced", ".enabled=true");
      }
    }
  }

  private static NodeProcess node(TestDatabase database) {
    return new NodeProcess(database)
        .set("nessie.server.authentication.enabled", true)
        .set("nessie.catalog.default-warehouse", "first")
        .set("nessie.catalog.warehouses.first.location", LAKES.resolve("first"))
        .set("nessie.catalog.warehouses.second.location", LAKES.resolve("second"));
  }

  private static TestClient as(NodeProcess node, String key) {
    return TestKeys.as(node, key);
  }

  private static Run run(String key, String... words) {
    return Run.of(
        Map.of(),
        Stream.concat(Stream.of(words), Stream.of("--url", one.url(), "--token", key)).toArray());
  }

  private static String key(String name) {
    return run(admin, "keys", "create", name, "--role", name).succeeded().out().strip();
  }

  private static List<Integer> statuses(String key, String path) {
    return Stream.of(other, one).map(node -> as(node, key).get(path).status()).toList();
  }

  private static Reply create(String key, String branch, String table, Object... more) {
    String[] parts = table.split("\\.", -1);
    return as(other, key)
        .post(
            "/iceberg/v1/%s/namespaces/%s/tables".formatted(branch, parts[0]),
            Rest.table(parts[1], more));
  }

  private static Reply token(String name, String key) {
    return new TestClient(other.url())
        .forLoad()
        .withHeader("Content-Type", "application/x-www-form-urlencoded")
        .post(
            "/iceberg/v1/oauth/tokens",
            "grant_type=client_credentials&scope=catalog&client_id=%s&client_secret=%s"
                .formatted(name, key));
  }
}

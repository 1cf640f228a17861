package io.refcache.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.Browser;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.PrefixProxy;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The jobs of the catalog browser, in Chromium and behind a path prefix. Each test has branches of
 * its own.
 */
class BrowserIT {
  @AutoClose private static NodeProcess node;
  @AutoClose private static PrefixProxy ingress;
  @AutoClose private static Browser browser;
  private static long keys;

  @BeforeAll
  static void start() throws IOException {
    node =
        new NodeProcess(TestDatabase.create())
            .set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("lake"))
            .set("nessie.server.authorization.enabled", true)
            .set(
                "nessie.server.authorization.rules.all",
                "ref != 'locked' || op != 'DELETE_REFERENCE'")
            .set("refcache.ui.hosts", "Catalog.example")
            .launch();
    browser = new Browser();
    ingress = new PrefixProxy("/catalog", node.awaitReady().url());
    var catalog = Rest.catalog(node.url() + "/iceberg/main");
    catalog.createNamespace(Namespace.of("shop"));
    for (String name : List.of("customers", "orders", "returns")) {
      catalog.createTable(TableIdentifier.of("shop", name), Engine.SCHEMA);
      append("main", name, 400);
    }
    table("main", "orders").updateSpec().addField(Expressions.bucket("key", 2)).commit();
    IntStream.of(250, 700, 150).forEach(rows -> append("main", "orders", rows));
    catalog
        .buildView(TableIdentifier.of("shop", "recent"))
        .withSchema(Engine.SCHEMA)
        .withDefaultNamespace(Namespace.of("shop"))
        .withQuery("spark", "select * from orders where part < 2")
        .create();
  }

  @Test
  void browsingLeadsFromTheRootToATableAndAView() {
    browser.open(ingress.url() + "/");
    browser.click("shop");
    browser.expect("#entries", "customers table", "recent view");
    browser.shoot("tables");
    browser.click("orders");
    browser.expect(
        "main",
        "Rows 1,500",
        "Snapshots 4",
        "note string",
        "Partitioned by bucket[2](key)",
        "gc.enabled false",
        "append (150 rows added)",
        "Reads");
    assertThat(browser.run("return document.querySelectorAll('.chart circle').length").asInt())
        .isEqualTo(4);
    browser.shoot("table");
    browser.inDarkMode(() -> browser.shoot("table-dark"));
    browser.click("Catalog");
    browser.type("input[name=q]", "RECE");
    browser.eventually(
        () -> assertThat(browser.texts("#entries li")).containsExactly("shop.recent view"));
    browser.click("shop.recent");
    browser.expect("main", "SQL (spark)", "where part < 2");
    browser.click("Connect");
    browser.expect(
        "main",
        "load_catalog(uri=\"" + ingress.url() + "/iceberg/main\")",
        "lake.uri=" + ingress.url(),
        "rest-catalog.uri=" + ingress.url());
    browser.shoot("connect");
    assertThat(browser.run("return performance.getEntriesByType('resource').map(e => e.name)"))
        .allMatch(url -> url.asText().startsWith(ingress.url()));
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void aReviewExplainsEachTableAndMergesJustWhatWasShown() {
    for (String branch : List.of("prod", "nightly-load")) {
      branch(branch);
      append(branch, "orders", branch.equals("prod") ? 30 : 1200);
      table(branch, "customers")
          .updateSchema()
          .addColumn("city", branch.equals("prod") ? Types.LongType.get() : Types.StringType.get())
          .commit();
    }
    append("nightly-load", "returns", 45);
    open("review?source=nightly-load&into=prod");
    browser.expect("#verdict", "1 conflict to settle", "gave the name 'city' to different columns");
    browser.expect(
        "#diff",
        "What nightly-load did +1,200 −0 rows (1,500 → 2,700)",
        "What prod did +30 −0 rows",
        "prod after the merge combined +1,200 −0 rows (1,530 → 2,730)");
    browser.expect("#verdict", "+ city string", "+ city long", "To lose nothing");
    browser.shoot("review");
    browser.asPhone(375, () -> fits("review-phone"));

    append("nightly-load", "returns", 7);
    browser.expect(".notice", "has moved since this review began");
    browser.click("Take that of nightly-load");
    browser.expect("#verdict", "This can be merged.");
    browser.click("Merge");
    browser.expect("dialog", "shop.customers loses what prod did", "+ city long");
    table("prod", "customers").updateProperties().set("unseen", "yes").commit();
    browser.shoot("dialog");
    browser.click("Cancel");
    browser.expect(
        "#verdict", "prod has changed a table since you chose a side", "1 conflict to settle");
    open(browser.run("return location.hash.slice(2)").asText());
    browser.expect("#verdict", "prod has changed a table since you chose a side");
    browser.click("Take that of nightly-load");
    browser.expect("#verdict", "This can be merged.");
    browser.click("Merge");
    browser.expect("dialog[open]", "Merge");
    browser.click("Merge");
    browser.expect("#verdict", "Merged as", "prod has all of this.");
    String reviewed = browser.run("return location.hash.slice(2)").asText();

    assertThat(table("prod", "customers").schema().findField("city")).isNotNull();
    assertThat(table("prod", "orders").currentSnapshot().summary())
        .containsEntry("total-records", "2730");
    assertThat(table("prod", "returns").currentSnapshot().summary())
        .containsEntry("total-records", "445");

    open("history?ref=prod");
    browser.expect("#history", "Merged nightly-load", "append (45 rows added)", "shop.customers");
    assertThat(browser.run("return document.querySelectorAll('circle.lane-1').length").asInt())
        .isEqualTo(3);
    browser.shoot("history");
    browser.asPhone(375, () -> fits("history-phone"));
    browser.enter("#history .subject", "");
    browser.expect("#diff", "+45 −0 rows");
    browser.shoot("commit");
    browser.click("Revert");
    browser.expect("dialog[open]", "Revert");
    browser.click("Revert");
    browser.expect("#history li:first-child", "Revert");
    assertThat(table("prod", "orders").currentSnapshot().summary())
        .containsEntry("total-records", "1530");
    browser.click("Activity");
    browser.expect("#changes", "reverted a commit on prod", "merged into prod from nightly-load");
    browser.shoot("changes");

    open(reviewed);
    browser.expect("#verdict", "prod lacks some of these changes");
    browser.expect("#diff", "shop.orders reverted since");
  }

  /** Its pictures are those of the guide to backfills. */
  @Test
  void aBackfillMergesBesideLoadsAndIsRefusedBesideACorrection() {
    var orders = TableIdentifier.of("web", "orders");
    Function<String, Table> on =
        branch -> Rest.catalog(node.url() + "/iceberg/" + branch).loadTable(orders);
    branch("sales");
    var catalog = Rest.catalog(node.url() + "/iceberg/sales");
    catalog.createNamespace(orders.namespace());
    var schema = new Schema(Types.NestedField.optional(1, "day", Types.StringType.get()));
    catalog.createTable(orders, schema, PartitionSpec.builderFor(schema).identity("day").build());
    load(on.apply("sales"), "mon", 1200);
    node.api().createBranch("cities", node.api().head("sales")).ok();
    on.apply("cities").updateSchema().addColumn("city", Types.StringType.get()).commit();
    load(on.apply("cities"), "mon", 1200);
    load(on.apply("sales"), "tue", 900);

    open("review?source=cities&into=sales");
    browser.expect("#diff", "sales after the merge combined +1,200 −1,200 rows (2,100 → 2,100)");
    browser.shoot("backfill");

    load(on.apply("sales"), "mon", 1150);
    browser.expect("#verdict", "1 conflict", "the partition day=mon");
    browser.shoot("refused");
    browser.click("Take that of cities");
    browser.expect("#verdict", "sales after the merge +1,200 −2,050 rows (2,050 → 1,200)");
    browser.click("Merge");
    browser.expect("dialog[open]", "web.orders loses what sales did", "+2,050 −1,200 rows");
    browser.shoot("losses");
    browser.click("Cancel");
  }

  /** Appends to a new day, and else overwrites. A merge opens no data file, so none is written. */
  private static void load(Table table, String day, int rows) {
    DataFile file =
        DataFiles.builder(table.spec())
            .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
            .withPartitionPath("day=" + day)
            .withFileSizeInBytes(1)
            .withRecordCount(rows)
            .build();
    boolean isNew =
        Iterables.isEmpty(table.newScan().filter(Expressions.equal("day", day)).planFiles());
    (isNew ? table.newAppend().appendFile(file) : table.newReplacePartitions().addFile(file))
        .commit();
  }

  @Test
  void choicesOutlastANewCommitAndALeftOutTableIsNamedBeforeItsBranchGoes() {
    branch("target");
    branch("backfill");
    Rest.catalog(node.url() + "/iceberg/backfill")
        .renameTable(TableIdentifier.of("shop", "returns"), TableIdentifier.of("shop", "refunds"));
    append("backfill", "customers", 3);
    open("review?source=backfill&into=target");
    browser.expect("#diff", "renamed from shop.returns to shop.refunds");
    assertThat(browser.texts("#diff .sides")).hasSize(2);
    browser.click("Keep that of target");
    browser.expect("#diff", "target after the merge As it is");

    append("backfill", "orders", 5);
    browser.click("Review its latest state");
    browser.expect("#diff", "shop.orders", "target after the merge As it is");
    browser.expect("#verdict", "This can be merged.");
    browser.click("Merge");
    browser.expect("dialog[open]", "shop.customers loses what backfill did", "+3 −0 rows");
    browser.click("Merge");

    browser.expect("#diff", "shop.customers left out", "shop.orders merged");
    browser.shoot("merged");
    browser.click("Delete");
    browser.expect("dialog[open]", "alone in holding some data");
    browser.click("Cancel");
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void aPageOfChangesThatARestoreHasUndoneLeadsToTheFirst() {
    String cursor = new TestClient(node.url()).get("/api/changes?max-records=1").text("/cursor");
    open("changes?page=999999" + cursor.substring(cursor.indexOf('-')));
    browser.expect(".problem", "the database was restored");
    browser.click("First page");
    browser.expect("#changes", "Someone");
  }

  @Test
  void aBranchIsCreatedDeletedAndRestoredAndADenialIsExplained() {
    open("branches");
    browser.enter("button.primary", "");
    browser.expect("dialog", "New branch");
    browser.press("team/x" + Browser.ENTER);
    browser.eventually(
        () ->
            assertThat(browser.texts("#refs li"))
                .singleElement()
                .asString()
                .contains("team/x", "0 ahead"));
    node.api().commitTable("team%2Fx", node.api().head("team%2Fx"), "own").ok();
    browser.expect("#refs", "1 ahead", "used just now");

    browser.click("Delete");
    browser.expect("dialog", "1 commit that main lacks");
    node.api().ref("team%2Fx").ok();
    browser.click("Delete");
    browser.expect("main", "There are none");
    browser.click("Deleted");
    browser.click("Restore");
    browser.expect("dialog[open]", "Restore");
    browser.click("Restore");
    browser.expect("#refs", "team/x", "1 ahead");
    browser.click("Deleted");
    browser.eventually(() -> assertThat(browser.text("main")).doesNotContain("Loading", "team/x"));

    branch("locked");
    open("branches?q=locked");
    browser.click("Delete");
    browser.expect("dialog[open]", "Delete");
    browser.click("Delete");
    browser.expect("dialog", "You may not do this.", "DELETE_REFERENCE");
    open("branches");
    browser.expect("#refs", "locked", "used");
    browser.shoot("branches");
    browser.asPhone(375, () -> fits("branches-phone"));
  }

  @Test
  void aPageFollowsCommitsAndKeepsItsPlaceAndUsersTextStaysText() {
    String markup = "<img src=x onerror=alert(1)> a+b&c%#?";
    node.api().createBranch("live", TestClient.EMPTY).ok();
    open("tables?ref=live");
    browser.expect("#first-table", "/catalog/iceberg/live");
    browser.shoot("empty");
    node.api()
        .commit(
            "live",
            TestClient.EMPTY,
            markup,
            IntStream.range(0, 150)
                .mapToObj(i -> TestClient.putTable(i == 0 ? markup : "t" + (100 + i), null, 1))
                .toList())
        .ok();
    browser.expect("#entries", markup);

    browser.run(
        "scrollTo(0, 1500); getSelection().selectAllChildren(document.querySelectorAll('#entries a')[45])");
    String place = "return getSelection().anchorNode.getBoundingClientRect().top";
    double before = browser.run(place).asDouble();
    node.api().commitTable("live", node.api().head("live"), "a-first").ok();
    browser.expect("#entries", "a-first");
    assertThat(browser.run("return String(getSelection())").asText()).isEqualTo("t145");
    assertThat(browser.run(place).asDouble()).isBetween(before - 2, before + 2);

    browser.click("Next page →");
    browser.eventually(() -> assertThat(browser.texts("#entries li")).hasSize(51));
    browser.click("First page");
    browser.click(markup);
    browser.expect("#commits", markup);
    browser.enter("#ref", "nowhere");
    browser.expect(".problem", "nowhere");
    assertThat(browser.run("return document.images.length").asInt()).isZero();
  }

  @Test
  void aTablesPageListsItsSnapshotsByTheirWholeIds() {
    branch("many");
    IntStream.range(0, 8).forEach(i -> append("many", "orders", 5));
    Table orders = table("many", "orders");
    orders.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
    long first = orders.history().get(0).snapshotId();
    orders.manageSnapshots().createTag("audited", first).commit();

    open("table?ref=many&key=shop.orders");

    browser.expect(
        "#snapshots tbody tr:first-child",
        orders.currentSnapshot().snapshotId() + " current",
        "delete −1,540 0");
    assertThat(browser.texts(".legend li")).containsExactly("append", "delete");
    browser.shoot("snapshots");
    browser.click("Older snapshots →");
    browser.expect("#snapshots tbody tr:last-child", first + " tag audited", "append +400 400");
    browser.click("Older →");
    browser.expect("#commits", "Create table shop.orders");
    assertThat(browser.text("#commits")).doesNotContain("Older");

    open("table?key=shop.customers");
    browser.expect("#chart", "0 to 400", "append");
    browser.asPhone(375, () -> browser.shoot("one-snapshot-phone"));
  }

  @Test
  void aTableIsFollowedThroughARenameAndADropAndLinksOutliveTheirBranch() {
    branch("moves");
    String before = node.api().head("moves");
    var catalog = Rest.catalog(node.url() + "/iceberg/moves");
    catalog.renameTable(
        TableIdentifier.of("shop", "returns"), TableIdentifier.of("shop", "refunds"));

    open("table?ref=moves&key=shop.returns");
    browser.expect("#fate", "Renamed to shop.refunds by anonymous just now");
    browser.click("shop.refunds");
    browser.expect(
        "#commits", "Rename table", "append (400 rows added)", "Create table shop.returns");

    catalog.dropTable(TableIdentifier.of("shop", "refunds"), false);
    browser.expect("#fate", "Dropped by anonymous");
    browser.expect("#commits", "Drop table shop.refunds", "Create table shop.returns");
    browser.shoot("dropped");
    browser.click("Show it as it was");
    browser.expect("main", "Rows 400");

    node.api().delete("moves", node.api().head("moves")).ok();
    open("table?ref=moves@" + before + "&key=shop.returns");
    browser.expect("main", "moves is gone", "Rows 400", "Create table shop.returns");
    open("table?ref=moves&key=shop.customers");
    browser.expect("main", "moves was deleted just now", "Rows 400");
    open("review?source=moves");
    browser.expect("main", "moves is gone", "This can be merged.", "shop.returns", "table removed");
    branch("moves");
    open(browser.run("return location.hash.slice(2)").asText());
    browser.expect(
        "main", "moves has moved", "This can be merged.", "shop.returns", "table removed");
    browser.shoot("deleted-branch");
  }

  @Test
  void oddNamesAndPlacesAreShownAndFoundByAnyPart() {
    branch("odd-names");
    TestClient rest = Rest.client(node, "odd-names");
    rest.post("/namespaces", Rest.namespace("odd")).ok();
    rest.post("/namespaces/odd/tables", Rest.table("v1.2")).ok();
    rest.post("/namespaces/odd/tables", Rest.table("..")).ok();
    node.api().commitTable("odd-names", node.api().head("odd-names"), "odd.far").ok();

    open("tables?ref=odd-names&in=odd");
    browser.click("..");
    browser.expect("#schema", "id long");
    open("table?ref=odd-names&key=odd.far");
    browser.expect("main", "outside this server's warehouses", "file:/tables/odd.far");
    assertThat(browser.text(".problem")).isEmpty();
    open("tables?ref=odd-names&in=absent");
    browser.expect("main", "There is no namespace absent");
    open("table?ref=odd-names&key=odd.absent");
    browser.expect("#fate", "There is no table or view of this name");

    for (String filter :
        List.of("table=odd.v1.2", "table=V1.", "table=1.2&name=d-nam", "table=v1&name=odd-names")) {
      open("changes?" + filter);
      browser.eventually(
          () -> assertThat(browser.texts("#changes .tag")).containsExactly("odd.v1.2"));
    }
    open("changes?table=v1&name=main");
    browser.expect("main", "None is on record");
  }

  @Test
  void theRefPickerTakesOneNameAfterAnotherAndOneThatIsLeftWithTab() {
    branch("dev");
    branch("stage");
    open("tables");
    browser.expect("#entries", "shop");
    for (String name : List.of("dev", "main", "stage")) {
      browser.enter("#ref", name);
      browser.eventually(() -> assertThat(hash()).isEqualTo("#/tables?ref=" + name));
    }

    open("review?source=dev");
    browser.expect("#verdict", "main has all of this");
    browser.type("#into", "stage" + Browser.TAB);
    browser.expect("#verdict", "stage has all of this");
  }

  @Test
  void goingBackReturnsToTheRowThatWasLeft() {
    node.api().createBranch("long", TestClient.EMPTY).ok();
    var tables = IntStream.range(100, 200).mapToObj(i -> TestClient.putTable("t" + i, null, 1));
    node.api().commit("long", TestClient.EMPTY, "Many", tables.toList()).ok();
    open("tables?ref=long");
    browser.expect("#entries", "t190");
    String top = "return document.querySelectorAll('#entries a')[90].getBoundingClientRect().top";
    browser.run("document.querySelectorAll('#entries a')[90].scrollIntoView({block: 'center'})");
    double before = browser.run(top).asDouble();
    browser.click("t190");
    browser.expect("#commits", "Many");

    browser.run("history.back()");

    browser.expect("a:focus", "t190");
    assertThat(browser.run(top).asDouble()).isBetween(before - 2, before + 2);
  }

  @Test
  void timesAgeOnAnOpenPageAndCanBeExactWithoutAMouse() {
    branch("fresh");
    open("changes?name=fresh");
    browser.expect("#changes time", "just now");

    browser.run("const now = Date.now; Date.now = () => now() + 3 * 3600_000");

    browser.expect("#changes time", "3 h ago");
    browser.type("#exact input", " ");
    browser.eventually(
        () -> assertThat(browser.text("#changes time")).containsPattern(":\\d\\d:\\d\\d"));
    browser.type("#exact input", " ");
    browser.expect("#changes time", "3 h ago");
  }

  private static String hash() {
    return browser.run("return location.hash").asText();
  }

  @Test
  void anotherSiteCannotChangeTheCatalog() {
    String create =
        "return fetch(arguments[0] + '/api/v2/trees?type=BRANCH&name=' + arguments[1], {method: 'POST', mode: 'no-cors',"
            + " body: new Blob([JSON.stringify({type: 'BRANCH', name: 'main', hash: arguments[2]})])}).then(answer => answer.text())";
    String port = ":" + node.port();
    // A page with no policy of its own.
    browser.open("http://other.example" + port + "/api/v2/config");
    browser.run(create, node.url(), "forged", TestClient.EMPTY);
    browser.run(create, "http://catalog.example" + port, "forged", TestClient.EMPTY);
    assertThat(browser.run(create, "", "forged", TestClient.EMPTY).asText())
        .contains("Add other.example to refcache.ui.hosts");
    assertThat(
            browser
                .run(
                    create.replace(
                        "mode: 'no-cors'",
                        "mode: 'same-origin', referrerPolicy: 'no-referrer', headers: {'X-Forwarded-Host': 'null'}"),
                    "",
                    "forged",
                    TestClient.EMPTY)
                .asText())
        .contains("FORBIDDEN");
    assertThat(node.api().ref("forged").status()).isEqualTo(404);
    assertThat(node.metric("refcache_requests_total", "route=cross_site", "status=4xx"))
        .isGreaterThanOrEqualTo(4);

    browser.open("http://catalog.example" + port + "/api/v2/config");
    browser.run(create, "", "allowed", TestClient.EMPTY);
    node.api().ref("allowed").ok();
  }

  @Test
  void aSiteThatPointsItsNameAtTheServerReadsNothing() {
    // Whatever a page can do to pass for another client, or for one behind a proxy.
    String read =
        "return fetch(arguments[0], {referrerPolicy: 'no-referrer', headers: arguments[1] ? {'User-Agent': 'curl/8',"
            + " 'Accept-Language': '', 'Sec-Fetch-Mode': 'cors', 'X-Forwarded-Proto': 'https', 'X-Forwarded-Host': 'localhost',"
            + " Authorization: 'Bearer any'} : {}}).then(answer => answer.status)";
    Map.of(
            node.port(), List.of("/api/v2/trees", "/iceberg/v1/config", "/ui/"),
            node.managementPort(),
                List.of("/status/refs.json", "/status", "/q/metrics", "/q/health/ready"))
        .forEach(
            (port, paths) -> {
              for (String host : List.of("other.example", "catalog.example", "127.0.0.1")) {
                browser.open("http://" + host + ":" + port + paths.get(0));
                for (String path : paths) {
                  for (boolean disguised : List.of(false, true)) {
                    assertThat(browser.run(read, path, disguised).asInt())
                        .as(host + path)
                        .isEqualTo(host.equals("other.example") ? 403 : 200);
                  }
                }
              }
            });
  }

  private static void open(String view) {
    browser.open(ingress.url() + "/ui/#/" + view);
  }

  private static void fits(String name) {
    browser.shoot(name);
    assertThat(
            browser
                .run(
                    "return [document.documentElement, ...document.querySelectorAll('section')].every(e => e.scrollWidth <= e.clientWidth)")
                .asBoolean())
        .as(name)
        .isTrue();
  }

  private static void branch(String name) {
    node.api().createBranch(name, node.api().head("main")).ok();
  }

  private static Table table(String branch, String name) {
    return Rest.catalog(node.url() + "/iceberg/" + branch)
        .loadTable(TableIdentifier.of("shop", name));
  }

  private static void append(String branch, String name, int rows) {
    var engine = new Engine(table(branch, name));
    engine.append(Stream.generate(() -> engine.row(++keys, keys)).limit(rows).toList());
  }
}

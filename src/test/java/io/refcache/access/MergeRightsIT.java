package io.refcache.access;

import static io.refcache.access.GuardedCatalog.assertDenied;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.settings.AccessSettings;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * What merges, new branches and messages may tell and do, for callers who are confined to a
 * namespace or to some branches.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MergeRightsIT {
  private static final String RULE = AccessSettings.RULES;
  private static final TableIdentifier PAY = TableIdentifier.of("people", "pay");
  private static final TableIdentifier ORDERS = TableIdentifier.of("sales", "orders");

  @AutoClose private final TestIssuer issuer = new TestIssuer();

  @AutoClose
  private final NodeProcess node =
      issuer
          .protect(new NodeProcess(TestDatabase.create()))
          .set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("lake"))
          .set(AccessSettings.RULES_ENABLED, true)
          .set(RULE + "admin", "role == 'admin'")
          .set(
              RULE + "browse",
              "op in ['VIEW_REFERENCE', 'READ_ENTRIES', 'LIST_COMMIT_LOG'] && ref != 'takeover'")
          .set(
              RULE + "picker",
              "role == 'picker' && (ref == 'picked' || (op.startsWith('READ_') && path != 'people.pay'))")
          .set(
              RULE + "read",
              "role == 'sales' && op.startsWith('READ_') && (path == 'sales' || path.startsWith('sales.'))")
          .set(
              RULE + "write",
              "role == 'sales' && ref.startsWith('sales-') && (path in ['', 'sales'] || path.startsWith('sales.'))")
          .set(
              RULE + "publish",
              "role == 'sales' && ref == 'release' && (op == 'MERGE_INTO_REFERENCE' || path.startsWith('sales.'))")
          .set(RULE + "reader", "role == 'reader' && ref == 'open' && op.startsWith('READ_')")
          .set(RULE + "team", "role == 'team' && ref.startsWith('team-')")
          .set(
              RULE + "most",
              "role == 'most' && (ref.startsWith('most-') || (op.startsWith('READ_') && path != 'people.gone'))")
          .start();

  private final TestClient admin = as("admin");
  private final TestClient sales = as("sales");
  private long rows;

  @BeforeAll
  void fill() {
    RESTCatalog catalog = catalog("admin", "main");
    for (TableIdentifier table : List.of(PAY, ORDERS, TableIdentifier.of("people", "gone"))) {
      if (!catalog.namespaceExists(table.namespace())) {
        catalog.createNamespace(table.namespace());
      }
      catalog.createTable(table, Engine.SCHEMA);
    }
    catalog.dropTable(TableIdentifier.of("people", "gone"), false);
  }

  @Test
  void aConfinedTeamRefreshesItsBranchAgainAndAgainButCannotLeaveHiddenChangesOut() {
    sales.createBranch("sales-dev", admin.head("main")).ok();
    for (int round = 0; round < 3; round++) {
      append("admin", "main", PAY);
      append("admin", "main", ORDERS);
      append("sales", "sales-dev", ORDERS);
      // This keeps the table from being taken as it is, so that its two lineages differ from now
      // on.
      catalog("admin", "main")
          .loadTable(PAY)
          .updateProperties()
          .set("refcache.merge.tables", "safe")
          .commit();
      Map<String, Object> drop =
          Map.of(
              "fromRefName", "main", "fromHash", admin.head("main"), "defaultKeyMergeMode", "DROP");
      assertDenied(
          sales.post("/trees/sales-dev@" + admin.head("sales-dev") + "/history/merge", drop),
          "UPDATE_ENTITY on reference 'sales-dev'");

      assertThat(merge(sales, "main", "sales-dev").ok().body())
          .contains("orders")
          .doesNotContain("people");
    }
    int pay = new Engine(catalog("admin", "main").loadTable(PAY)).rows().size();
    merge(admin, "sales-dev", "main").ok();
    assertThat(new Engine(catalog("admin", "main").loadTable(PAY)).rows()).hasSize(pay);
  }

  @Test
  void aConfinedTeamRefreshesAfterOthersHaveChangedAHiddenTableOnItsBranch() {
    admin.createBranch("trunk", admin.head("main")).ok();
    sales.createBranch("sales-touched", admin.head("trunk")).ok();
    append("admin", "sales-touched", PAY);
    int before = rowsOf("trunk", PAY);
    append("admin", "trunk", PAY);

    Reply weaker =
        sales.post(
            "/trees/sales-touched@" + admin.head("sales-touched") + "/history/merge?mode=snapshot",
            Map.of("fromRefName", "trunk", "fromHash", admin.head("trunk")));
    assertThat(weaker.status()).as(weaker.body()).isEqualTo(409);
    assertThat(merge(sales, "trunk", "sales-touched").ok().body())
        .doesNotContain("people", "combinedTables");
    assertThat(rowsOf("sales-touched", PAY)).isEqualTo(before + 2);
  }

  @Test
  void aTablesOtherNameShowsNothingThatWasDoneUnderAHiddenOne() {
    var shared = TableIdentifier.of("sales", "shared");
    String fork = admin.head("main");
    admin.createBranch("secrets", fork).ok();
    append("admin", "secrets", PAY);
    String secret = admin.head("secrets");
    sales.createBranch("sales-shared", fork).ok();
    // Through Nessie's API, which leaves the content as it is.
    Object content = admin.content("sales-shared", "people.pay").ok().json().get("content");
    List<Map<String, Object>> rename =
        List.of(
            Map.of("type", "DELETE", "key", Map.of("elements", List.of("people", "pay"))),
            Map.of(
                "type",
                "PUT",
                "key",
                Map.of("elements", List.of("sales", "shared")),
                "content",
                content));
    admin.commit("sales-shared", fork, "Rename", rename).ok();
    sales.createBranch("sales-published", secret).ok();
    catalog("admin", "sales-published")
        .loadTable(PAY)
        .newDelete()
        .deleteFromRowFilter(Expressions.alwaysTrue())
        .commit();
    catalog("admin", "sales-published").renameTable(PAY, shared);

    for (Reply reply :
        List.of(
            merge(sales, "secrets", "sales-shared"),
            transplant(sales, "secrets", "sales-shared"),
            sales
                .at(node.url())
                .post(
                    "/api/restore",
                    Map.of(
                        "branch",
                        "sales-published",
                        "hash",
                        secret,
                        "key",
                        Map.of("elements", List.of("sales", "shared")))))) {
      assertThat(reply.status()).as(reply.body()).isEqualTo(403);
      assertThat(reply.text("/message")).contains("you could then read").doesNotContain("people");
    }

    // A rename through Iceberg REST changes the table, and to combine takes the right to read.
    sales.createBranch("sales-moved", fork).ok();
    catalog("admin", "sales-moved").renameTable(PAY, shared);
    Reply combined = merge(sales, "secrets", "sales-moved");
    assertThat(combined.status()).as(combined.body()).isEqualTo(409);
    assertThat(combined.body()).doesNotContain("people");

    // Nor does a refresh bring the branch's hidden rows under the source's new name.
    sales.createBranch("sales-own", secret).ok();
    append("admin", "sales-shared", shared);
    assertThat(merge(sales, "sales-shared", "sales-own").status()).isEqualTo(403);
  }

  @Test
  void aRenamedTableLeadsToNoMetadataOfItsHiddenName() {
    var open = TableIdentifier.of("sales", "open");
    admin.createBranch("scrubbed", admin.head("main")).ok();
    Table pay = catalog("admin", "scrubbed").loadTable(PAY);
    pay.updateProperties().set("note", "secret").commit();
    pay.updateProperties().remove("note").commit();
    for (String branch : List.of("renaming", "idle", "busy")) {
      admin.createBranch(branch, admin.head("scrubbed")).ok();
    }
    append("admin", "busy", PAY);
    int before = rowsOf("busy", PAY);
    assertThat(logOf("busy", PAY)).isNotEmpty();

    catalog("admin", "renaming").renameTable(PAY, open);
    merge(admin, "renaming", "idle").ok();
    merge(admin, "renaming", "busy").ok();

    for (String branch : List.of("renaming", "idle", "busy")) {
      assertThat(logOf(branch, open)).as(branch).isEmpty();
    }
    assertThat(rowsOf("busy", open)).isEqualTo(before);
  }

  /** As the stored file has it, which a reader can fetch. */
  private List<TableMetadata.MetadataLogEntry> logOf(String branch, TableIdentifier name) {
    var table = (BaseTable) catalog("admin", branch).loadTable(name);
    String file = table.operations().current().metadataFileLocation();
    return TableMetadataParser.read(table.io(), file).previousFiles();
  }

  @Test
  void aQuotedMessageDoesNotNameAHiddenTableThatTheCommitChangesUnderAnotherName() {
    admin.createBranch("quoted", admin.head("main")).ok();
    admin.createBranch("quoting", admin.head("main")).ok();
    append("admin", "quoted", PAY);
    catalog("admin", "quoting").renameTable(PAY, TableIdentifier.of("people", "wages"));
    transplant(admin, "quoted", "quoting").ok();
    admin
        .at(node.url())
        .post("/api/revert", Map.of("branch", "quoting", "hash", admin.head("quoting")))
        .ok();

    assertThat(admin.messages("quoting").subList(0, 2))
        .allMatch(text -> text.contains("people.pay"));
    assertThat(sales.get("/trees/quoting/history?fetch=ALL").ok().body()).doesNotContain("people");
  }

  @Test
  void aRightToMergeIntoAnothersBranchCoversOnlyOnesOwnKeys() {
    admin.createBranch("release", admin.head("main")).ok();
    append("admin", "main", PAY);
    assertDenied(merge(sales, "main", "release"), "UPDATE_ENTITY on reference 'release'");
  }

  @Test
  void takingCommitsShowsNothingThatTheSourceHides() {
    TestClient team = as("team");
    String main = admin.head("main");
    team.post("/trees?type=BRANCH&name=team-empty", Map.of("type", "DETACHED", "hash", EMPTY)).ok();
    Map<String, Object> source = Map.of("type", "BRANCH", "name", "main", "hash", main);
    List<String> first =
        List.of(
            Iterables.getLast(admin.get("/trees/main/history").json().findValuesAsText("hash")));
    for (Reply reply :
        List.of(
            team.post("/trees?type=BRANCH&name=team-copy", source),
            team.post("/trees?type=TAG&name=team-tag", source),
            team.send("PUT", "/trees/team-empty@" + EMPTY, source),
            team.merge("team-empty", EMPTY, "main", main),
            team.post(
                "/trees/team-empty@" + EMPTY + "/history/transplant",
                Map.of("fromRefName", "main", "hashesToTransplant", first)),
            // The history has a dropped table that the tip lacks.
            as("most").post("/trees?type=BRANCH&name=most-copy", source))) {
      assertThat(reply.status()).as(reply.body()).isEqualTo(403);
      assertThat(reply.text("/message"))
          .contains("on reference 'main', for something that you could then read")
          .doesNotContain("people");
    }
  }

  @Test
  void theOutcomeOfAMergeTellsNothingThatItsSourceHides() {
    TestClient team = as("team");
    team.post("/trees?type=BRANCH&name=team-probe", Map.of("type", "DETACHED", "hash", EMPTY)).ok();
    for (var option :
        List.of(Map.entry("dryRun", "true"), Map.entry("defaultKeyMergeMode", "DROP"))) {
      var body =
          Map.of(
              "fromRefName",
              "main",
              "fromHash",
              admin.head("main"),
              option.getKey(),
              option.getValue());
      TestClient retrying = team.withHeader("Idempotency-Key", UUID.randomUUID().toString());
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThat(retrying.post("/trees/team-probe@" + EMPTY + "/history/merge", body).ok().body())
            .doesNotContain("people");
      }
    }

    admin.createBranch("open", admin.head("main")).ok();
    admin.createBranch("closed", admin.head("main")).ok();
    append("admin", "open", ORDERS);
    append("admin", "closed", ORDERS);
    String path = "/trees/open@" + admin.head("open") + "/history/merge?explain=true";
    var underAnotherName =
        Map.of("fromRefName", "open", "fromHash", admin.head("closed"), "dryRun", true);
    assertThat(admin.post(path, underAnotherName).ok().body()).contains("orders", "combinedTables");
    assertThat(as("reader").post(path, underAnotherName).body())
        .contains("CONFLICT")
        .doesNotContain("orders", "combinedTables");
  }

  @Test
  void noMessageNamesAHiddenTable() {
    admin.createBranch("both", admin.head("main")).ok();
    append("admin", "both", ORDERS);
    append("admin", "both", PAY);
    merge(admin, "both", "main").ok();
    for (String path :
        List.of(
            "/v2/trees/main/history",
            "/v2/trees/both/history",
            "/v1/trees/tree/both/log",
            "/v2/trees/both?fetch=ALL",
            "/v2/trees?fetch=ALL",
            "/v2/trees/both/recent-changes",
            "/refs")) {
      assertThat(admin.at(node.url() + "/api").get(path).ok().body())
          .as(path)
          .contains("people.pay");
      assertThat(sales.at(node.url() + "/api").get(path).ok().body())
          .as(path)
          .doesNotContain("people");
    }
    assertThat(sales.messages("main").get(0)).startsWith("Merged both").endsWith("sales.orders");
    assertThat(
            sales
                .get("/trees/main/history?filter=commit.message.contains('pay')")
                .ok()
                .json()
                .path("logEntries"))
        .isEmpty();
  }

  @Test
  void aTransplantCopiesNoMessageThatNamesAKeyWhichItsSourceHides() {
    admin.createBranch("picked", admin.head("main")).ok();
    admin.createBranch("pickable", admin.head("main")).ok();
    admin
        .post(
            "/trees/pickable@" + admin.head("pickable") + "/history/commit",
            Map.of(
                "commitMeta",
                Map.of("message", "Drop people.pay and sales.orders"),
                "operations",
                List.of(
                    Map.of("type", "DELETE", "key", key(PAY)),
                    Map.of("type", "DELETE", "key", key(ORDERS)))))
        .ok();
    var body =
        new HashMap<String, Object>(
            Map.of(
                "fromRefName",
                "pickable",
                "hashesToTransplant",
                List.of(admin.head("pickable")),
                "defaultKeyMergeMode",
                "DROP",
                "keyMergeModes",
                List.of(Map.of("key", key(ORDERS), "mergeBehavior", "NORMAL"))));
    String path = "/trees/picked@" + admin.head("picked") + "/history/transplant";

    Reply refused = as("picker").post(path, body);
    assertThat(refused.status()).as(refused.body()).isEqualTo(403);
    assertThat(refused.text("/message")).contains("you could then read").doesNotContain("people");
    body.put("message", "Drop the orders");
    assertThat(as("picker").post(path, body).ok().body()).doesNotContain("people");
  }

  @Test
  void aMergesMessageNamesNoHiddenRef() {
    admin.createBranch("takeover", admin.head("main")).ok();
    admin.createBranch("announced", admin.head("main")).ok();
    append("admin", "takeover", ORDERS);
    merge(admin, "takeover", "announced").ok();
    admin
        .at(node.url())
        .post("/api/revert", Map.of("branch", "announced", "hash", admin.head("announced")))
        .ok();

    assertThat(admin.messages("announced").subList(0, 2))
        .allMatch(text -> text.contains("Merged takeover at"));
    assertThat(sales.messages("announced").subList(0, 2))
        .allMatch(
            text -> text.contains("Merged (hidden) at") && text.contains("into announced at"));
  }

  private static Map<String, Object> key(TableIdentifier table) {
    return Map.of("elements", List.of(table.namespace().toString(), table.name()));
  }

  private Reply merge(TestClient caller, String source, String target) {
    return caller.post(
        "/trees/" + target + "@" + admin.head(target) + "/history/merge?explain=true",
        Map.of("fromRefName", source, "fromHash", admin.head(source)));
  }

  private Reply transplant(TestClient caller, String source, String target) {
    return caller.post(
        "/trees/" + target + "@" + admin.head(target) + "/history/transplant",
        Map.of("fromRefName", source, "hashesToTransplant", List.of(admin.head(source))));
  }

  private int rowsOf(String branch, TableIdentifier table) {
    return new Engine(catalog("admin", branch).loadTable(table)).rows().size();
  }

  private void append(String caller, String branch, TableIdentifier table) {
    var engine = new Engine(catalog(caller, branch).loadTable(table));
    engine.append(List.of(engine.row(++rows, rows)));
  }

  private RESTCatalog catalog(String caller, String branch) {
    return Rest.catalog(node.url() + "/iceberg/" + branch, "token", issuer.token(caller));
  }

  private TestClient as(String name) {
    return node.api().withHeader("Authorization", "Bearer " + issuer.token(name));
  }
}

package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a review, a dry run and a refusal tell, before and after a merge. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReviewIT {
  @AutoClose
  private final NodeProcess node =
      new NodeProcess(TestDatabase.create())
          .set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("lake"))
          .set("nessie.server.authorization.enabled", true)
          .set(
              "nessie.server.authorization.rules.all",
              "!(ref.startsWith('blind') && path == 'db.b' && op.startsWith('READ'))")
          .start();

  private String prod;
  private String dev;
  private long serial;

  @BeforeAll
  void createTables() {
    catalog("main").createNamespace(Namespace.of("db"));
    for (String name : List.of("a", "b")) {
      catalog("main")
          .createTable(
              id(name),
              Engine.SCHEMA,
              PartitionSpec.builderFor(Engine.SCHEMA).identity("part").build());
      append("main", name, 10);
    }
  }

  @BeforeEach
  void branch() {
    prod = "prod" + ++serial;
    dev = "dev" + serial;
    ok("branch", prod);
    ok("branch", dev);
  }

  @Test
  void aRefusalNamesThePartitionBothSidesCommitsAndWhatEachChoiceLoses() {
    overwrite(dev, "a", 13);
    overwrite(prod, "a", 60);
    String ours = node.api().head(prod).substring(0, 10);
    String theirs = node.api().head(dev).substring(0, 10);

    Run refused = run("merge", dev, "--into", prod).failedWith("To lose nothing");

    assertThat(refused.out().replaceAll(" +", " "))
        .containsSubsequence(
            "conflict db.a",
            "the partition part=0",
            dev + " did: +13 -10 rows (10 -> 13)",
            theirs,
            prod + " did: +60 -10 rows (10 -> 60)",
            ours,
            "--theirs loses: what " + prod + " did, +60 -10 rows",
            "--ours loses: what " + dev + " did, +13 -10 rows");
    assertThat(ok("merge", dev, "--into", prod, "--theirs", "db.a", "--dry-run"))
        .containsPattern("after the merge: +.13 -60 rows .60 -> 13.");
    assertThat(
            node.api()
                .merge(prod, node.api().head(prod), dev, node.api().head(dev))
                .text("/message"))
        .containsSubsequence(
            "db.a", "part=0", theirs, ours, "To lose nothing", "Choosing a side loses");
  }

  @Test
  void aDryRunShowsTheTargetBeforeAndAfterACombination() {
    append(dev, "a", 3);
    table(dev, "a").updateSchema().addColumn("city", Types.StringType.get()).commit();
    append(prod, "a", 50);
    catalog(prod).renameTable(id("a"), id("z"));

    assertThat(ok("merge", dev, "--into", prod, "--dry-run").replaceAll(" +", " "))
        .contains(
            dev + " did: +3 -0 rows (10 -> 13), column + city string",
            prod + " did: renamed from db.a to db.z, +50 -0 rows (10 -> 60)",
            prod + " after the merge: +3 -0 rows (60 -> 63), column + city string");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aDryRunJoinsARenameWithTheOtherSidesRows(boolean rewritesMetadata) {
    rename(dev, "a", "y", rewritesMetadata);
    append(prod, "a", 5);
    rename(prod, "b", "z", rewritesMetadata);
    append(dev, "b", 3);

    assertThat(
            ok("merge", dev, "--into", prod, "--dry-run")
                .lines()
                .filter(line -> line.contains("after the merge"))
                .map(
                    line ->
                        line.replaceFirst(".*merge: +", "").replace(", +0 -0 rows (15 -> 15)", "")))
        .containsExactlyInAnyOrder("renamed from db.a to db.y", "+3 -0 rows (10 -> 13)");
  }

  @Test
  void aChoiceIsWeighedByTheFilesAlsoAfterAnExpiry() {
    var engine = new Engine(table(prod, "a"));
    engine.append(List.of(engine.row(1, 1), engine.row(2, 1)));
    ok("merge", prod, "--into", dev);
    for (int rows : List.of(1, 13)) {
      overwrite(dev, "a", rows);
      overwrite(prod, "a", rows + 47);
    }
    String[] dryRun = {"merge", dev, "--into", prod, "--theirs", "db.a", "--dry-run"};
    String[] expected = {
      "after the merge: +13 -60 rows (62 -> 15)", "what " + prod + " did, +60 -10 rows (12 -> 62)"
    };
    assertThat(ok(dryRun).replaceAll(" +", " ")).contains(expected);

    for (String branch : List.of(dev, prod)) {
      Table table = table(branch, "a");
      List<Long> earlier =
          Streams.stream(table.snapshots())
              .map(Snapshot::snapshotId)
              .filter(id -> id != table.currentSnapshot().snapshotId())
              .toList();
      Rest.client(node, branch)
          .post(
              "/namespaces/db/tables/a",
              Map.of(
                  "requirements",
                  List.of(),
                  "updates",
                  List.of(Map.of("action", "remove-snapshots", "snapshot-ids", earlier))))
          .ok();
    }
    assertThat(ok(dryRun).replaceAll(" +", " ")).contains(expected);
  }

  @Test
  void aDryRunShowsWhatARefreshedBranchBrings() {
    append(prod, "a", 5);
    ok("cherry-pick", prod, "--into", dev);
    append(dev, "a", 3);

    assertThat(ok("merge", dev, "--into", prod, "--dry-run"))
        .containsPattern("after the merge: +.3 -0 rows .15 -> 18.");
  }

  @Test
  void aRevertOfOneOfItsCommitsKeepsABranchFromBeingDeleted() {
    append(dev, "a", 1);
    String load = node.api().head(dev);
    append(dev, "b", 1);
    ok("merge", dev, "--into", prod);
    ok("revert", load, "--ref", prod);

    assertThat(fates()).containsExactly("REVERTED", "MERGED");
    run("branch", "-d", dev, "--base", prod).failedWith("alone in holding");
    ok("revert", "HEAD", "--ref", prod);
    ok("branch", "-d", dev, "--base", prod);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void soDoesALaterChoiceOfAnotherBranchsSide(boolean inARefresh) {
    String rival = dev + "rival";
    ok("branch", rival);
    overwrite(rival, "a", 4);
    overwrite(dev, "a", 3);
    append(dev, "b", 1);
    ok("merge", dev, "--into", prod);
    if (inARefresh) {
      ok("merge", prod, "--into", rival, "--ours", "db.a");
      ok("merge", rival, "--into", prod);
    } else {
      ok("merge", rival, "--into", prod, "--theirs", "db.a");
    }

    assertThat(rows(prod, "a")).isEqualTo(4);
    assertThat(fates()).containsExactly(inARefresh ? "LEFT_OUT" : "REVERTED", "MERGED");
  }

  @Test
  void aRefusedCherryPickNamesTheCommitThatTheTargetLacks() {
    append(dev, "a", 2);
    String earlier = node.api().head(dev).substring(0, 10);
    overwrite(dev, "a", 1);

    assertThat(run("cherry-pick", dev, "--into", prod).out())
        .contains("could copy first, in " + earlier)
        .doesNotContain("The target changed it");
  }

  @Test
  void aRenameIsOneRowOnAnyPageAndAReplacementIsNoChange() {
    catalog(dev).renameTable(id("a"), id("z"));
    table(dev, "z").updateSchema().moveFirst("note").commit();
    catalog(dev).dropTable(id("b"), false);
    catalog(dev).createTable(id("b"), Engine.SCHEMA);
    catalog(dev).setProperties(Namespace.of("db"), new HashMap<>(Map.of("owner", "me")));

    List<String> rows = new ArrayList<>();
    for (String token = ""; token != null; ) {
      JsonNode page = review("&max-records=1" + (token.isEmpty() ? "" : "&page-token=" + token));
      page.get("tables")
          .forEach(
              row -> rows.add(row.at("/key/elements") + row.at("/source/change/change").asText()));
      token = page.path("token").textValue();
    }

    assertThat(rows)
        .containsExactly("[\"db\"]CHANGED", "[\"db\",\"b\"]REPLACED", "[\"db\",\"z\"]RENAMED");
    assertThat(review("&key=db.a").at("/tables/0/key/elements/1").asText()).isEqualTo("z");
    assertThat(ok("diff", dev))
        .contains("table db.z, from db.a", "columns moved", "property owner")
        .doesNotContain("removed");
    assertThat(ok("diff", dev, "--json")).contains("REMOVED").doesNotContain("RENAMED");
  }

  @Test
  void aDropAgainstAnAppendSaysWhoDidWhat() {
    catalog(dev).dropTable(id("a"), false);
    append(prod, "a", 5);

    assertThat(run("merge", dev, "--into", prod).out())
        .contains("The source dropped or renamed it, and the target changed it.", "+5 -0 rows");
  }

  @Test
  void aBranchWhoseChangeWasLeftOutIsNotDeletedAsMerged() {
    append(dev, "a", 1);
    append(dev, "b", 1);
    catalog(dev).createTable(id("c"), Engine.SCHEMA);
    ok("merge", dev, "--into", prod, "--ours", "db.a", "--ours", "db.c");
    append(dev, "b", 1);
    ok("merge", dev, "--into", prod);

    assertThat(fates()).containsExactly("LEFT_OUT", "MERGED", "LEFT_OUT");
    assertThat(review("").get("mergeHash").asText()).isEqualTo(node.api().head(prod));
    run("branch", "-d", dev, "--base", prod).failedWith("alone in holding");
    assertThat(ok("prune", dev, "--merged", "--base", prod, "--yes")).contains("No branch");
  }

  @Test
  void theFateOfAMergedChangeFollowsUndosAndDrops() {
    append(dev, "a", 1);
    append(dev, "b", 1);
    append(prod, "a", 1);
    ok("merge", dev, "--into", prod);
    String merge = node.api().head(prod);
    append(prod, "a", 1);
    assertThat(fates()).containsExactly("MERGED", "MERGED");

    ok("revert", merge, "--ref", prod);
    assertThat(fates()).containsExactly("REVERTED", "REVERTED");
    ok("revert", "HEAD", "--ref", prod);
    catalog(prod).renameTable(id("b"), id("y"));
    assertThat(review("").get("keptAll").asBoolean()).isTrue();

    ok("restore", "db.a", "--source", merge + "~1", "--ref", prod);
    catalog(prod).dropTable(id("y"), false);
    assertThat(fates()).containsExactly("REVERTED", "DROPPED");
  }

  @Test
  void aRefreshedBranchThatWasCherryPickedAndMergedCanBeDeleted() {
    append(dev, "a", 2);
    append(dev, "b", 3);
    append(prod, "b", 4);
    assertThat(ok("cherry-pick", dev, "--into", prod, "--dry-run")).contains("dry run");
    ok("cherry-pick", dev, "--into", prod);
    assertThat(List.of(rows(prod, "a"), rows(prod, "b"))).containsExactly(10, 17);

    ok("merge", prod, "--into", dev);
    ok("merge", dev, "--into", prod);

    assertThat(List.of(rows(prod, "a"), rows(prod, "b"))).containsExactly(12, 17);
    ok("branch", "-d", dev, "--base", prod);
  }

  @Test
  void aRevertOfRewrittenFilesSaysSo() {
    append(prod, "a", 2);
    String load = node.api().head(prod);
    append(prod, "a", 2);
    new Engine(table(prod, "a")).compact();

    run("revert", load, "--ref", prod)
        .failedWith("its files in the partition part=0 were rewritten since")
        .failedWith(node.api().head(prod).substring(0, 10));
  }

  @Test
  void aReviewShowsNothingOfATableThatEitherSideHides() {
    catalog(dev).renameTable(id("b"), id("open"));
    append(prod, "b", 777);
    ok("branch", "blind" + serial, prod);
    prod = "blind" + serial;

    assertThat(review("").toString()).doesNotContain("\"b\"", "777").contains("open");
  }

  private JsonNode review(String more) {
    return new TestClient(node.url() + "/api")
        .get("/review?source=" + dev + "&target=" + prod + more)
        .ok()
        .json();
  }

  /** Under access rules, a rename through Iceberg REST writes a new metadata file. */
  private void rename(String branch, String from, String to, boolean throughRest) {
    if (throughRest) {
      catalog(branch).renameTable(id(from), id(to));
      return;
    }
    JsonNode content = node.api().content(branch, "db." + from).ok().json().get("content");
    node.api()
        .commit(
            branch,
            node.api().head(branch),
            "rename",
            List.of(
                Map.of("type", "DELETE", "key", Map.of("elements", List.of("db", from))),
                Map.of(
                    "type",
                    "PUT",
                    "key",
                    Map.of("elements", List.of("db", to)),
                    "content",
                    content)))
        .ok();
  }

  private List<String> fates() {
    return review("").findValuesAsText("fate");
  }

  private Run run(String... words) {
    return Run.of(
        Map.of(), Stream.concat(Stream.of(words), Stream.of("--url", node.url())).toArray());
  }

  private String ok(String... words) {
    return run(words).succeeded().out();
  }

  private RESTCatalog catalog(String branch) {
    return Rest.catalog(node.url() + "/iceberg/" + branch);
  }

  private Table table(String branch, String name) {
    return catalog(branch).loadTable(id(name));
  }

  private static TableIdentifier id(String name) {
    return TableIdentifier.of("db", name);
  }

  private int rows(String branch, String name) {
    return new Engine(table(branch, name)).rows().size();
  }

  private void append(String branch, String name, int rows) {
    var engine = new Engine(table(branch, name));
    engine.append(Stream.generate(() -> engine.row(0, 0)).limit(rows).toList());
  }

  private void overwrite(String branch, String name, int rows) {
    var engine = new Engine(table(branch, name));
    engine
        .replacingPartitions(Stream.generate(() -> engine.row(0, 0)).limit(rows).toList())
        .commit();
  }
}

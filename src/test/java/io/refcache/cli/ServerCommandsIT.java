package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The commands that talk to a server, and through them revert, restore and diffs. Each test has
 * branches of its own.
 */
class ServerCommandsIT {
  private static NodeProcess node;
  private static long rows;

  @BeforeAll
  static void start() {
    node =
        new NodeProcess(TestDatabase.create())
            .set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("lake"))
            .start()
            .awaitCaching();
    var catalog = Rest.catalog(node.url() + "/iceberg/main");
    catalog.createNamespace(Namespace.of("db"));
    for (String name : List.of("a", "b")) {
      catalog.createTable(TableIdentifier.of("db", name), Engine.SCHEMA);
      append("main", name);
    }
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void branchesAndTagsFollowGitsHabits() {
    ok("branch", "git/one");
    append("git/one", "a");
    String tip = node.api().head("git%2Fone");
    ok("tag", "create", "git-v1", tip.substring(0, 8));

    assertThat(ok("branch", "list", "git/*"))
        .containsPattern(
            "NAME +COMMIT +AHEAD +BEHIND +LAST USE +MESSAGE\ngit/one +"
                + tip.substring(0, 10)
                + " +1 +0 +20\\d\\d-");
    assertThat(run("tag", "--json").json().path("hash").asText()).isEqualTo(tip);
    fails(3, "already exists", "branch", "git/one");
    fails(3, "use -D", "branch", "-d", "git/one");
    fails(4, "not the name of a branch", "branch", "-D", "git-v1");
    ok("branch", "-D", "git/one");
    assertThat(ok("changes", "--type", "delete", "--ref", "git/one"))
        .contains("delete  git/one  " + tip.substring(0, 10) + "..");
    ok("branch", "restore", "git/one");
    assertThat(node.api().head("git%2Fone")).isEqualTo(tip);
    ok("branch", "-f", "git/one", "HEAD~1");
    assertThat(node.api().head("git%2Fone")).isEqualTo(node.api().head("main"));
    ok("branch", "delete", "git/one");
    ok("tag", "-d", "git-v1");
    fails(2, "refcache prune", "branch", "prune");
  }

  @Test
  void pruningShowsFirstAndSparesWhatIsNotMerged() {
    ok("branch", "old-merged");
    ok("branch", "old-ahead");
    append("old-ahead", "a");

    assertThat(ok("prune", "old-*", "--merged"))
        .contains("old-merged", "--yes")
        .doesNotContain("old-ahead");
    assertThat(ok("prune", "old-*", "--merged", "--idle", "1h", "--yes")).contains("No branch");
    assertThat(ok("prune", "old-*", "--merged", "--yes")).contains("Deleted 1 of 1");
    assertThat(ok("prune", "--idle", "0s"))
        .contains("old-ahead")
        .doesNotContain("old-merged", "main  ");
  }

  @Test
  void aDiffSpeaksOfRowsAndColumnsAndAMergeOfEachTable() {
    ok("branch", "left");
    ok("branch", "right");
    for (String branch : List.of("left", "right")) {
      append(branch, "a");
      table(branch, "b").updateSchema().renameColumn("note", "of_" + branch).commit();
    }
    append("right", "a");

    assertThat(ok("diff", "left...right"))
        .isEqualTo(ok("diff", "right"))
        .contains("rows     +2 -0  (1 -> 3)", "of_right string");
    assertThat(ok("diff", "left", "right", "--table", "db.a"))
        .contains("rows     +2 -1  (2 -> 3)")
        .doesNotContain("db.b");
    Run refused = run("merge", "right", "--into", "left");
    assertThat(refused.status()).isEqualTo(3);
    assertThat(refused.out()).containsPattern("conflict +db.b .*both sides changed the name");
    assertThat(run("merge", "right", "--into", "left", "--mode", "off").out())
        .containsPattern("conflict +db.a .*is off");

    // A choice holds for the two states of the refusal that led to it.
    append("left", "b");
    assertThat(run("merge", "right", "--into", "left", "--theirs", "db.b").out())
        .contains("the choice of a side does not hold");
    append("right", "b");
    fails(3, "The source has changed db.b", "merge", "right", "--into", "left", "--ours", "db.b");
    run("merge", "right", "--into", "left", "--dry-run");
    String seen = "left@" + node.api().head("left") + "~1";
    assertThat(run("merge", "right", "--into", seen, "--theirs", "db.b").out())
        .contains("the choice of a side does not hold");
    assertThat(ok("merge", "right", "--into", "left", "--ours", "db.b"))
        .containsPattern("combine +db.a +adds 2 data files")
        .containsPattern("keep +db.b");
    assertThat(ok("show", "left"))
        .contains("Merge: ", "Merged right at", "db.a (combined)", "rows     +2 -0  (2 -> 4)");
    assertThat(ok("show", "left:db.b")).contains("of_left string").containsPattern("rows +2\n");
    assertThat(ok("merge", "right", "--into", "left")).contains("Already up to date.");
    assertThat(ok("tables", "left")).isEqualTo("db.a  table\ndb.b  table\n");
  }

  @Test
  void aRevertKeepsOtherTablesChangesAndRefusesToLoseItsOwn() {
    ok("branch", "undo");
    append("undo", "a");
    String bad = node.api().head("undo");
    append("undo", "b");

    ok("revert", bad.substring(0, 7), "--ref", "undo");
    assertThat(new Engine(table("undo", "a")).rows()).hasSize(1);
    assertThat(new Engine(table("undo", "b")).rows()).hasSize(2);

    append("undo", "a");
    String load = node.api().head("undo");
    append("undo", "a");
    new Engine(table("undo", "a")).compact();
    fails(3, "db.a", "revert", load, "--ref", "undo");
    assertThat(
            new TestClient(node.url() + "/api")
                .post(
                    "/revert",
                    Map.of("branch", "undo", "hash", bad, "force", true, "expectedHash", bad))
                .text("/message"))
        .contains("after the expected commit");
    ok("revert", bad, "--ref", "undo", "--force");
    assertThat(new Engine(table("undo", "a")).rows()).hasSize(1);

    Rest.catalog(node.url() + "/iceberg/undo").dropTable(TableIdentifier.of("db", "a"), false);
    ok("restore", "db.a", "--source", bad, "--ref", "undo");
    assertThat(new Engine(table("undo", "a")).rows()).hasSize(2);
    assertThat(
            ok("changes", "--ref", "undo", "-n", "3").lines().map(line -> line.split(" +", -1)[2]))
        .containsExactly("restore", "commit", "revert");
    fails(4, "in reference 'main'", "revert", bad);
  }

  @Test
  void undoingLeavesNoTableUnderTwoNamesOrWithoutItsNamespace() {
    ok("branch", "names");
    var catalog = Rest.catalog(node.url() + "/iceberg/names");
    catalog.renameTable(TableIdentifier.of("db", "a"), TableIdentifier.of("db", "c"));
    fails(3, "renamed", "restore", "db.a", "--source", "HEAD~1", "--ref", "names");
    ok("revert", "HEAD", "--ref", "names");
    assertThat(ok("tables", "names")).contains("db.a").doesNotContain("db.c");

    catalog.createNamespace(Namespace.of("new"));
    catalog.createTable(TableIdentifier.of("new", "t"), Engine.SCHEMA);
    fails(3, "new", "revert", "HEAD~1", "--ref", "names", "--force");
  }

  @Test
  void namesAndMessagesStayText() {
    String message = "a\u001b[2Jb\u009bc\u202ed";
    ok("branch", "text");
    node.api()
        .commit(
            "text",
            node.api().head("text"),
            message + "\nsecond",
            List.of(TestClient.putTable("it's \"é\" & more", null, 1)))
        .ok();

    assertThat(ok("log", "text", "--table", "it's \"é\" & more"))
        .contains("    a [2Jb c d\n    second\n")
        .containsOnlyOnce("commit ");
    assertThat(ok("show", "it's \"é\" & more", "--ref", "text")).contains("no warehouse");
    Run json = run("log", "text", "-n", "1", "--json");
    assertThat(json.out().strip()).doesNotContainPattern("[\\p{Cc}\\p{Cf}]");
    assertThat(json.json().at("/commitMeta/message").asText()).startsWith(message);
  }

  @Test
  void theExitStatusTellsFailuresApart() {
    fails(4, "nowhere", "log", "nowhere");
    fails(4, "no ref, no commit, and no table", "show", "db.nothing");
    fails(2, "needs a unit", "changes", "--since", "7");
    assertThat(
            Run.of(Map.of(), "branch", "--url", "http://127.0.0.1:" + Ports.free())
                .failedWith("cannot connect")
                .status())
        .isEqualTo(6);
    assertThat(Run.of(Map.of(), "--help").out())
        .containsPattern("(?s)need no database:.*  branch .*need the database.*  cleanup ");
    assertThat(Run.of(Map.of(), "completion").succeeded().out())
        .contains("revert", "--theirs", "complete -F");
  }

  private static Run run(String... words) {
    return Run.of(
        Map.of(),
        Stream.concat(Stream.of(words), Stream.of("--url", node.url() + "/api/v2/")).toArray());
  }

  private static String ok(String... words) {
    return run(words).succeeded().out();
  }

  private static void fails(int status, String fragment, String... words) {
    assertThat(run(words).failedWith(fragment).status()).isEqualTo(status);
  }

  private static Table table(String branch, String name) {
    return Rest.catalog(node.url() + "/iceberg/" + branch.replace("/", "%2F"))
        .loadTable(TableIdentifier.of("db", name));
  }

  private static void append(String branch, String name) {
    var engine = new Engine(table(branch, name));
    engine.append(List.of(engine.row(++rows, rows)));
  }
}

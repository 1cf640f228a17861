package io.refcache.release;

import static io.refcache.release.Documents.assertKeepsFields;
import static io.refcache.release.Pair.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands of both programs, beside a running node of each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReleasedCommandsIT {
  /** A command in the script for completion, and its flags without and with a value. */
  private static final Pattern COMMAND =
      Pattern.compile("(?s)function _picocli_(\\w+)\\(.*?flag_opts=\"(.*?)\".*?arg_opts=\"(.*?)\"");

  @AutoClose private Pair pair;

  @BeforeAll
  void start() {
    pair = Pair.create();
    pair.start();
    TestClient api = pair.released().api();
    var name = TableIdentifier.of("db", "t");
    var catalog = Rest.catalog(pair.released().url() + "/iceberg/main");
    catalog.createNamespace(name.namespace());
    var engine = new Engine(catalog.createTable(name, Engine.SCHEMA));
    engine.append(List.of(engine.row(1, 1)));
    engine.append(List.of(engine.row(2, 2)));
    api.createBranch("dev", api.head("main")).ok();
    engine = new Engine(Rest.catalog(pair.released().url() + "/iceberg/dev").loadTable(name));
    engine.append(List.of(engine.row(3, 3)));
    eventually()
        .until(
            () -> !pair.database().query("select 1 from usage_counts where reads > 0").isEmpty());
  }

  @Test
  void everyCommandKeepsItsFlags() {
    try (var released = released("completion");
        var current = current("completion")) {
      assertThat(flags(released))
          .contains("refcache_gc --delete", "refcache_gc_log --since=", "refcache_merge --into=");
      assertThat(flags(current)).containsAll(flags(released));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "branch",
        "tables",
        "show dev",
        "show db.t",
        "log",
        "diff dev",
        "merge dev --dry-run",
        "revert dev --ref dev --dry-run",
        "restore db.t --source main --ref dev --dry-run",
        "changes --ref dev"
      })
  void aCommandWorksOnANodeOfTheOtherAndKeepsItsFields(String command) {
    try (var own = released(command + " --json --url " + pair.released().url());
        var released = released(command + " --json --url " + pair.current().url());
        var current = current(command + " --json --url " + pair.released().url())) {
      assertKeepsFields(command + " on the current node", json(own, 0), json(released, 0));
      assertKeepsFields(command + " on the released node", json(own, 0), json(current, 0));
    }
  }

  @Test
  void reportsKeepTheirFields() {
    for (String command :
        List.of(
            "verify",
            "refs idle --for 1ms",
            "expire-snapshots --retain-last 1 --dry-run",
            "gc --keep 0s --wait 3d")) {
      try (var released = released(command + " --json");
          var current = current(command + " --json")) {
        assertKeepsFields(command, json(released, 0), json(current, 0));
      }
    }
    // Only one cleanup runs at a time.
    String cleanup = "cleanup --grace 1d --dry-run --json";
    assertKeepsFields(cleanup, json(released(cleanup), 0), json(current(cleanup), 0));
  }

  @Test
  void eachPrintsTheStatusOfTheOther() {
    String status = "status --json --url http://127.0.0.1:";
    eventually()
        .untilAsserted(
            () -> {
              JsonNode own = json(released(status + pair.released().managementPort()), 0);
              try (var released = released(status + pair.current().managementPort());
                  var current = current(status + pair.released().managementPort())) {
                assertKeepsFields("of the current node", own, json(released, 0));
                assertKeepsFields("of the released node", own, json(current, 0));
              }
            });
  }

  @Test
  void theExportOfTheReleaseIsImportedAsItWouldBeThere() {
    TestClient api = pair.released().api();
    api.createBranch("moved", api.head("main")).ok();
    Path folder = Reaper.temporaryFolder("exports");
    try (var released = released("export --json", folder.resolve("released.gz"));
        var current = current("export --json", folder.resolve("current.gz"))) {
      assertKeepsFields("export", json(released, 0), json(current, 0));
    }
    Rest.client(pair.released(), "moved").post("/namespaces", Rest.namespace("later")).ok();

    JsonNode released = json(released("import --json", folder.resolve("released.gz")), 1);
    JsonNode current = json(current("import --json", folder.resolve("released.gz")), 1);

    assertThat(released.at("/differences/0/name").asText()).isEqualTo("moved");
    Documents.assertKeepsValues("import", released, current);
  }

  @Test
  void eachRestoresWhatTheOtherDeleted() {
    String tip = pair.released().api().head("main");
    for (NodeProcess node : pair.nodes()) {
      node.api().createBranch("by-" + node.port(), tip).ok();
      node.api().delete("by-" + node.port(), tip).ok();
    }
    try (var released = released("refs restore --json by-" + pair.current().port());
        var current = current("refs restore --json by-" + pair.released().port())) {
      assertKeepsFields("restore", json(released, 0), json(current, 0));
    }
    pair.bothWays((one, other) -> assertThat(one.api().head("by-" + other.port())).isEqualTo(tip));
  }

  private NodeProcess released(String words, Path... files) {
    return launch(LatestRelease.jar(), words, files);
  }

  private NodeProcess current(String words, Path... files) {
    return launch(NodeProcess.packagedJar(), words, files);
  }

  private NodeProcess launch(Path jar, String words, Path... files) {
    var arguments =
        Stream.concat(Stream.of(words.split(" ")), Stream.of(files).map(Path::toString));
    return Pair.node(pair.database(), pair.warehouse())
        .jar(jar)
        .launch(arguments.toArray(String[]::new));
  }

  private static String output(NodeProcess command, int status) {
    assertThat(command.awaitExit()).as(command::log).isEqualTo(status);
    return command.log();
  }

  private static List<String> flags(NodeProcess completion) {
    var flags = new ArrayList<String>();
    for (MatchResult command : COMMAND.matcher(output(completion, 0)).results().toList()) {
      for (int group : List.of(2, 3)) {
        for (String flag :
            Splitter.on(' ').omitEmptyStrings().split(command.group(group).replace("'", ""))) {
          flags.add(command.group(1) + " " + flag + (group == 3 ? "=" : ""));
        }
      }
    }
    return flags;
  }

  /** Lines of progress may come before the document, and one about a failure after it. */
  private static JsonNode json(NodeProcess command, int status) {
    String output = output(command, status);
    try {
      return new ObjectMapper().readTree(output.substring(Math.max(0, output.indexOf('{'))));
    } catch (JsonProcessingException e) {
      throw new AssertionError(output, e);
    }
  }
}

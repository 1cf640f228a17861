package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.testing.JsonClient;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored must open, whole, in this one. Never change those files. */
class EarlierReleasesIT {
  private static final Path RELEASES = Path.of("src/test/resources/releases");

  static List<Path> releases() throws IOException {
    try (Stream<Path> files = Files.list(RELEASES)) {
      return files.filter(Files::isDirectory).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsDatabaseAndItsExportGiveTheAnswersThatItGave(Path release) throws IOException {
    var restored = TestDatabase.create();
    restored.execute(Files.readString(release.resolve("database.sql")));
    var imported = TestDatabase.create();
    Run.of(imported.settings(), "import", release.resolve("export.gz")).succeeded();
    JsonNode answers = new ObjectMapper().readTree(release.resolve("answers.json").toFile());

    try (var onDatabase = new NodeProcess(restored);
        var onExport = new NodeProcess(imported)) {
      NodeProcess.startAll(onDatabase, onExport);
      assertGives(new JsonClient(onDatabase.url()), (ObjectNode) answers.get("databaseOnly"));
      for (NodeProcess node : List.of(onDatabase, onExport)) {
        assertGives(new JsonClient(node.url()), (ObjectNode) answers.get("both"));
        node.api().commitTable("main", node.api().head("main"), "later").ok();
      }
      String owners = "select directory || content_id from table_directories order by 1";
      assertThat(imported.query(owners)).isEqualTo(restored.query(owners));
      Run.of(restored.settings(), "refs", "restore", "dropped").succeeded();
      Run.of(restored.settings(), "verify").succeeded();
      Run.of(imported.settings(), "verify").succeeded();
    }
  }

  private static void assertGives(JsonClient server, ObjectNode answers) {
    assertThat(answers).isNotEmpty();
    for (Map.Entry<String, JsonNode> answer : answers.properties()) {
      assertThat(server.get(answer.getKey()).ok().json())
          .as(answer.getKey())
          .isEqualTo(answer.getValue());
    }
  }
}

package io.refcache.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/** What each release stored must open, whole, in this one. Never change those files. */
class EarlierReleasesIT {
  private static final Path RELEASES = Path.of("src/test/resources/releases");

  static List<Path> releases() throws IOException {
    try (Stream<Path> files = Files.list(RELEASES)) {
      return files.filter(Files::isDirectory).sorted().toList();
    }
  }

  static Stream<Path> releasesWithFiles() throws IOException {
    return releases().stream().filter(release -> Files.exists(release.resolve("warehouse.zip")));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsDatabaseAndItsExportGiveTheAnswersThatItGave(Path release) throws IOException {
    TestDatabase restored = restore(release);
    TestDatabase imported = importExport(release);
    JsonNode answers = answers(release);

    try (var onDatabase = new NodeProcess(restored);
        var onExport = new NodeProcess(imported)) {
      for (NodeProcess node : List.of(onDatabase, onExport)) {
        node.set("nessie.catalog.warehouses.other.location", node.folder());
      }
      NodeProcess.startAll(onDatabase, onExport);
      assertGives(onDatabase, answers.get("databaseOnly"));
      for (NodeProcess node : List.of(onDatabase, onExport)) {
        assertGives(node, answers.get("both"));
        node.api().commitTable("main", node.api().head("main"), "later").ok();
      }
      String owners = "select directory || content_id from table_directories order by 1";
      assertThat(imported.query(owners)).isEqualTo(restored.query(owners));
      Run.of(restored.settings(), "refs", "restore", "dropped").succeeded();
      Run.of(restored.settings(), "verify").succeeded();
      Run.of(imported.settings(), "verify").succeeded();
    }
  }

  @ParameterizedTest
  @MethodSource("releasesWithFiles")
  void itsTablesLoadAndWhatItsGcDidStillHolds(Path release) throws IOException {
    try (var minio = new Minio();
        S3Client s3 = minio.root();
        var files = new ZipFile(release.resolve("warehouse.zip").toFile())) {
      for (ZipEntry file : Collections.list(files.entries())) {
        s3.putObject(
            put -> put.bucket(Minio.BUCKET).key(file.getName()),
            RequestBody.fromBytes(files.getInputStream(file).readAllBytes()));
      }
      TestDatabase restored = restore(release);
      // The log lists only recent deletions.
      List<String> deleted =
          restored.query(
              "update condemned_files set deleted_at = now() where deleted_at is not null returning location");
      JsonNode answers = answers(release);
      var withFiles = new HashMap<>(minio.options());
      withFiles.put("nessie.catalog.warehouses.lake.location", "s3://lake/warehouse");
      var imported = TestDatabase.create();
      withFiles.putAll(imported.settings());
      Run.of(withFiles, "import", release.resolve("export.gz")).succeeded();

      try (var onDatabase = minio.serve(new NodeProcess(restored));
          var onExport = minio.serve(new NodeProcess(imported))) {
        NodeProcess.startAll(onDatabase, onExport);
        for (NodeProcess node : List.of(onDatabase, onExport)) {
          for (Map.Entry<String, JsonNode> load : answers.required("withFiles").properties()) {
            var answer = (ObjectNode) get(node, load.getKey()).ok().json();
            assertThat(answer.retain("metadata-location", "metadata")).isEqualTo(load.getValue());
          }
        }
        for (JsonNode path : answers.required("behindTheHorizon")) {
          Reply refusal = get(onDatabase, path.asText());
          assertThat(refusal.status()).isEqualTo(400);
          assertThat(refusal.body()).contains("refcache gc");
        }
      }
      assertThat(Run.of(restored.settings(), "gc", "log").succeeded().out()).contains(deleted);
      for (TestDatabase copy : List.of(restored, imported)) {
        withFiles.putAll(copy.settings());
        assertThat(Run.of(withFiles, "gc", "--keep", "3650d", "--ignore-outside").succeeded().out())
            .contains("restored from a dump or an export");
      }
    }
  }

  private static TestDatabase restore(Path release) throws IOException {
    var database = TestDatabase.create();
    database.execute(Files.readString(release.resolve("database.sql")));
    return database;
  }

  private static TestDatabase importExport(Path release) {
    var database = TestDatabase.create();
    Run.of(database.settings(), "import", release.resolve("export.gz")).succeeded();
    return database;
  }

  private static JsonNode answers(Path release) throws IOException {
    return new ObjectMapper().readTree(release.resolve("answers.json").toFile());
  }

  private static Reply get(NodeProcess node, String path) {
    return new TestClient(node.url()).get(path);
  }

  private static void assertGives(NodeProcess node, JsonNode answers) {
    assertThat(answers).isNotEmpty();
    for (Map.Entry<String, JsonNode> answer : answers.properties()) {
      assertThat(withoutCursors(get(node, answer.getKey()).ok().json()))
          .as(answer.getKey())
          .isEqualTo(withoutCursors(answer.getValue()));
    }
  }

  /** Their form may change. That the old ones are taken is shown by the paths that hold one. */
  private static JsonNode withoutCursors(JsonNode answer) {
    if (answer instanceof ObjectNode object) {
      object.remove("cursor");
    }
    answer.forEach(EarlierReleasesIT::withoutCursors);
    return answer;
  }
}

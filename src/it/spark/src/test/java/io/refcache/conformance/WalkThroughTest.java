package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the code blocks of docs/start/spark.md in order. A text block is the result of the last
 * query.
 */
class WalkThroughTest {
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\n(.*?)^```");
  private static final String JAR = "../../../target/quarkus-app/quarkus-run.jar";

  @TempDir Path folder;

  private final List<String> nodes =
      Stream.of(Objects.requireNonNull(System.getenv("CATALOG_URLS"), "Use src/it/run").split(","))
          .map(url -> url.strip().replace("/api/v2", ""))
          .toList();

  @Test
  void aMergedBranchShowsOnMainThroughAnotherNode() throws Exception {
    List<MatchResult> blocks = BLOCK.matcher(page()).results().toList();
    int compared = 0;
    try (SparkSession spark = start(blocks.get(0).group(2))) {
      List<String> rows = List.of();
      for (MatchResult block : blocks.subList(1, blocks.size())) {
        String code = block.group(2);
        System.out.println(code);
        switch (block.group(1)) {
          case "sql" -> {
            for (String statement : code.lines().toList()) {
              rows =
                  spark.sql(statement).collectAsList().stream()
                      .map(row -> row.mkString(" "))
                      .toList();
            }
          }
          case "sh" -> shell(code);
          case "text" -> {
            assertThat(rows).isEqualTo(code.lines().toList());
            compared++;
          }
          default -> throw new AssertionError("Cannot run a block of " + block.group(1));
        }
      }
    }
    assertThat(compared).as("results compared").isEqualTo(3);
  }

  private String page() throws IOException {
    return Files.readString(Path.of("../../../docs/start/spark.md"))
        .replace("http://localhost:19120", nodes.get(0))
        .replace("http://localhost:19121", nodes.get(1 % nodes.size()));
  }

  private static SparkSession start(String settings) throws IOException {
    var properties = new Properties();
    properties.load(new StringReader(settings));
    var builder =
        SparkSession.builder()
            .master("local[1]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.log.level", "WARN")
            .config("spark.sql.shuffle.partitions", 1)
            .config("spark.sql.warehouse.dir", "target/spark-warehouse");
    properties.forEach((name, value) -> builder.config((String) name, (String) value));
    return builder.getOrCreate();
  }

  private void shell(String code) throws IOException, InterruptedException {
    Path output = folder.resolve("shell.log");
    String command =
        "refcache() { '%s/bin/java' -jar %s \"$@\" --url %s; }\n"
            .formatted(System.getProperty("java.home"), JAR, nodes.get(0));
    Process shell =
        new ProcessBuilder("sh", "-ec", command + code)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    assertThat(shell.waitFor()).as(Files.readString(output)).isZero();
  }
}

package io.refcache.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(300)
class PyIcebergIT {
  @Test
  void theReadmesExampleRunsTwiceOnANodeWithNoSettings() throws IOException {
    String python = Programs.require("pyiceberg-python").toString();
    try (var node = new NodeProcess().start()) {
      Matcher example =
          Pattern.compile("(?s)```python\n(.*?)```")
              .matcher(Files.readString(Path.of("README.md")));
      assertThat(example.find()).isTrue();
      for (String expected : List.of("[1, 2, 3]", "[1, 2, 3, 1, 2, 3]")) {
        Process run =
            Reaper.start(
                new ProcessBuilder(
                        python,
                        "-c",
                        example.group(1).replace("http://localhost:19120", node.url()))
                    .redirectErrorStream(true));
        assertThat(run.getInputStream())
            .asString(UTF_8)
            .isEqualToIgnoringNewLines("{'id': " + expected + "}");
      }
      assertThat(node.folder().resolve("data/warehouse/shop"))
          .isDirectoryRecursivelyContaining("glob:**.parquet");
    }
  }

  @Test
  void itWorksOnMinioWithNoKeysOfItsOwn() {
    var database = TestDatabase.create();
    try (var minio = new Minio();
        var node = minio.serve(new NodeProcess(database)).start();
        var gc = minio.serve(new NodeProcess(database))) {
      assertThat(minio.runEngines("test_pyiceberg.py", node)).as("see the output above").isTrue();
      assertThat(minio.runEngines("test_planning.py", node)).as("see the output above").isTrue();
      assertThat(gc.launch("gc").awaitExit()).as("gc reads every codec: %s", gc.log()).isZero();
    }
  }
}

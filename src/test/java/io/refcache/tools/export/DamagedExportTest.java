package io.refcache.tools.export;

import static io.refcache.testing.Fuzzer.allocatedBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.testing.Fuzzer;
import io.refcache.tools.MaintenanceException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamagedExportTest {
  @Test
  void anyDamageIsRefusedInWordsAndWithLittleMemory(@TempDir Path folder) throws IOException {
    byte[] good;
    try (var in =
        new GZIPInputStream(
            Files.newInputStream(Path.of("src/test/resources/releases/0.2.0/export.gz")))) {
      good = in.readAllBytes();
    }
    Path file = folder.resolve("export.gz");

    new Fuzzer(Fuzzer.NUMBERS)
        .run(
            1000,
            List.of(good),
            damaged -> {
              if (!Arrays.equals(damaged, good)) {
                write(file, damaged);
                Runnable check =
                    () ->
                        assertThatThrownBy(() -> FileImport.check(file, (count, what) -> {}))
                            .isInstanceOf(MaintenanceException.class);
                assertThat(allocatedBy(check)).isLessThan(16 << 20);
              }
            });
  }

  private static void write(Path file, byte[] content) {
    try (var out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

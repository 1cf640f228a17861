package io.refcache.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.testing.ConcurrentTest;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.Site;
import io.refcache.tools.export.Export;
import io.refcache.tools.export.FileImport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Export, import from a file, and verify. */
class BackupTest {
  private static final String CONFIG = "{\"type\":\"GARBAGE_COLLECTOR\"}";

  private final Site site = new Site();
  private final Hash first = site.put("main", 1, "orders");
  private Path file;

  @BeforeEach
  void chooseFile(@TempDir Path folder) {
    file = folder.resolve("a backup.gz");
  }

  @AfterEach
  void close() {
    site.close();
  }

  @ConcurrentTest
  void anImportGivesBackEveryRefAndObjectAndRunningNodesSeeItAtOnce() {
    site.branch("team/work", first);
    site.put("team/work", 1, IntStream.range(0, 100).mapToObj(i -> "t" + i).toArray(String[]::new));
    site.put("main", 2, "orders");
    site.merge(site.tip("team/work"), "main");
    site.create("v1", RefType.TAG, first);
    site.branch("blank", Hash.EMPTY);
    site.tool.configs().put("GARBAGE_COLLECTOR", CONFIG);
    assertThat(run(site, "export", file).succeeded().out()).contains("4 refs and 4 commits");

    try (var copy = new Site()) {
      assertThat(copy.server.refs().find("v1")).isEmpty();
      assertThat(copy.tip("main")).isEqualTo(Hash.EMPTY);
      assertThat(run(copy, "import", file, "--json").succeeded().json().path("changedRefs").asInt())
          .isEqualTo(4);

      assertThat(copy.tip("v1")).isEqualTo(first);
      assertThat(copy.refs()).isEqualTo(site.refs());
      String objects = "select id::text || data::text from objs order by id";
      assertThat(copy.database.query(objects)).isEqualTo(site.database.query(objects));
      assertThat(copy.tool.configs().all()).isEqualTo(Map.of("GARBAGE_COLLECTOR", CONFIG));
      assertThat(run(copy, "verify").succeeded().out()).contains("4 refs, 4 commits");
    }
  }

  @ConcurrentTest
  void anExportIsOfOneMomentAndAnImportOverwritesNoRef() throws IOException {
    site.create("v1", RefType.TAG, first);
    var due = new AtomicBoolean(true);
    Export.run(
        site.tool,
        file,
        (count, what) -> {
          if (due.getAndSet(false)) {
            site.put("main", 2, "orders");
            site.delete("v1");
          }
        });
    Hash moved = site.tip("main");

    Run run = run(site, "import", file).failedWith("1 ref could not be imported", "'main'");

    assertThat(run.out()).contains("source: " + first, "here: " + moved);
    assertThat(site.tip("main")).isEqualTo(moved);
    assertThat(site.tip("v1")).isEqualTo(first);
  }

  @ConcurrentTest
  void everyCutAndEveryChangedByteIsRefused() throws IOException {
    run(site, "export", file).succeeded();
    byte[] packed = Files.readAllBytes(file);
    byte[] plain;
    try (var in = new GZIPInputStream(Files.newInputStream(file))) {
      plain = in.readAllBytes();
    }
    for (int length = 0; length < packed.length; length++) {
      assertRefused(Arrays.copyOf(packed, length));
    }
    // Packed anew, so that only the export's own checksum can notice.
    for (int position = 0; position < plain.length; position++) {
      byte[] changed = plain.clone();
      changed[position] ^= 1;
      assertRefused(gzip(changed));
    }
    assertRefused(gzip(Arrays.copyOf(plain, plain.length + 1)));

    try (var copy = new Site()) {
      Files.write(file, Arrays.copyOf(packed, packed.length - 9));
      run(copy, "import", file).failedWith("cut off", "No ref was changed");
      Files.write(file, "refs,commits\n".getBytes(UTF_8));
      run(copy, "import", file).failedWith("no Refcache export");
      plain[19] = 4;
      Files.write(file, gzip(plain));
      run(copy, "import", file).failedWith("format version 4");
      assertThat(copy.storedIds()).isEmpty();
      assertThat(copy.tip("main")).isEqualTo(Hash.EMPTY);
    }
  }

  @ConcurrentTest
  void anImportThatEndsEarlyLeavesWholeCommitsAndCanBeRepeated() throws IOException {
    // Enough bytes for several writes, and enough commits for several batches of the export.
    for (int i = 0; i < 700; i++) {
      site.put("main", i, "x".repeat(400) + i % 20, "y".repeat(400) + i % 7);
    }
    long objects = Export.run(site.tool, file, Site.QUIET).objects();

    try (var copy = new Site()) {
      assertThatThrownBy(
              () ->
                  FileImport.run(
                      copy.tool, file, (count, what) -> assertThat(count).isLessThan(objects)))
          .isInstanceOf(AssertionError.class);
      assertThat(copy.storedIds()).isNotEmpty().hasSizeLessThan((int) objects);
      assertThat(copy.tip("main")).isEqualTo(Hash.EMPTY);
      copy.assertEveryCommitIsWhole();

      run(copy, "import", file).succeeded();
      assertThat(copy.storedIds()).hasSize((int) objects);
    }
  }

  @ConcurrentTest
  void verifyNamesWhatIsMissingOrDamagedAndAnExportKeepsTheOldFile() throws IOException {
    site.put("main", 2, "orders");
    Files.writeString(file, "yesterday's");
    List<String> contents =
        site.database.query("select encode(id, 'hex') from objs where get_byte(data, 1) = 3");
    site.database.execute("delete from objs where id = '\\x" + contents.get(0) + "'");
    site.database.execute(
        "update objs set data = set_byte(data, 60, 65) where id = '\\x" + contents.get(1) + "'");

    Run run = run(site, "verify").failedWith("2 objects");

    assertThat(run.out()).containsPattern(contents.get(0) + ", named by \\w+, is missing");
    assertThat(run.out()).containsPattern(contents.get(1) + ", named by \\w+, is damaged");
    run(site, "export", file).failedWith("refcache verify");
    assertThat(file).hasContent("yesterday's");
    assertThat(file.getParent().toFile().list()).hasSize(1);
  }

  private void assertRefused(byte[] bytes) throws IOException {
    Files.write(file, bytes);
    assertThatThrownBy(() -> FileImport.check(file, Site.QUIET))
        .isInstanceOf(MaintenanceException.class)
        .hasMessageNotContaining("io.refcache");
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  private static Run run(Site site, Object... arguments) {
    return Run.of(site.settings(), arguments);
  }

  @ConcurrentTest
  void commandsThatOnlyReadWorkOnAReadOnlyDatabase() {
    site.database.execute(
        "alter database " + site.database.name() + " set default_transaction_read_only = on");

    assertThat(run(site, "export", file).succeeded().out()).contains("1 ref and 1 commit");
    assertThat(run(site, "verify").succeeded().out()).contains("1 ref, 1 commit");
    assertThat(run(site, "cleanup", "--dry-run").succeeded().out()).contains("Would delete 0");
    assertThat(run(site, "refs", "idle").succeeded().out()).contains("No ref is idle");
  }
}

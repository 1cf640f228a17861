package io.refcache.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.relocated.com.google.common.util.concurrent.MoreExecutors;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * Appends empty files to tables, with real manifests. Each line of the input is: catalog URL,
 * table, number of files. The arguments are the client's properties, as name=value, for tables that
 * are not in a folder; their data files are only named. With the system property {@code lake}, that
 * folder is the bucket of a {@link FolderStore}. In place of the number, {@code stream N} makes N
 * appends of one file, which merge manifests as an engine's do, and {@code compact} rewrites all
 * files into one.
 */
public final class TableFiller {
  private static final int FILES_PER_APPEND = 1000;

  /** Iceberg's own needs Hadoop. */
  public static final class LocalFiles implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      InputFile file = org.apache.iceberg.Files.localInput(pathOf(location).toFile());
      return new InputFile() {
        @Override
        public long getLength() {
          return file.getLength();
        }

        @Override
        public SeekableInputStream newStream() {
          return file.newStream();
        }

        @Override
        public String location() {
          return location;
        }

        @Override
        public boolean exists() {
          return file.exists();
        }
      };
    }

    @Override
    public OutputFile newOutputFile(String location) {
      OutputFile file = org.apache.iceberg.Files.localOutput(pathOf(location).toFile());
      return new OutputFile() {
        @Override
        public PositionOutputStream create() {
          return file.create();
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
          return file.createOrOverwrite();
        }

        @Override
        public String location() {
          return location;
        }

        @Override
        public InputFile toInputFile() {
          return newInputFile(location);
        }
      };
    }

    @Override
    public void deleteFile(String location) {
      if (!pathOf(location).toFile().delete()) {
        throw new IllegalStateException("Cannot delete " + location);
      }
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }

  private TableFiller() {}

  private static Path pathOf(String location) {
    return Path.of(
        location.replaceFirst("^file:", "").replace("s3://lake", System.getProperty("lake", "")));
  }

  public static void main(String[] arguments) throws IOException {
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Map<String, RESTCatalog> catalogs = new HashMap<>();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] words = line.split(" ", -1);
      RESTCatalog catalog =
          catalogs.computeIfAbsent(words[0], uri -> connect(uri, List.of(arguments)));
      Table table = catalog.loadTable(TableIdentifier.parse(words[1]));
      if (words[2].equals("compact")) {
        compact(table);
      } else if (words[2].equals("stream")) {
        stream(table, Integer.parseInt(words[3]));
      } else {
        fill(table, Integer.parseInt(words[2]));
      }
      System.out.println("done");
    }
    for (RESTCatalog catalog : catalogs.values()) {
      catalog.close();
    }
  }

  static RESTCatalog connect(String uri, List<String> settings) {
    var properties = new HashMap<>(Map.of("uri", uri, "io-impl", LocalFiles.class.getName()));
    for (String setting : settings) {
      properties.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    var catalog = new RESTCatalog();
    catalog.initialize("lake", properties);
    return catalog;
  }

  private static void fill(Table table, int files) throws IOException {
    for (int left = files; left > 0; left -= FILES_PER_APPEND) {

      AppendFiles append = table.newFastAppend();
      for (int i = 0; i < Math.min(left, FILES_PER_APPEND); i++) {
        append.appendFile(newFile(table, left, 1));
      }
      append.commit();
    }
  }

  private static void compact(Table table) throws IOException {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    long rows = 0;
    try (var tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        rewrite.deleteFile(task.file());
        rows += task.file().recordCount();
      }
    }
    rewrite.addFile(newFile(table, 0, rows)).commit();
  }

  private static DataFile newFile(Table table, int folder, long rows) throws IOException {
    String file = table.location() + "/data/" + folder + "/" + UUID.randomUUID() + ".parquet";
    if (table.io() instanceof LocalFiles) {
      Files.createDirectories(pathOf(file).getParent());
      Files.createFile(pathOf(file));
    }
    return DataFiles.builder(table.spec())
        .withPath(file)
        .withRecordCount(rows)
        .withFileSizeInBytes(0)
        .build();
  }

  /** On this thread, since the library sleeps 10 ms for each task that it hands to another. */
  private static void stream(Table table, int appends) throws IOException {
    for (int i = 0; i < appends; i++) {
      String file = table.location() + "/metadata/" + UUID.randomUUID() + "-m0.avro";
      var manifest = ManifestFiles.write(2, table.spec(), table.io().newOutputFile(file), null);
      try (manifest) {
        manifest.add(newFile(table, 0, 1));
      }
      table
          .newAppend()
          .scanManifestsWith(MoreExecutors.newDirectExecutorService())
          .appendManifest(manifest.toManifestFile())
          .commit();
    }
  }
}

package io.refcache.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * Appends empty files to tables, with real manifests. Each line of the input is: catalog URL,
 * table, number of files. The arguments are the client's properties, as name=value, for tables that
 * are not in a folder; their data files are only named.
 */
public final class TableFiller {
  private static final int FILES_PER_APPEND = 1000;

  /** Iceberg's own needs Hadoop. */
  public static final class LocalFiles implements FileIO {
    @Override
    public InputFile newInputFile(String location) {
      return org.apache.iceberg.Files.localInput(location);
    }

    @Override
    public OutputFile newOutputFile(String location) {
      return org.apache.iceberg.Files.localOutput(location.replaceFirst("^file:", ""));
    }

    @Override
    public void deleteFile(String location) {
      if (!new File(location.replaceFirst("^file:", "")).delete()) {
        throw new IllegalStateException("Cannot delete " + location);
      }
    }

    @Override
    public Map<String, String> properties() {
      return Map.of();
    }
  }

  private TableFiller() {}

  public static void main(String[] arguments) throws IOException {
    var lines = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    Map<String, RESTCatalog> catalogs = new HashMap<>();
    for (String line = lines.readLine(); line != null; line = lines.readLine()) {
      String[] words = line.split(" ", -1);
      RESTCatalog catalog = catalogs.computeIfAbsent(words[0], uri -> connect(uri, arguments));
      fill(catalog.loadTable(TableIdentifier.parse(words[1])), Integer.parseInt(words[2]));
      System.out.println("done");
    }
    for (RESTCatalog catalog : catalogs.values()) {
      catalog.close();
    }
  }

  private static RESTCatalog connect(String uri, String[] settings) {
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
        String file = table.location() + "/data/" + left + "/" + UUID.randomUUID() + ".parquet";
        if (file.startsWith("file:")) {
          Path path = Path.of(URI.create(file));
          Files.createDirectories(path.getParent());
          Files.createFile(path);
        }
        append.appendFile(
            DataFiles.builder(table.spec())
                .withPath(file)
                .withRecordCount(1)
                .withFileSizeInBytes(1)
                .build());
      }
      append.commit();
    }
  }
}

package io.refcache.iceberg.tables;

import static org.apache.iceberg.TableProperties.WRITE_DATA_LOCATION;
import static org.apache.iceberg.TableProperties.WRITE_DISTRIBUTION_MODE;
import static org.apache.iceberg.TableProperties.WRITE_METADATA_LOCATION;

import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.warehouse.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;

/**
 * The properties that lead one client's new files into a subdirectory. They are served and never
 * stored, so that no merge sees them.
 */
public final class WritePaths {
  /**
   * Begins the subdirectory of a caller who may not write. Clients hide why a store or a signer
   * refuses an upload, but most name its path.
   */
  public static final String MISSING = "missing-permission-";

  private static final Map<String, String> FOLDERS =
      Map.of(WRITE_DATA_LOCATION, "/data", WRITE_METADATA_LOCATION, "/metadata");

  /** Only a path that is made from the table's location ends with a folder. */
  private static final Pattern SERVED =
      Pattern.compile(
          "(.*?)/(?:branch-\\p{XDigit}{16}/\\d+(?:/n){0,99}|"
              + MISSING
              + "[A-Z_]+)(/data|/metadata)?/?");

  private WritePaths() {}

  public static Map<String, String> served(TableMetadata table, String subdirectory) {
    Map<String, String> paths = new HashMap<>();
    FOLDERS.forEach(
        (property, folder) ->
            paths.put(
                property,
                base(table, property)
                    + "/"
                    + subdirectory
                    + (table.properties().containsKey(property) ? "" : folder)));
    if (subdirectory.startsWith(MISSING)) {
      // Spark names no path, but quotes a mode that it does not know, before it starts the job.
      paths.put(WRITE_DISTRIBUTION_MODE, subdirectory);
    }
    return paths;
  }

  /** The directories that get the subdirectory, as far as the table owns them. */
  public static List<Location> bases(Stored<?> stored) {
    if (!(stored.metadata() instanceof TableMetadata table)) {
      return List.of();
    }
    return FOLDERS.keySet().stream()
        .sorted()
        .flatMap(property -> Location.parse(base(table, property)).stream())
        .filter(directory -> directory.isInAny(stored.directories()))
        .distinct()
        .toList();
  }

  /** Undoes {@link #served}. Clients send the properties back, as when they create a table. */
  @SuppressWarnings("unchecked") // M is the metadata of a table there.
  static <M> M stored(M metadata) {
    if (!(metadata instanceof TableMetadata table)) {
      return metadata;
    }
    TableMetadata result = table;
    for (String property : FOLDERS.keySet()) {
      Matcher served = SERVED.matcher(table.property(property, ""));
      if (served.matches()) {
        result =
            TableFormat.edit(
                result,
                json -> {
                  if (served.group(2) == null) {
                    json.withObjectProperty("properties").put(property, served.group(1));
                  } else {
                    json.withObjectProperty("properties").remove(property);
                  }
                });
      }
    }
    if (table.property(WRITE_DISTRIBUTION_MODE, "").startsWith(MISSING)) {
      result =
          TableFormat.edit(
              result,
              json -> json.withObjectProperty("properties").remove(WRITE_DISTRIBUTION_MODE));
    }
    return (M) result;
  }

  private static String base(TableMetadata table, String property) {
    return Location.withoutLastSlash(table.property(property, table.location()));
  }
}

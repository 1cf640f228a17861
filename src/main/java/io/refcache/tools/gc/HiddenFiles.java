package io.refcache.tools.gc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.tools.gc.TableDirectories.Directory;
import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/**
 * A path with a part that begins with {@code _} or {@code .} is some other program's, such as a
 * stream's checkpoints, unless the table's own layout has that part.
 */
final class HiddenFiles {
  private final TableDirectories directories;

  /** A partition's folder is entered up to its equals sign. */
  private final SetMultimap<Directory, String> ownParts = HashMultimap.create();

  HiddenFiles(TableDirectories directories) {
    this.directories = directories;
  }

  void learn(TableMetadata table) {
    List<String> paths = MetadataStore.namedDirectories(TableFormat.INSTANCE, table);
    // The layout for object stores repeats the end of the table's location below its data path.
    List<String> parts =
        Stream.concat(
                paths.stream().flatMap(Splitter.on('/')::splitToStream),
                table.specs().stream()
                    .flatMap(spec -> spec.fields().stream())
                    .map(field -> URLEncoder.encode(field.name(), UTF_8) + "="))
            .filter(HiddenFiles::isHiddenPart)
            .toList();
    for (String path : parts.isEmpty() ? List.<String>of() : paths) {
      Location.parse(path)
          .flatMap(location -> directories.holding(location.asDirectory()))
          .ifPresent(directory -> ownParts.putAll(directory, parts));
    }
  }

  boolean isHidden(Directory directory, String file) {
    String below = file.substring(directory.path.length());
    // Nearly every file of a listing ends here.
    if (!isHiddenPart(below) && !below.contains("/_") && !below.contains("/.")) {
      return false;
    }
    return Splitter.on('/')
        .splitToStream(below)
        .filter(HiddenFiles::isHiddenPart)
        .anyMatch(
            part ->
                !ownParts.containsEntry(directory, part)
                    && !ownParts.containsEntry(
                        directory, part.substring(0, part.indexOf('=') + 1)));
  }

  private static boolean isHiddenPart(String part) {
    return part.startsWith("_") || part.startsWith(".");
  }
}

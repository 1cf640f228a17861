package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Multimap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Some delete files of one state of a table, by the data files that they may apply to. */
final class Deletes {
  private static final Partition EVERYWHERE = new Partition(Map.of());

  /** By a data file's location, or by a partition. */
  private final Multimap<Object, ContentFile<?>> byScope = ArrayListMultimap.create();

  Deletes(Collection<ContentFile<?>> files, TableMetadata table) {
    for (ContentFile<?> file : files) {
      if (!FileChanges.isData(file)) {
        byScope.put(requireNonNullElse(dataFileOf(file), Partition.of(file, table)), file);
      }
    }
  }

  /**
   * The live ones that are {@code wanted}, and whose sequence number may be {@code lowest} or more.
   */
  static Deletes live(
      TableMetadata table, long lowest, Predicate<ContentFile<?>> wanted, FileIO io) {
    List<ContentFile<?>> files = new ArrayList<>();
    FileChanges.forEachLive(
        table,
        ManifestContent.DELETES,
        lowest,
        io,
        file -> {
          if (wanted.test(file)) {
            files.add(FileChanges.kept(file, null));
          }
        });
    return new Deletes(files, table);
  }

  boolean isEmpty() {
    return byScope.isEmpty();
  }

  /** Those for the data file or its partition, whatever the sequence numbers. */
  List<ContentFile<?>> around(ContentFile<?> data, TableMetadata table) {
    return isEmpty()
        ? List.of()
        : Stream.of(data.location(), Partition.of(data, table), EVERYWHERE)
            .distinct()
            .flatMap(scope -> byScope.get(scope).stream())
            .toList();
  }

  /** Those that apply to a data file of the same state. */
  List<ContentFile<?>> applyingTo(ContentFile<?> data, TableMetadata table) {
    return around(data, table).stream()
        .filter(deletes -> reach(deletes) >= data.dataSequenceNumber())
        .toList();
  }

  /** The highest sequence number of the data files that it applies to. */
  static long reach(ContentFile<?> deletes) {
    return deletes.dataSequenceNumber()
        - (deletes.content() == FileContent.EQUALITY_DELETES ? 1 : 0);
  }

  /** Null unless it is for one data file only. */
  static @Nullable String dataFileOf(ContentFile<?> deletes) {
    return ContentFileUtil.referencedDataFileLocation((DeleteFile) deletes);
  }
}

package io.refcache.iceberg.planning;

import static java.util.Objects.requireNonNullElse;

import io.refcache.iceberg.manifests.FileEntry;
import io.refcache.iceberg.manifests.PackedManifest;
import io.refcache.iceberg.manifests.PartitionValues;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.support.MemoryAccount;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/**
 * Gives the tasks of a page their delete files, by the rules of Iceberg's specification. It indexes
 * the page and lets the delete files pass by, so its memory does not grow with the table.
 *
 * <p>The scan's filter rules out no delete file by its bounds: a client that rewrites a data file
 * needs the deletes of the other rows too.
 */
final class DeleteMatcher {
  /** A page is cut short where its tasks would refer to more. */
  private static final int MOST_REFERENCES = 200_000;

  private record Place(int spec, PartitionValues partition) {}

  private final List<Task> tasks;
  private final Schema schema;
  private final Map<Integer, List<Integer>> byPathHash = new HashMap<>();
  private final Map<Place, List<Integer>> byPartition = new HashMap<>();
  private final List<Integer> all;
  private int kept;
  private long references;

  /** {@code schema} has the columns of the equality deletes, and the tasks their statistics. */
  DeleteMatcher(List<Task> tasks, Schema schema) {
    this.tasks = tasks;
    this.schema = schema;
    this.kept = tasks.size();
    this.all = IntStream.range(0, kept).boxed().toList();
    MemoryAccount.current().charge(256L * kept);
    for (int at : all) {
      FileEntry<?> file = tasks.get(at).file();
      byPathHash.computeIfAbsent(file.location().hashCode(), hash -> new ArrayList<>()).add(at);
      byPartition
          .computeIfAbsent(new Place(file.specId(), file.partition()), place -> new ArrayList<>())
          .add(at);
    }
  }

  void add(PackedManifest manifest, PartitionSpec spec) {
    for (int row = 0; row < manifest.size(); row++) {
      Integer hash = manifest.targetHash(row);
      List<Integer> near =
          hash != null
              ? byPathHash.get(hash)
              : byPartition.get(new Place(spec.specId(), manifest.partition(row)));
      if (near != null || (hash == null && spec.isUnpartitioned())) {
        FileEntry<?> file = manifest.file(row);
        boolean isGlobal = spec.isUnpartitioned() && file.content() == FileContent.EQUALITY_DELETES;
        add(file, isGlobal ? all : requireNonNullElse(near, List.of()));
      }
    }
  }

  private void add(FileEntry<?> entry, List<Integer> near) {
    var deletes = (DeleteFile) entry;
    String target = ContentFileUtil.referencedDataFileLocation(deletes);
    long before = references;
    for (int at : near) {
      if (at < kept && applies(deletes, target, tasks.get(at).file())) {
        tasks.get(at).deletes().add(deletes);
        references++;
      }
    }
    MemoryAccount.current().charge(references == before ? 0 : entry.heapBytes());
    MemoryAccount.current().charge(8 * (references - before));
    while (references > MOST_REFERENCES && kept > 1) {
      var dropped = (ArrayList<DeleteFile>) tasks.get(--kept).deletes();
      references -= dropped.size();
      MemoryAccount.current().release(8L * dropped.size());
      dropped.clear();
      dropped.trimToSize();
    }
  }

  private boolean applies(DeleteFile deletes, @Nullable String target, FileEntry<?> data) {
    long age = deletes.dataSequenceNumber() - data.dataSequenceNumber();
    if (deletes.content() == FileContent.EQUALITY_DELETES) {
      return age > 0
          && deletes.equalityFieldIds().stream().allMatch(id -> mayShareValue(id, deletes, data));
    } else if (target != null && !target.equals(data.location())) {
      return false;
    } else if (age < 0 && ContentFileUtil.isDV(deletes)) {
      throw new UnreadableFileException(
          deletes.manifestLocation(), "has a deletion vector that is older than its data file");
    }
    return age >= 0;
  }

  private boolean mayShareValue(int id, DeleteFile deletes, FileEntry<?> data) {
    NestedField column = schema.findField(id);
    if (column == null || (mayHaveNull(column, deletes) && mayHaveNull(column, data))) {
      return true;
    } else if (hasOnlyNulls(column, deletes) || hasOnlyNulls(column, data)) {
      return false;
    }
    return column.type() instanceof Types.UUIDType
        || (!endsBefore(column, deletes, data) && !endsBefore(column, data, deletes));
  }

  private static boolean mayHaveNull(NestedField column, ContentFile<?> file) {
    return column.isOptional() && !Objects.equals(of(column, file.nullValueCounts()), 0L);
  }

  private static boolean hasOnlyNulls(NestedField column, ContentFile<?> file) {
    Long nulls = of(column, file.nullValueCounts());
    return column.isOptional() && nulls != null && nulls.equals(of(column, file.valueCounts()));
  }

  private static boolean endsBefore(NestedField column, ContentFile<?> one, ContentFile<?> other) {
    Object upper = bound(column, one.upperBounds(), one);
    Object lower = bound(column, other.lowerBounds(), other);
    return upper != null
        && lower != null
        && Comparators.forType(column.type().asPrimitiveType()).compare(upper, lower) < 0;
  }

  private static @Nullable Object bound(
      NestedField column, @Nullable Map<Integer, ByteBuffer> bounds, ContentFile<?> file) {
    try {
      return Conversions.fromByteBuffer(column.type(), of(column, bounds));
    } catch (RuntimeException e) {
      throw damagedBounds(file);
    }
  }

  static RuntimeException damagedBounds(ContentFile<?> file) {
    return new UnreadableFileException(
        file.manifestLocation(), "has a bound that does not fit its column's type");
  }

  private static <T> @Nullable T of(NestedField column, @Nullable Map<Integer, T> statistic) {
    return statistic == null ? null : statistic.get(column.fieldId());
  }

  /** How many of the first tasks the page keeps. */
  int finish() {
    for (Task task : tasks.subList(0, kept)) {
      List<DeleteFile> vectors = task.deletes().stream().filter(ContentFileUtil::isDV).toList();
      if (vectors.size() > 1) {
        throw new UnreadableFileException(
            vectors.get(1).manifestLocation(), "has a second deletion vector for a data file");
      }
      // A vector includes all earlier deletes by position.
      task.deletes()
          .removeIf(
              file ->
                  !vectors.isEmpty()
                      && file.content() == FileContent.POSITION_DELETES
                      && !ContentFileUtil.isDV(file));
    }
    return kept;
  }
}

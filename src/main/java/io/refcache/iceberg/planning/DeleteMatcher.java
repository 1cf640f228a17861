package io.refcache.iceberg.planning;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.refcache.iceberg.manifests.FileEntry;
import io.refcache.iceberg.manifests.PackedManifest;
import io.refcache.iceberg.manifests.PartitionValues;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.support.MemoryAccount;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ContentFileUtil;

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

  /** It is halved after each so many, to bound its time. */
  private static final int MOST_COMPARISONS = 50_000_000;

  private record Place(int spec, PartitionValues partition) {}

  private final List<Task> tasks;
  private final Schema schema;
  private final Map<Integer, List<Integer>> byPathHash = new HashMap<>();
  private final Map<Place, List<Integer>> byPartition = new HashMap<>();
  private final List<Integer> all;
  private final long[] numbers;
  private final Map<Integer, List<KeyRange>> keys = new HashMap<>();
  private int kept;
  private long comparisons;
  private long references;

  /** {@code schema} has the columns of the equality deletes, and the tasks their statistics. */
  DeleteMatcher(List<Task> tasks, Schema schema) {
    this.tasks = tasks;
    this.schema = schema;
    this.kept = tasks.size();
    this.numbers = tasks.stream().mapToLong(task -> task.file().dataSequenceNumber()).toArray();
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

  private void add(FileEntry<?> file, List<Integer> near) {
    IntPredicate applies =
        file.content() == FileContent.EQUALITY_DELETES
            ? byEquality(file)
            : byPosition((DeleteFile) file);
    long before = references;
    for (int i = 0; i < near.size() && near.get(i) < kept; i++, comparisons++) {
      if (applies.test(near.get(i))) {
        tasks.get(near.get(i)).deletes().add((DeleteFile) file);
        references++;
      }
    }
    MemoryAccount.current()
        .charge(references == before ? 0 : file.heapBytes() + 8 * (references - before));
    if (comparisons > MOST_COMPARISONS) {
      comparisons = 0;
      IntStream.range(0, kept / 2).forEach(each -> dropLast());
    }
    while (references > MOST_REFERENCES && kept > 1) {
      dropLast();
    }
  }

  private void dropLast() {
    Task last = tasks.get(--kept);
    references -= last.deletes().size();
    MemoryAccount.current().release(8L * last.deletes().size());
    tasks.set(kept, new Task(last.file(), last.manifest(), last.row(), last.isWhole(), List.of()));
  }

  private IntPredicate byPosition(DeleteFile deletes) {
    String target = ContentFileUtil.referencedDataFileLocation(deletes);
    long number = deletes.dataSequenceNumber();
    return at -> {
      if (target != null && !target.equals(tasks.get(at).file().location())) {
        return false;
      } else if (number < numbers[at] && ContentFileUtil.isDV(deletes)) {
        throw new UnreadableFileException(
            deletes.manifestLocation(), "has a deletion vector that is older than its data file");
      }
      return number >= numbers[at];
    };
  }

  private IntPredicate byEquality(FileEntry<?> deletes) {
    long number = deletes.dataSequenceNumber();
    IntPredicate applies = at -> number > numbers[at];
    for (int id : new HashSet<>(requireNonNull(deletes.equalityFieldIds()))) {
      NestedField column = schema.findField(id);
      if (column != null) {
        KeyRange deleted = KeyRange.of(column, deletes);
        List<KeyRange> ofTasks = keys.computeIfAbsent(id, absent -> rangesOfTasks(column));
        applies = applies.and(at -> deleted.mayShareValue(ofTasks.get(at)));
      }
    }
    return applies;
  }

  private List<KeyRange> rangesOfTasks(NestedField column) {
    MemoryAccount.current().charge(256L * tasks.size());
    return tasks.stream().map(task -> KeyRange.of(column, task.file())).toList();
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

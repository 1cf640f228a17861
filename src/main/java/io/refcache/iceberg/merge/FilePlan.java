package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * The changes of files that make the target's next snapshot. Sequence numbers decide which deletes
 * apply to which rows, and the two sides gave out the same ones, so each file gets a number under
 * which it meets just the deletes that it met on the source.
 *
 * @param files what is added, as its side has it, and what is removed, as its base has it
 * @param numbers of the added files
 * @param lastNumber that of the new snapshot
 * @param copies the result has the side's files under the side's own numbers
 * @param keepsRowIds false if added files get new ones
 */
record FilePlan(
    FileChanges files,
    Map<String, Long> numbers,
    long lastNumber,
    boolean copies,
    boolean keepsRowIds) {
  /** Gives the target exactly the files of another state. */
  static FilePlan copying(FileChanges fromTarget) {
    return new FilePlan(
        fromTarget,
        Maps.transformValues(fromTarget.added(), ContentFile::dataSequenceNumber),
        Math.max(fromTarget.base().lastSequenceNumber(), fromTarget.side().lastSequenceNumber())
            + 1,
        true,
        true);
  }

  /** Makes the source's changes on top of the target's. Throws if no numbers can express that. */
  static FilePlan adding(Side source, Side target, Schema schema, FileIO io) {
    FileChanges theirs = source.files();
    boolean keepsRowIds = keepsRowIds(source, target);
    requireDeletesSpareTarget(theirs, target.files(), schema, io);

    // A file that both sides have is there once.
    Map<String, ContentFile<?>> added = new LinkedHashMap<>(theirs.added());
    added.keySet().removeAll(target.files().added().keySet());
    boolean hasDeletes = !added.values().stream().allMatch(FileChanges::isData);
    var ranks = new TreeMap<Long, Long>();
    added.values().forEach(file -> ranks.put(file.dataSequenceNumber(), 0L));
    long last = target.metadata().lastSequenceNumber();
    long next = last + 1;
    for (Map.Entry<Long, Long> rank : ranks.entrySet()) {
      rank.setValue(hasDeletes ? ++last : next);
    }
    Map<String, Long> numbers =
        new HashMap<>(
            Maps.transformValues(
                added, file -> requireNonNull(ranks.get(file.dataSequenceNumber()))));
    numbers.putAll(underSharedDeletes(theirs, target.metadata(), io));
    return new FilePlan(
        new FileChanges(theirs.base(), theirs.side(), added, theirs.removed(), Map.of(), Set.of()),
        numbers,
        Math.max(next, last),
        false,
        keepsRowIds);
  }

  /** In format 3 a rewritten file stores its rows' ids, and both sides give out the same ones. */
  private static boolean keepsRowIds(Side source, Side target) {
    FileChanges theirs = source.files();
    if (target.metadata().formatVersion() < 3
        || theirs.added(FileContent.DATA).isEmpty()
        || source.activity().onlyAppends()) {
      return false;
    }
    if (source.activity().onlyCompacts()
        && !source.activity().uncompacts()
        && theirs.otherRowIds().isEmpty()
        && Collections.disjoint(theirs.removed().keySet(), target.files().otherRowIds())) {
      return false;
    }
    // An undo returns to ids that are older than all that the target has appended since.
    if (theirs.side().nextRowId() <= theirs.base().nextRowId()
        && theirs.otherRowIds().isEmpty()
        && Activity.showsOnlyAppends(theirs.base(), target.metadata())) {
      return true;
    }
    throw new MergeConflict(
        "the source updated or compacted rows in format 3, so its files may hold row ids that the target has given out too");
  }

  /** The source's deletes come last, and the deletes that it removed go for all files. */
  private static void requireDeletesSpareTarget(
      FileChanges theirs, FileChanges ours, Schema schema, FileIO io) {
    List<ContentFile<?>> equality = theirs.added(FileContent.EQUALITY_DELETES);
    var added = new Deletes(equality, theirs.side());
    var removed = new Deletes(theirs.removed().values(), theirs.base());
    List<ContentFile<?>> exposed = new ArrayList<>();
    for (ContentFile<?> data : ours.added(FileContent.DATA)) {
      if (!added.around(data, ours.side()).isEmpty()) {
        exposed.add(data);
      }
      for (ContentFile<?> deletes : removed.around(data, ours.side())) {
        if (Deletes.reach(ours.renumbered().getOrDefault(FileChanges.idOf(deletes), deletes))
            >= data.dataSequenceNumber()) {
          throw new MergeConflict(
              "the source removed delete files that the target's files still need");
        }
      }
    }
    equality.stream()
        .collect(groupingBy(ContentFile::equalityFieldIds))
        .forEach(
            (columns, some) -> {
              if (!Statistics.areDisjoint(some, exposed, columns, schema)) {
                throw new MergeConflict(
                    "the source added equality deletes, which may also hit the rows that the target wrote");
              }
            });
    if (equality.isEmpty()) {
      return;
    }
    FileChanges.forEachLive(
        theirs.side(),
        ManifestContent.DATA,
        oldest(equality),
        io,
        data -> {
          if (!theirs.added().containsKey(data.location())
              && added.applyingTo(data, theirs.side()).size()
                  < added.around(data, theirs.side()).size()) {
            throw new MergeConflict(
                "the source has equality deletes that are older than rows of both sides, and would now hit them");
          }
        });
  }

  private static long oldest(List<ContentFile<?>> files) {
    return files.stream().mapToLong(ContentFile::dataSequenceNumber).min().orElseThrow();
  }

  /**
   * Low numbers for the added data files to which deletes of both sides apply. A compaction that
   * ran beside a delete makes such files, and so does an undo.
   */
  private static Map<String, Long> underSharedDeletes(
      FileChanges theirs, TableMetadata target, FileIO io) {
    List<ContentFile<?>> data = theirs.added(FileContent.DATA);
    if (data.isEmpty()) {
      return Map.of();
    }
    var ofSource = Deletes.live(theirs.side(), oldest(data), any -> true, io);
    var added = new Deletes(theirs.added().values(), theirs.side());
    Supplier<Deletes> ofTarget =
        Suppliers.memoize(
            () ->
                Deletes.live(
                    target, 0, each -> !theirs.removed().containsKey(FileChanges.idOf(each)), io));
    Map<String, Long> numbers = new HashMap<>();
    for (ContentFile<?> file : data) {
      Set<String> applying = idsOf(ofSource.applyingTo(file, theirs.side()));
      Set<String> shared = Sets.difference(applying, theirs.added().keySet());
      if (shared.isEmpty()) {
        continue;
      }
      List<ContentFile<?>> around = ofTarget.get().around(file, theirs.side());
      long number =
          around.stream()
              .filter(each -> shared.contains(FileChanges.idOf(each)))
              .mapToLong(Deletes::reach)
              .min()
              .orElse(0);
      Set<String> wouldApply =
          Sets.union(
              idsOf(around.stream().filter(each -> Deletes.reach(each) >= number).toList()),
              idsOf(added.around(file, theirs.side())));
      if (!wouldApply.equals(applying)) {
        throw new MergeConflict(
            "the source added files that are older than its delete files, so deleted rows would return");
      }
      numbers.put(file.location(), number);
    }
    return numbers;
  }

  private static Set<String> idsOf(List<ContentFile<?>> files) {
    return files.stream().map(FileChanges::idOf).collect(toSet());
  }
}

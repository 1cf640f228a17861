package io.refcache.tables;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.refcache.gc.SnapshotExpiry;
import io.refcache.maintenance.Site;
import io.refcache.model.Hash;
import io.refcache.repository.ContentMerger;
import io.refcache.repository.RepositoryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.MergeResponse;

/**
 * One table on some branches, beside a model of its rows. The model knows no files and no merge
 * base: a branch has seen some versions of rows come and some go, and a merge tells it what the
 * other branch has seen.
 */
public final class TableHistory {
  private record Seen(Set<Long> came, Set<Long> gone) {
    Set<Long> rows() {
      return Sets.difference(came, gone);
    }

    Seen and(Set<Long> moreCame, Set<Long> moreGone) {
      return new Seen(
          Sets.union(came, moreCame).immutableCopy(), Sets.union(gone, moreGone).immutableCopy());
    }
  }

  private final Lakehouse house;
  private final String name;
  private final boolean safe;
  private final Supplier<ContentMerger> mergers;
  private final Map<Hash, Seen> seenAt = new HashMap<>();
  private final Map<Long, Map<String, String>> values = new HashMap<>();
  private final Map<String, List<Hash>> ownCommits = new HashMap<>();
  private final Map<String, Consumer<Table>> compactions = new HashMap<>();

  /**
   * Rows that a transplant has copied. As in Git, a later merge may bring one back that its new
   * side had deleted.
   */
  private final Set<Long> copied = new HashSet<>();

  private final List<String> steps = new ArrayList<>();
  private final Map<Long, Long> keys = new HashMap<>();
  private long counter;

  /** Whether new rows have a null in the column {@code note}. */
  public boolean leavesNotesOut;

  public int combined;
  public int conflicts;

  /** Creates the table, with two files, on the branches {@code name}-a, -b and -c. */
  public TableHistory(
      Lakehouse house, String name, int format, String mode, Supplier<ContentMerger> mergers) {
    this.house = house;
    this.name = name;
    this.safe = mode.equals("safe");
    this.mergers = mergers;
    house.site.branch(ref("a"), Hash.EMPTY);
    house.create(
        ref("a"),
        name,
        Engine.SCHEMA,
        null,
        Map.of(
            "format-version",
            "" + format,
            "refcache.merge.tables",
            mode,
            "commit.manifest.min-count-to-merge",
            "4"));
    seenAt.put(tip("a"), new Seen(Set.of(), Set.of()));
    append("a");
    append("a");
    house.site.branch(ref("b"), tip("a"));
    house.site.branch(ref("c"), tip("a"));
  }

  public String ref(String branch) {
    return name + "-" + branch;
  }

  public Hash tip(String branch) {
    return house.site.tip(ref(branch));
  }

  public Table table(String branch) {
    return house.load(ref(branch), name);
  }

  /** In the order in which they were made. */
  public List<Record> rows(String branch) {
    return new Engine(table(branch)).rows().stream().sorted(comparing(TableHistory::uid)).toList();
  }

  public void randomStep(Random random) {
    int one = random.nextInt(random.nextInt(4) == 0 ? 3 : 2);
    String branch = "abc".substring(one, one + 1);
    String other = branch.equals("a") ? (random.nextInt(4) == 0 ? "c" : "b") : "a";
    int kind = random.nextInt(100);
    int row = random.nextInt(1000);
    boolean flip = random.nextBoolean();
    if (kind < 30) {
      if (!merge(branch, other).isEmpty()) {
        // Two sides that are in conflict stay so.
        house.site.assign(ref(branch), tip(other));
        compactions.remove(branch);
        ownCommits.remove(branch);
      }
    } else if (kind < 35) {
      transplant(branch, other, 1 + random.nextInt(2));
    } else if (kind < 60 || rows(branch).isEmpty()) {
      append(branch);
    } else if (kind < 66) {
      overwrite(branch, row, flip);
    } else if (kind < 72) {
      deleteByPosition(branch, row, flip, random.nextBoolean());
    } else if (kind < 75) {
      deleteByKey(branch, row, flip);
    } else if (kind < 84) {
      planCompaction(branch, 1 + row % 4);
      if (row % 5 > 0) {
        finishCompaction(branch);
      }
    } else if (kind < 86) {
      finishCompaction(branch);
    } else if (kind < 88) {
      change(
          branch,
          "rewrite manifests",
          table -> table.rewriteManifests().clusterBy(file -> 1).commit());
    } else if (kind < 90) {
      expire(branch);
    } else if (kind < 93) {
      repartition(branch, flip);
    } else if (kind < 96) {
      addColumn(branch);
    } else {
      alter(branch, row % 4);
    }
  }

  /** Leaves no planned compaction behind, whose files a collection would take for orphans. */
  public void stepBesideCollections(Random random) {
    try {
      randomStep(random);
    } catch (RepositoryException e) {
      assertThat(e)
          .as("only a transplant can reach behind the horizon")
          .hasMessageContaining("refcache gc");
    }
    compactions.clear();
    if (random.nextInt(5) == 0) {
      expire(random.nextBoolean() ? "a" : "b");
    }
  }

  public void append(String branch) {
    write(
        branch,
        "append",
        Set.of(),
        (engine, fresh) -> engine.append(List.of(fresh.apply(++counter), fresh.apply(++counter))));
  }

  public void overwrite(String branch, int position, boolean update) {
    Record row = pick(branch, position);
    write(
        branch,
        "overwrite " + uid(row),
        Set.of(uid(row)),
        (engine, fresh) ->
            engine.overwrite(List.of(row), update ? List.of(fresh.apply(key(row))) : List.of()));
  }

  public void deleteByPosition(String branch, int position, boolean update, boolean fileScoped) {
    Record row = pick(branch, position);
    if (new Engine(table(branch)).format() > 1) {
      write(
          branch,
          "delete by position " + uid(row),
          Set.of(uid(row)),
          (engine, fresh) ->
              engine.deleteByPosition(
                  row, update ? List.of(fresh.apply(key(row))) : List.of(), fileScoped));
    }
  }

  public void deleteByKey(String branch, int position, boolean update) {
    Record row = pick(branch, position);
    if (new Engine(table(branch)).format() > 1) {
      write(
          branch,
          "delete by key " + uid(row),
          Set.of(uid(row)),
          (engine, fresh) ->
              engine.deleteByKey(key(row), update ? List.of(fresh.apply(key(row))) : List.of()));
    }
  }

  /** Of the files of the {@code rows} oldest rows, or of all for 4 or more. */
  public void planCompaction(String branch, int rows) {
    Set<String> files = rows(branch).stream().limit(2L * rows).map(Engine::fileOf).collect(toSet());
    compactions.put(
        branch,
        new Engine(table(branch)).planCompaction(file -> rows >= 4 || files.contains(file)));
  }

  public void finishCompaction(String branch) {
    Consumer<Table> planned = compactions.remove(branch);
    if (planned != null) {
      change(branch, "compact", planned);
    }
  }

  public void compact(String branch) {
    planCompaction(branch, 4);
    finishCompaction(branch);
  }

  public void expire(String branch) {
    Seen before = seenAt.get(tip(branch));
    SnapshotExpiry.run(
        house.lake,
        List.of(ref(branch)),
        new SnapshotExpiry.Options(null, 1, null, false),
        Site.QUIET);
    note(branch, "expire", before);
  }

  public void repartition(String branch, boolean byBucket) {
    change(
        branch,
        "repartition",
        table -> {
          String field = byBucket ? "bucket" : "part";
          boolean has =
              table.spec().fields().stream()
                  .anyMatch(each -> each.name().equals(field) && !each.transform().isVoid());
          (has
                  ? table.updateSpec().removeField(field)
                  : table
                      .updateSpec()
                      .addField(
                          field, byBucket ? Expressions.bucket("key", 2) : Expressions.ref("part")))
              .commit();
        });
  }

  public void addColumn(String branch) {
    change(
        branch,
        "add a column",
        table -> table.updateSchema().addColumn("c" + ++counter, Types.StringType.get()).commit());
  }

  /** Widens, renames, moves or drops a column. */
  public void alter(String branch, int how) {
    change(
        branch,
        "alter " + how,
        table -> {
          compactions.remove(branch);
          String last = Iterables.getLast(texts(table.schema()), null);
          UpdateSchema update = table.updateSchema();
          (how == 0 || last == null
                  ? update.updateColumn("part", Types.LongType.get())
                  : how == 1
                      ? update.renameColumn(last, last + "_")
                      : how == 2 ? update.moveFirst(last) : update.deleteColumn(last))
              .commit();
        });
  }

  /** A change that leaves the rows as they are. The library may refuse it. */
  public void change(String branch, String what, Consumer<Table> change) {
    Seen before = seenAt.get(tip(branch));
    Hash tip = tip(branch);
    try {
      change.accept(table(branch));
    } catch (ValidationException | IllegalArgumentException refused) {
      assertThat(tip(branch)).isEqualTo(tip);
      return;
    }
    note(branch, what, before);
  }

  /** Returns the conflict, or nothing. */
  public String merge(String source, String target) {
    Seen theirs = seenAt.get(tip(source));
    Seen ours = seenAt.get(tip(target));
    return outcome(
        "merge " + source,
        target,
        ours.and(theirs.came(), theirs.gone()),
        merger -> house.merge(ref(source), ref(target), merger),
        () -> {
          boolean deletesUnseen =
              safe
                  && !Sets.difference(Sets.intersection(ours.rows(), theirs.gone()), copied)
                      .isEmpty()
                  && !Sets.difference(Sets.difference(ours.rows(), theirs.came()), copied)
                      .isEmpty();
          assertThat(deletesUnseen)
              .as("a delete is merged with rows that it never saw, after %s", steps)
              .isFalse();
        });
  }

  /** Of the source's latest commits. */
  public String transplant(String source, String target, int count) {
    List<Hash> own = ownCommits.getOrDefault(source, List.of());
    if (own.size() <= count) {
      return "";
    }
    Seen from = seenAt.get(own.get(own.size() - count - 1));
    Seen to = seenAt.get(Iterables.getLast(own));
    Set<Long> came = Sets.difference(to.came(), from.came());
    Set<Long> gone = Sets.difference(to.gone(), from.gone());
    // A merge's commit also tells of rows that came and went before it.
    Set<Long> changed = Sets.symmetricDifference(from.rows(), to.rows());
    copied.addAll(Sets.union(changed, Sets.union(came, gone)));
    return outcome(
        "transplant " + count + " of " + source,
        target,
        seenAt
            .get(tip(target))
            .and(Sets.difference(to.rows(), from.rows()), Sets.difference(from.rows(), to.rows())),
        merger ->
            house.transplant(own.subList(own.size() - count, own.size()), ref(target), merger),
        () -> {});
  }

  private String outcome(
      String what,
      String target,
      Seen expected,
      Function<ContentMerger, MergeResponse> merge,
      Runnable moreChecks) {
    Hash before = tip(target);
    var saved = new AtomicBoolean();
    ContentMerger real = mergers.get();
    MergeResponse response =
        merge.apply(
            new ContentMerger() {
              @Override
              public boolean takes(ContentKey key, Content content) {
                return real.takes(key, content);
              }

              @Override
              public Outcome merge(Sides sides, BooleanSupplier shares) {
                return real.merge(sides, shares);
              }

              @Override
              public void save() {
                saved.set(true);
                real.save();
              }
            });
    if (!response.wasSuccessful()) {
      conflicts++;
      assertThat(tip(target)).isEqualTo(before);
      assertThat(saved).isFalse();
      String reason = response.getDetails().get(0).getConflict().message();
      steps.add(target + ": " + what + " refused: " + reason);
      assertThat(reason)
          .as("after %s", steps)
          .doesNotContain("cannot be read", "would not be valid");
      return reason;
    }
    combined += saved.get() ? 1 : 0;
    compactions.remove(target);
    steps.add(target + ": " + what + (saved.get() ? " combined" : ""));
    Set<Long> actual = rows(target).stream().map(TableHistory::uid).collect(toSet());
    Set<Long> back = Sets.intersection(Sets.intersection(actual, expected.gone()), copied);
    note(
        target,
        "",
        new Seen(
            Sets.union(expected.came(), back).immutableCopy(),
            Sets.difference(expected.gone(), back).immutableCopy()));
    check(target);
    moreChecks.run();
    return "";
  }

  public void check(String branch) {
    List<Record> rows = rows(branch);
    Schema schema = table(branch).schema();
    assertThat(rows.stream().map(TableHistory::uid))
        .as("rows after %s", steps)
        .containsExactlyInAnyOrderElementsOf(seenAt.get(tip(branch)).rows());
    assertThat(rows.stream().filter(row -> !copied.contains(uid(row))).map(TableHistory::key))
        .as("keys after %s", steps)
        .doesNotHaveDuplicates();
    for (Record row : rows) {
      for (String column : texts(schema)) {
        assertThat(row.getField(column))
            .as("%s of row %s after %s", column, uid(row), steps)
            .isEqualTo(values.get(uid(row)).get(column.replace("_", "")));
        assertThat(schema.findField(column).isOptional() || row.getField(column) != null)
            .as("%s is required, after %s", column, steps)
            .isTrue();
      }
    }
    if (new Engine(table(branch)).format() == 3) {
      assertThat(rows.stream().map(row -> row.getField(Engine.ROW_ID)))
          .as("row ids after %s", steps)
          .doesNotContainNull()
          .doesNotHaveDuplicates();
    }
  }

  private interface Write {
    void run(Engine engine, Function<Long, Record> fresh) throws IOException;
  }

  private void write(String branch, String what, Set<Long> gone, Write write) {
    Table table = table(branch);
    var engine = new Engine(table);
    Seen before = seenAt.get(tip(branch));
    Set<Long> came = new HashSet<>();
    // An equality delete also hits a copy's older version.
    Set<Long> hit =
        what.startsWith("delete by key")
            ? rows(branch).stream()
                .filter(row -> gone.stream().anyMatch(uid -> keys.get(uid) == key(row)))
                .map(TableHistory::uid)
                .collect(toSet())
            : gone;
    try {
      write.run(
          engine,
          key -> {
            Record row = engine.row(++counter, key);
            came.add(counter);
            keys.put(counter, key);
            values.put(counter, new HashMap<>());
            for (String column : texts(table.schema())) {
              if (leavesNotesOut && column.equals("note")) {
                continue;
              }
              row.setField(column, column + counter);
              values.get(counter).put(column.replace("_", ""), column + counter);
            }
            return row;
          });
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    note(branch, what + came, before.and(came, hit));
  }

  private void note(String branch, String what, Seen seen) {
    if (!what.isEmpty()) {
      steps.add(branch + ": " + what);
    }
    List<Hash> own = ownCommits.computeIfAbsent(branch, unused -> new ArrayList<>());
    Hash tip = tip(branch);
    if (!own.isEmpty()
        && !tip.equals(Iterables.getLast(own))
        && !parentOf(tip).equals(Iterables.getLast(own))) {
      own.clear();
    }
    if (own.isEmpty() || !tip.equals(Iterables.getLast(own))) {
      own.add(tip);
    }
    seenAt.put(tip, seen);
  }

  private Hash parentOf(Hash commit) {
    return Hash.parse(
        house.site.repository.history(commit, null, false).next().getParentCommitHash());
  }

  private Record pick(String branch, int position) {
    List<Record> rows = rows(branch);
    return rows.get(Math.floorMod(position, rows.size()));
  }

  private static List<String> texts(Schema schema) {
    return schema.columns().stream()
        .filter(column -> column.type().equals(Types.StringType.get()))
        .map(Types.NestedField::name)
        .toList();
  }

  private static long uid(Record row) {
    return (Long) row.getField("uid");
  }

  private static long key(Record row) {
    return (Long) row.getField("key");
  }
}

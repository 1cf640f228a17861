package io.refcache.catalog;

import static io.refcache.catalog.Catalog.assertRefused;
import static io.refcache.catalog.Catalog.conflictsOf;
import static io.refcache.catalog.Catalog.delete;
import static io.refcache.catalog.Catalog.key;
import static io.refcache.catalog.Catalog.newTable;
import static io.refcache.catalog.merge.MergeOptions.NORMAL;
import static io.refcache.catalog.writes.WriteContext.ANONYMOUS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.projectnessie.error.ErrorCode.REFERENCE_CONFLICT;
import static org.projectnessie.model.MergeBehavior.DROP;
import static org.projectnessie.model.MergeBehavior.FORCE;

import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.Revision;
import io.refcache.model.Hash;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeKeyBehavior;
import org.projectnessie.model.Operation;

/** Merges of histories that have several merge bases. */
class RecursiveMergeTest {
  private final Catalog catalog = new Catalog();
  private final Hash root = catalog.commit("main", newTable("t"));

  @BeforeEach
  void branch() {
    List.of("f", "g", "side").forEach(name -> catalog.branch(name, root));
  }

  @Test
  void aDropStandsWhicheverBaseMadeTheTable() {
    catalog.commit("f", newTable("x"));
    Hash newest = catalog.commit("g", newTable("y"));
    mergeIntoBoth("f", "g");
    catalog.commit("main", delete("x"), delete("y"));
    catalog.commit("side", newTable("z"));

    assertThat(catalog.merge("side", "main", NORMAL).getCommonAncestor())
        .isEqualTo(newest.toString());
    assertThat(catalog.contents("main")).containsOnlyKeys("t", "z");
  }

  @Test
  void aConflictOfTheBasesThatTheSidesSettledDifferentlyIsAConflict() {
    catalog.commit("f", catalog.update("f", "t", 1));
    catalog.commit("g", catalog.update("g", "t", 2));
    mergeIntoBoth("f");
    catalog.merge("g", "main", all(DROP));
    catalog.merge("g", "side", all(FORCE));

    assertRefused(
        REFERENCE_CONFLICT, "several merge bases", () -> catalog.merge("side", "main", NORMAL));
    assertThat(conflictsOf(() -> catalog.merge("main", "side", NORMAL)))
        .containsExactly("VALUE_DIFFERS t");
    catalog.merge("side", "main", with("t", FORCE));
    assertThat(catalog.contents("main")).isEqualTo(catalog.contents("g"));
  }

  @Test
  void twoSidesThatEachKeptOneNameOfATableDoNotLoseIt() {
    catalog.rename("f", "t", "x");
    catalog.rename("g", "t", "y");
    catalog.merge("f", "main", NORMAL);
    catalog.merge("g", "main", with("y", DROP));
    catalog.merge("g", "side", NORMAL);
    catalog.merge("f", "side", with("x", DROP));

    assertThat(conflictsOf(() -> catalog.merge("side", "main", NORMAL)))
        .containsExactly("KEY_EXISTS x", "KEY_DOES_NOT_EXIST y");
  }

  @Test
  void aHundredBasesMerge() {
    for (int job = 0; job < 100; job++) {
      catalog.branch("job" + job, root);
      catalog.commit("job" + job, newTable("job" + job));
      mergeIntoBoth("job" + job);
    }
    for (int job = 1; job < 100; job++) {
      catalog.commit(job % 2 == 0 ? "main" : "side", delete("job" + job));
    }

    var cost = catalog.objects.costOf(() -> catalog.merge("side", "main", NORMAL));

    assertThat(catalog.contents("main")).containsOnlyKeys("t", "job0");
    assertThat(cost.objectsRead()).isLessThan(10 * 100);
  }

  @Test
  void aSmallBaseBesideALargeOneCostsWhatItChanged() {
    catalog.commit("f", newTable("x"));
    var tables = IntStream.range(0, 10_000).mapToObj(i -> newTable("table" + i));
    catalog.commit("g", tables.toArray(Operation[]::new));
    mergeIntoBoth("g", "f");
    catalog.commit("side", delete("x"));

    var cost = catalog.objects.costOf(() -> catalog.merge("side", "main", NORMAL));

    assertThat(catalog.content("main", "x")).isNull();
    assertThat(cost.objectsRead()).isLessThan(50);
  }

  @Test
  void twoBranchesMayMergeEachOtherAtOnceForEverAtABoundedCost() {
    for (int round = 1; round <= 100; round++) {
      catalog.commit("side", catalog.update("side", "t", round));
      catalog.commit("main", newTable("x" + round));
      mergeAtOnce(NORMAL);
    }
    catalog.commit("side", catalog.update("side", "t", 0), delete("x100"));

    var cost = catalog.objects.costOf(() -> catalog.merge("side", "main", NORMAL));

    assertThat(catalog.contents("main")).hasSize(100).isEqualTo(catalog.contents("side"));
    assertThat(cost.objectsRead()).isLessThan(250);
  }

  @Test
  void aConflictThatNoMergeSettledOutlastsTheRecursion() {
    catalog.commit("main", catalog.update("main", "t", 1));
    catalog.commit("side", catalog.update("side", "t", 2));
    for (int round = 1; round <= 20; round++) {
      mergeAtOnce(all(DROP));

      assertThat(conflictsOf(() -> catalog.merge("side", "main", NORMAL)))
          .containsExactly("VALUE_DIFFERS t");
    }
  }

  @Test
  void branchesThatEachWriteTheirOwnTableMergeInAnyOrder() {
    var random = new Random(1);
    List<String> names =
        IntStream.range(0, Integer.getInteger("k", 8)).mapToObj(i -> "b" + i).toList();
    names.forEach(name -> catalog.commit("main", newTable(name)));
    names.forEach(name -> catalog.branch(name, catalog.resolve("main")));
    for (int step = 1; step <= Integer.getInteger("steps", 400); step++) {
      String source = names.get(random.nextInt(names.size()));
      catalog.commit(source, catalog.update(source, source, step));
      catalog.merge(source, names.get(random.nextInt(names.size())), NORMAL);
    }

    names.forEach(name -> catalog.merge(name, "main", NORMAL));

    names.forEach(
        name -> assertThat(catalog.content("main", name)).isEqualTo(catalog.content(name, name)));
  }

  private void mergeIntoBoth(String... sources) {
    for (String source : sources) {
      catalog.merge(source, "main", NORMAL);
      catalog.merge(source, "side", NORMAL);
    }
  }

  private void mergeAtOnce(MergeOptions options) {
    Revision main = catalog.head("main");
    catalog.merge("side", "main", options);
    catalog.repository.merge(
        catalog.head("side"), main, null, options, Catalog.noTables(), ANONYMOUS);
  }

  private static MergeOptions all(MergeBehavior mode) {
    return new MergeOptions(mode, List.of(), false, false, false);
  }

  private static MergeOptions with(String key, MergeBehavior mode) {
    var modes = List.of(MergeKeyBehavior.of(key(key), mode));
    return new MergeOptions(MergeBehavior.NORMAL, modes, false, false, false);
  }
}

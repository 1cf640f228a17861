package io.refcache.catalog;

import static io.refcache.catalog.Catalog.at;
import static io.refcache.catalog.Catalog.key;
import static io.refcache.catalog.Catalog.list;
import static io.refcache.catalog.Catalog.newTable;
import static io.refcache.catalog.merge.MergeOptions.NORMAL;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.InMemoryObjectStore.Cost;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.model.Hash;
import io.refcache.model.RefQuery;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;

/** Counts what reaches the object store. There is no cache here, so every case is a cold one. */
class CostTest {
  private final Catalog catalog = new Catalog();

  @Test
  void longHistoryTakesLogarithmicQueries() {
    int length = 100_001;
    var importer = new CommitImporter(catalog.objects::findAll, catalog.objects::putAll);
    for (int depth = 1; depth <= length; depth++) {
      var meta = CommitMeta.builder().message("").commitTime(Instant.ofEpochSecond(depth)).build();
      importer.add(id(depth), List.of(id(depth - 1)), meta, List.of());
    }
    importer.flush();
    catalog.branch("long", id(length));
    catalog.branch("early", id(5));

    assertCost(50, 50, () -> assertThat(catalog.resolve("long~100000")).isEqualTo(id(1)));
    assertCost(50, 50, () -> assertThat(catalog.resolve("long*7000")).isEqualTo(id(7)));
    assertCost(50, 50, () -> catalog.commit(at("long", id(1)), newTable("t")));
    assertCost(50, 50, () -> catalog.metadata("early", id(length)));
    catalog.commit("early", newTable("e"));
    assertCost(
        80, 200, () -> assertThat(catalog.merge("early", "long", NORMAL).wasApplied()).isTrue());
    var log = catalog.repository.history(id(length), null, false);
    assertCost(50, 350, () -> IntStream.range(0, 250).forEach(i -> log.next()));
  }

  private static Hash id(int depth) {
    return depth == 0 ? Hash.EMPTY : Hash.of(ByteBuffer.allocate(4).putInt(depth).array());
  }

  @Test
  void aMergeAfterThousandsOfMergesCostsWhatItChanges() {
    Hash root = createTables(0, 10_000);
    catalog.branch("forgotten", root);
    update45("forgotten", 1);
    catalog.branch("idle", root);
    IntStream.range(0, 2500).forEach(job -> runJob(job, root));
    catalog.branch("waiting", root);
    update45("waiting", 4);
    for (int job = 2499; job >= 0; job--) {
      catalog.merge("job" + job, "main", NORMAL);
    }
    for (int job = 2500; job < 5000; job++) {
      runJob(job, job % 2 == 0 ? root : catalog.resolve("main"));
      catalog.merge("job" + job, "main", NORMAL);
    }
    catalog.branch("recent", catalog.resolve("main~20"));
    update45("recent", 2);
    update45("idle", 3);

    assertMerge("recent", true, 60, 400);
    assertMerge("recent", false, 5, 5);
    assertMerge("idle", true, 90, 500);
    assertMerge("forgotten", true, 90, 500);
    assertMerge("job2500", false, 90, 500);
    // 2,500 later merges brought in commits older than this branch's. Each of them must be read.
    assertMerge("waiting", true, 350, 12_000);
  }

  private void runJob(int job, Hash from) {
    catalog.branch("job" + job, from);
    catalog.commit("job" + job, newTable("job" + job));
  }

  private void assertMerge(String source, boolean applied, long queries, long objects) {
    assertCost(
        queries,
        objects,
        () -> assertThat(catalog.merge(source, "main", NORMAL).wasApplied()).isEqualTo(applied));
  }

  private void update45(String branch, int offset) {
    catalog.commit(
        branch,
        IntStream.range(0, 45)
            .mapToObj(i -> catalog.update(branch, tableName(i * 222 + offset), 1))
            .toArray(Operation[]::new));
  }

  @Test
  void commitsAndReadsGrowWithTheLogarithmOfTheKeys() {
    createTables(0, 1000);
    Cost small = costOfOneUpdate();
    Hash before = createTables(1000, 50_000);
    Cost large = costOfOneUpdate();
    Hash after = catalog.resolve("main");

    assertThat(small.bytesWritten()).isLessThan(4096);
    assertThat(large.bytesWritten()).isLessThan(2 * small.bytesWritten());
    assertThat(large.objectsWritten()).isLessThanOrEqualTo(small.objectsWritten() + 2);
    assertCost(6, 6, () -> assertThat(catalog.content("main", tableName(500))).isNotNull());
    var repository = catalog.repository;
    assertCost(
        8,
        12,
        () -> assertThat(list(repository.diff(before, after, KeyRange.ALL, k -> true))).hasSize(1));
    var range = new KeyRange(key(tableName(30_000)), key(tableName(30_009)), null, List.of());
    assertCost(
        7,
        7,
        () -> assertThat(list(repository.entries(after, range, e -> true, false))).hasSize(10));
    assertCost(150, 1700, () -> list(repository.entries(after, KeyRange.ALL, e -> true, false)));
    assertCost(8, 40, () -> repository.entries(after, KeyRange.ALL, e -> true, true).next());
  }

  @Test
  void largeContentsAreLoadedAFewAtATime() {
    var large = IcebergTable.of("x".repeat(64 * 1024), 1, 1, 1, 1);
    List<ContentKey> keys = IntStream.range(0, 100).mapToObj(i -> key(tableName(i))).toList();
    keys.forEach(key -> catalog.commit("main", Operation.Put.of(key, large)));
    Hash tip = catalog.resolve("main");
    var repository = catalog.repository;

    for (Iterator<?> listing :
        List.of(
            repository.entries(tip, KeyRange.ALL, entry -> true, true),
            repository.entries(tip, keys),
            repository.diff(Hash.EMPTY, tip, KeyRange.ALL, key -> true),
            repository.history(tip, null, true))) {
      keys.forEach(key -> assertCost(20, 20, listing::next));
    }
  }

  private Cost costOfOneUpdate() {
    Operation update = catalog.update("main", tableName(500), catalog.objects.all().size());
    return catalog.objects.costOf(() -> catalog.commit("main", update));
  }

  private Hash createTables(int from, int until) {
    return catalog.commit(
        "main",
        IntStream.range(from, until)
            .mapToObj(i -> newTable(tableName(i)))
            .toArray(Operation[]::new));
  }

  private static String tableName(int number) {
    return "table_" + (1_000_000 + number);
  }

  private void assertCost(long queries, long objects, Runnable work) {
    Cost cost = catalog.objects.costOf(work);
    assertThat(cost.queries()).as("queries").isLessThanOrEqualTo(queries);
    assertThat(cost.objectsRead()).as("objects read").isLessThanOrEqualTo(objects);
  }

  @Test
  void manyRefsAreDescribedWithFewQueries() {
    var many = new Catalog();
    for (int i = 0; i < 300; i++) {
      many.branch("b" + i, many.commit("main", Catalog.newTable("t" + i)));
      many.commit("b" + i, Catalog.newTable("own"));
    }
    var refs = many.refs.list(RefQuery.ALL).refs();
    Hash tip = many.resolve("main");

    var cost =
        many.objects.costOf(
            () ->
                assertThat(
                        Catalog.list(many.repository.describe(refs.iterator(), tip, ref -> true)))
                    .filteredOn(ref -> !ref.getName().equals("main"))
                    .hasSize(300)
                    .allMatch(ref -> ref.getMetadata().getNumCommitsAhead() == 1));

    assertThat(cost.queries()).isLessThan(120);
  }
}

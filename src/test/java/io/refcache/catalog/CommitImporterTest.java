package io.refcache.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.index.Index;
import io.refcache.catalog.index.ObjectSource;
import io.refcache.model.Commit;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;

/** What the importer holds at once is what it has loaded and made since it last stored. */
class CommitImporterTest {
  private final Map<Hash, StoredObject> stored = new HashMap<>();
  private final ObjectSource all = ids -> stored;
  private final List<Integer> batches = new ArrayList<>();
  private long loadedBytes;

  private final CommitImporter importer =
      new CommitImporter(
          ids -> {
            var found = new HashMap<Hash, StoredObject>();
            ids.forEach(id -> found.put(id, stored.get(id)));
            loadedBytes += found.values().stream().mapToLong(StoredObject::heapBytes).sum();
            return found;
          },
          objects -> {
            batches.add(objects.size());
            objects.stream()
                .map(EncodedObject::object)
                .forEach(each -> stored.put(each.id(), each));
            objects.forEach(
                each ->
                    assertThat(stored.keySet().containsAll(each.object().references())).isTrue());
          });

  @Test
  void aWideCommitIsStoredInPartsAndHasAllItsKeys() {
    List<Operation> puts = IntStream.range(0, 10_500).mapToObj(CommitImporterTest::put).toList();
    List<Operation> deletes =
        puts.stream().limit(2500).<Operation>map(put -> Operation.Delete.of(put.getKey())).toList();

    importer.add(id(1), List.of(), meta(1, ""), puts);
    importer.add(id(2), List.of(id(1)), meta(2, ""), deletes);
    importer.flush();

    assertThat(batches).allMatch(size -> size < 3000);
    assertThat(new Index(all, commit(1).index()).scan("", null)).toIterable().hasSize(10_500);
    assertThat(new Index(all, commit(2).index()).scan("", null)).toIterable().hasSize(8000);
  }

  @Test
  void theSearchBelowAMergeGivesUpWithASafeBound() {
    // Two chains that alternate in time, so that nothing can be skipped. Together they weigh 200
    // MB.
    String message = "x".repeat(250_000);
    importer.add(id(1), List.of(), meta(1, ""), List.of());
    for (int i = 2; i <= 400; i++) {
      importer.add(id(i), List.of(id(Math.max(1, i - 2))), meta(i, message), List.of());
    }
    importer.flush();
    loadedBytes = 0;

    importer.add(id(401), List.of(id(400), id(399)), meta(401, ""), List.of());
    importer.flush();

    assertThat(loadedBytes).isLessThan(64 << 20);
    assertThat(commit(401).ancestry().lowestGeneration())
        .isLessThanOrEqualTo(commit(3).ancestry().generation());
  }

  private Commit commit(int number) {
    return all.load(id(number), Commit.class);
  }

  private static Operation put(int number) {
    String id = new UUID(1, number).toString();
    return Operation.Put.of(ContentKey.of("t" + number), IcebergTable.of("s3://t", 1, 0, 0, 0, id));
  }

  private static CommitMeta meta(int second, String message) {
    return CommitMeta.builder().message(message).commitTime(Instant.ofEpochSecond(second)).build();
  }

  private static Hash id(int number) {
    return Hash.digest(ByteBuffer.allocate(4).putInt(number).array());
  }
}

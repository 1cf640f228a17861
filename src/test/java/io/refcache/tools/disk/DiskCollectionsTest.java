package io.refcache.tools.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each collection against its counterpart in the heap. */
class DiskCollectionsTest {
  private static final Codec<String> TEXT =
      new Codec<>((out, item) -> out.writeUTF(item), in -> in.readUTF());

  private final Random random = new Random(11);
  @TempDir Path folder;
  private TempFiles files;

  @BeforeEach
  void open() {
    files = new TempFiles(folder);
  }

  @AfterEach
  void close() {
    files.close();
  }

  @Test
  void aSetKeepsItsKeysThroughSeveralSplits() {
    var set = new DiskSet(files);
    var model = new HashSet<String>();
    for (int i = 0; i < 400_000; i++) {
      int number = random.nextInt(500_000);
      String key = number == 0 ? "" : "x".repeat(number % 80) + number;
      byte[] bytes = key.getBytes(UTF_8);
      assertThat(set.contains(bytes)).isEqualTo(model.contains(key));
      assertThat(set.add(bytes)).isEqualTo(model.add(key));
    }
    assertThat(set.size()).isEqualTo(model.size());
    assertThat(model).allMatch(key -> set.contains(key.getBytes(UTF_8)));
  }

  @Test
  void aQueueAndAStackKeepTheirOrderAsTheyFillAndEmpty() {
    var queue = new DiskQueue<>(files, TEXT);
    var stack = new DiskStack<>(files, TEXT);
    var queued = new ArrayDeque<String>();
    var stacked = new ArrayDeque<String>();
    for (int i = 0; i < 10_000; i++) {
      boolean filling = i / 1000 % 2 == 0;
      if (random.nextInt(10) < (filling ? 7 : 2)) {
        String item = "x".repeat(random.nextInt(i % 100 == 0 ? 30_000 : 50)) + i;
        queue.add(item);
        queued.add(item);
        stack.push(item);
        stacked.push(item);
      } else {
        assertThat(queue.poll()).isEqualTo(queued.poll());
        assertThat(stack.poll()).isEqualTo(stacked.poll());
      }
      assertThat(queue.size()).isEqualTo(queued.size());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, DiskSorter.ITEMS_PER_RUN, 7 * DiskSorter.ITEMS_PER_RUN + 5})
  void aSortIsStable(int count) {
    Comparator<String> byFirstDigit = Comparator.comparing(item -> item.charAt(0));
    var sorter = new DiskSorter<>(files, TEXT, byFirstDigit);
    var model = new ArrayList<String>();
    for (int i = 0; i < count; i++) {
      model.add(random.nextInt(10) + "-" + i);
    }
    model.forEach(sorter::add);
    model.sort(byFirstDigit);

    assertThat(sorter.sorted().poll(count + 1)).isEqualTo(model);
  }

  @Test
  void filesInUseHaveNoNameThatAKillCouldLeave() {
    var queue = new DiskQueue<>(files, TEXT);
    queue.add("item");

    assertThat(folder).isEmptyDirectory();
    assertThat(queue.poll()).isEqualTo("item");
  }

  @Test
  void aMissingFolderIsNamedWithTheRemedy() {
    try (var missing = new TempFiles(folder.resolve("gone"))) {
      assertThatThrownBy(() -> new DiskSet(missing))
          .hasMessageContainingAll(folder + "/gone", "no such folder", "-Djava.io.tmpdir");
    }
  }
}

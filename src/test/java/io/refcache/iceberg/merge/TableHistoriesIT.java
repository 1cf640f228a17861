package io.refcache.iceberg.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.release.LatestRelease;
import io.refcache.testing.NodeProcess;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Seeded histories of real tables, compared with a model that replays operations on rows. */
class TableHistoriesIT {
  private static final int STEPS = 40;

  /**
   * For more: {@code -Dhistories=1000}. For others: {@code -Dseed=N}, with {@code -Dhistories=1}
   * for just that one.
   */
  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS) // A thousand histories outlast the default.
  void everyMergeAndUndoGivesTheRowsOfSomeOrder() throws IOException {
    int first = Integer.getInteger("seed", 0);
    int count = Integer.getInteger("histories", 60);
    var combined = new AtomicInteger();
    var refused = new AtomicInteger();
    Map<Integer, String> failures = new ConcurrentSkipListMap<>();
    try (var server = new Server(NodeProcess.packagedJar())) {
      IntStream.range(first, first + count)
          .parallel()
          .forEach(
              seed -> {
                var steps = new RandomSteps(server, seed);
                try {
                  steps.run(STEPS, step -> {});
                } catch (AssertionError e) {
                  failures.put(seed, e.getMessage());
                }
                combined.addAndGet(steps.history.combined);
                refused.addAndGet(steps.history.refused);
              });
    }
    System.out.printf(
        "%d histories: %s requests combined two sides, %s were refused%n",
        count, combined, refused);
    failures.forEach((seed, message) -> System.out.println("Seed " + seed + ": " + message + "\n"));
    assertThat(failures.keySet()).as("the seeds that failed").isEmpty();
    assertThat(combined.get()).isGreaterThanOrEqualTo(count - 1);
  }

  /** The model has teeth: release 0.2.0 doubled, hid and lost rows. */
  @Test
  void theModelFindsTheFaultsOfAnEarlierRelease() throws IOException {
    try (var server = new Server(LatestRelease.file("target/quarkus-app/quarkus-run.jar"))) {
      var history = new History(server, 2, false, true);
      history.a.overwrite(3);
      history.b.overwrite(3);
      assertThatThrownBy(() -> history.merge(history.b, history.a))
          .hasMessageContaining("must be one of");
    }
  }
}

package io.refcache.usage.redis;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.usage.Requester;
import io.refcache.usage.StripedCounters;
import io.refcache.usage.redis.CallerBuffer.Batch;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CallerBufferTest {
  private final CallerBuffer unsent = new CallerBuffer(10_000);
  private final List<Batch> sent = new ArrayList<>();

  @Test
  void aFailedBatchGoesBeforeTheNextUntilItIsAMinuteOld() {
    readAndWrite("main", 1_000, false);
    readAndWrite("main", 60_000, false);
    readAndWrite("main", 61_000, false);
    readAndWrite("main", 66_000, true);

    assertThat(sent).map(Batch::stamp).containsExactly(1_000L, 1_000L, 61_000L, 61_000L, 66_000L);
    assertThat(sent.get(2).requests().values()).containsExactly(2L);
  }

  @Test
  void aClockThatStandsOrStepsBackMakesNoBatchLookLikeARepeat() {
    readAndWrite("main", 5_000, true);
    readAndWrite("main", 5_000, true);
    readAndWrite("main", 1_000, true);

    assertThat(sent).map(Batch::stamp).hasSize(3).isSorted().doesNotHaveDuplicates();
    assertThat(sent).map(Batch::millis).endsWith(1_000L);
  }

  @Test
  void failedBatchesKeepTheirRoomUntilTheyArrive() {
    for (int i = 0; i < 200; i++) {
      readAndWrite("branch" + i, 1_000, false);
    }
    sent.clear();

    readAndWrite("refused", 2_000, true);
    readAndWrite("taken", 3_000, true);

    assertThat(sent)
        .map(batch -> batch.subject().name())
        .hasSizeBetween(10, 50)
        .doesNotContain("refused")
        .endsWith("taken");
  }

  private void readAndWrite(String ref, long now, boolean arrives) {
    var tallies = new StripedCounters(10_000, 10_000);
    tallies.add(false, ref, List.of(), Requester.signedIn("ada"));
    tallies.drain(unsent::add);
    unsent.write(
        now,
        batches -> {
          sent.addAll(batches);
          return arrives ? List.of() : batches;
        });
  }
}

package io.refcache.usage;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class UnsentCallersTest {
  private final UnsentCallers unsent = new UnsentCallers(1 << 20);
  private final List<Long> sent = new ArrayList<>();

  @Test
  void aFailedBatchGoesBeforeTheNextUntilItIsAMinuteOld() {
    write(1_000, false);
    write(60_000, false);
    write(61_000, false);
    write(66_000, true);

    assertThat(sent).containsExactly(1_000L, 1_000L, 61_000L, 61_000L, 66_000L);
  }

  @Test
  void aClockThatStandsOrStepsBackMakesNoBatchLookLikeARepeat() {
    write(5_000, true);
    write(5_000, true);
    write(1_000, true);

    assertThat(sent).hasSize(3).isSorted().doesNotHaveDuplicates();
  }

  @Test
  void theDayFollowsAClockThatWasPutBack() {
    write(900_000_000, true);

    unsent.write(1_000, batch -> sent.add(batch.millis()));

    assertThat(sent).endsWith(1_000L);
  }

  private void write(long now, boolean arrives) {
    unsent.write(now, batch -> sent.add(batch.stamp()) && arrives);
  }
}

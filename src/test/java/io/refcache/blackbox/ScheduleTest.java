package io.refcache.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.blackbox.Schedule.Step;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  @Test
  void theRunsHaveEveryFaultBetweenThem() {
    assertThat(Schedule.eachOnce(1))
        .map(Step::fault)
        .doesNotHaveDuplicates()
        .noneMatch(Fault::isOutage);
    assertThat(Stream.of(Schedule.withTables(1), Schedule.outages(1)).flatMap(List::stream))
        .map(Step::fault)
        .containsOnly(Fault.values());
  }

  @Test
  void theLongRunFollowsItsSeedAndStrikesOnlyAFullCluster() {
    var steps = Schedule.longRun(1);
    assertThat(steps)
        .hasSizeGreaterThanOrEqualTo(200)
        .isEqualTo(Schedule.longRun(1))
        .isNotEqualTo(Schedule.longRun(2));
    boolean alone = true;
    for (Step step : steps) {
      assertThat(step.fault() == Fault.SCALE_OUT).isEqualTo(alone);
      alone = step.fault() == Fault.SCALE_IN;
    }
  }
}

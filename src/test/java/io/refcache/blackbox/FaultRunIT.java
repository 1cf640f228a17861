package io.refcache.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FaultRunIT {
  /** The run itself fails unless every node commits and serves cache hits after every fault. */
  @Test
  void nothingIsStaleOrLostThroughEachKindOfFault() {
    Report report = FaultRun.onRefcache(Schedule.eachOnce(1), 0, 1);

    assertThat(report.violations()).isEmpty();
    assertThat(report.failuresInPlannedChanges()).isEmpty();
    for (Write.Kind kind : Write.Kind.values()) {
      assertThat(report.count(kind, Write.Outcome.ACKNOWLEDGED)).as("%s", kind).isPositive();
    }
  }
}

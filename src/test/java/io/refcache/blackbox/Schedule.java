package io.refcache.blackbox;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.ToIntFunction;

/** Seeded orders of faults. Each starts and ends on one node, and strikes while three run. */
final class Schedule {
  /**
   * @param victim the node that is struck or, in scaling, spared
   * @param brief whether it heals before a lease can run out, rather than after the others have
   *     gone on without the victim
   */
  record Step(Fault fault, int victim, boolean brief) {}

  private Schedule() {}

  static List<Step> eachOnce(long seed) {
    return shuffled(new Random(seed), fault -> fault.isOutage() || fault.isOfStorage() ? 0 : 1);
  }

  static List<Step> longRun(long seed) {
    return shuffled(
        new Random(seed),
        fault -> fault.isOutage() || fault.isOfStorage() ? 0 : fault.timesInLongRun);
  }

  static List<Step> withTables(long seed) {
    return shuffled(
        new Random(seed),
        fault ->
            fault.isOutage()
                ? 0
                : fault == Fault.COMMIT_LOST || fault == Fault.REPLY_LOST
                    ? 15
                    : fault.isOfStorage() ? fault.timesInLongRun : 1);
  }

  static List<Step> outages(long seed) {
    return shuffled(new Random(seed), fault -> fault.isOutage() ? fault.timesInLongRun : 0);
  }

  private static List<Step> shuffled(Random random, ToIntFunction<Fault> times) {
    var groups = new ArrayList<List<Step>>();
    for (Fault fault : Fault.values()) {
      for (int i = 0; i < times.applyAsInt(fault); i++) {
        var step = new Step(fault, random.nextInt(Cluster.SIZE), i % 3 == 2);
        if (fault == Fault.SCALE_IN && i > 0) {
          groups.add(List.of(step, new Step(Fault.SCALE_OUT, step.victim(), false)));
        } else if (fault != Fault.SCALE_IN && fault != Fault.SCALE_OUT) {
          groups.add(List.of(step));
        }
      }
    }
    Collections.shuffle(groups, random);
    var steps = new ArrayList<>(List.of(new Step(Fault.SCALE_OUT, 0, false)));
    groups.forEach(steps::addAll);
    steps.add(new Step(Fault.SCALE_IN, random.nextInt(Cluster.SIZE), false));
    return steps;
  }
}

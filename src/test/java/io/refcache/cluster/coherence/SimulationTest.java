package io.refcache.cluster.coherence;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The protocol under random faults. {@code -Dsimulation.seed=N} runs one seed, and {@code
 * -Dsimulation.seeds=N} the first N.
 */
class SimulationTest {
  private static final int USUAL_SEEDS = 2_000;

  static LongStream seeds(int usual) {
    Long only = Long.getLong("simulation.seed");
    return only != null
        ? LongStream.of(only)
        : LongStream.range(0, Integer.getInteger("simulation.seeds", usual));
  }

  static void assertNoViolation(World world, long seed) {
    assertThat(world.violations().stream().limit(5))
        .as("violations with -Dsimulation.seed=%d", seed)
        .isEmpty();
  }

  @Test
  void noReadIsStaleNoWriteIsLostAndAllRecover() {
    Map<String, Integer> totals = new ConcurrentSkipListMap<>();
    seeds(USUAL_SEEDS)
        .parallel()
        .forEach(
            seed -> {
              World world = RandomRun.run(seed, null);
              assertNoViolation(world, seed);
              world.counts().forEach((what, count) -> totals.merge(what, count, Integer::sum));
            });
    System.out.println("Simulated: " + totals);
    if (seeds(USUAL_SEEDS).count() >= USUAL_SEEDS) {
      assertThat(totals)
          .containsKeys(
              "hit",
              "listing hit",
              "key at an earlier tip",
              "absent key at an earlier tip",
              "tip from a release",
              "read that waited for a release",
              "write APPLIED",
              "write OVERTAKEN",
              "write NOT_APPLIED",
              "write UNKNOWN");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReadIsStaleWithout(Rule rule) {
    OptionalLong caught =
        LongStream.range(0, USUAL_SEEDS)
            .filter(
                seed ->
                    RandomRun.run(seed, rule).violations().stream()
                        .anyMatch(violation -> violation.startsWith(Clients.STALE)))
            .findFirst();
    assertThat(caught).as("a seed with a stale read").isPresent();
    System.out.println("Without " + rule + ", seed " + caught.getAsLong() + " has a stale read");
  }

  @Test
  void aSeedRepeatsItsRun() {
    for (long seed = 0; seed < 10; seed++) {
      World first = RandomRun.run(seed, null);
      World second = RandomRun.run(seed, null);
      assertThat(second.time.eventCount()).isEqualTo(first.time.eventCount());
      assertThat(second.database.statesSince(0)).isEqualTo(first.database.statesSince(0));
    }
  }
}

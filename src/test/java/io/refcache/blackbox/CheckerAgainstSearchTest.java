package io.refcache.blackbox;

import static io.refcache.blackbox.Read.ABSENT;
import static io.refcache.blackbox.Write.Outcome.ACKNOWLEDGED;
import static io.refcache.blackbox.Write.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compares the checker with the definition of linearizability: a search of all orders. */
class CheckerAgainstSearchTest {
  private static final List<String> REFS = List.of("a", "b");
  private static final Map<String, String> EMPTY = Map.of("a", ABSENT, "b", ABSENT);

  /** Needs the refs to be as in {@code before}, and leaves them as in {@code after}. */
  private record Step(
      long start, long deadline, Map<String, String> before, Map<String, String> after) {}

  @Test
  void agreesOnSmallRandomHistories() {
    int linearizable = 0;
    int seeds = 5_000;
    for (int seed = 0; seed < seeds; seed++) {
      var history = new HistoryBuilder();
      var steps = new ArrayList<Step>();
      var finalTips = generate(new Random(seed), 12, 0.4, history, steps);
      boolean expected = canOrder(steps, EMPTY, finalTips);

      assertThat(history.endingAt(finalTips).isEmpty()).as("seed %d", seed).isEqualTo(expected);
      linearizable += expected ? 1 : 0;
    }
    assertThat(linearizable).isBetween(seeds / 5, seeds * 4 / 5);
  }

  @Test
  void acceptsALongCorrectHistory() {
    var history = new HistoryBuilder();
    var finalTips = generate(new Random(1), 100_000, 0, history, new ArrayList<>());
    assertThat(history.endingAt(finalTips)).isEmpty();
  }

  /** Runs operations on a correct store, except that a share of the tips read lag behind. */
  private static Map<String, String> generate(
      Random random, int length, double lagging, HistoryBuilder history, List<Step> steps) {
    var tips = new HashMap<>(EMPTY);
    var formerTips = new HashMap<>(EMPTY);
    var seenAt = new HashMap<String, Long>();
    for (int i = 0; i < length; i++) {
      long instant = i * 1_000_000L;
      long start = instant - random.nextInt(3_000_000);
      long end = instant + random.nextInt(3_000_000);
      String ref = REFS.get(random.nextInt(2));
      if (random.nextBoolean()) {
        var seen = new HashMap<String, String>();
        for (String read : random.nextBoolean() ? REFS : List.of(ref)) {
          seen.put(read, (random.nextDouble() < lagging ? formerTips : tips).get(read));
        }
        history.list(start, end, seen);
        steps.add(new Step(start, end, seen, Map.of()));
        continue;
      }
      var outcome = random.nextInt(4) == 0 ? UNKNOWN : ACKNOWLEDGED;
      String tip = tips.get(ref);
      String next = "h" + i;
      if (tip.equals(ABSENT)) {
        history.create(start, end, ref, next, outcome);
      } else if (seenAt.get(ref) >= start) {
        history.commit(start, end, ref, tip, next, outcome);
      } else if (random.nextInt(4) == 0) {
        history.assign(start, end, ref, tip, next, outcome);
      } else {
        next = ABSENT;
        history.delete(start, end, ref, tip, outcome);
      }
      long deadline = outcome == UNKNOWN ? Long.MAX_VALUE : end;
      steps.add(new Step(start, deadline, Map.of(ref, tip), Map.of(ref, next)));
      if (outcome == UNKNOWN && !next.equals(ABSENT)) {
        // Clients learn of such a tip by reading it.
        history.read(instant, instant + 1, ref, next);
        steps.add(new Step(instant, instant + 1, Map.of(ref, next), Map.of()));
      }
      seenAt.put(ref, end + 1);
      formerTips.put(ref, tip);
      tips.put(ref, next);
    }
    return tips;
  }

  private static boolean canOrder(
      List<Step> steps, Map<String, String> tips, Map<String, String> finalTips) {
    if (steps.isEmpty()) {
      return tips.equals(finalTips);
    }
    long firstDeadline = steps.stream().mapToLong(Step::deadline).min().orElseThrow();
    for (Step step : steps) {
      if (step.start() <= firstDeadline && tips.entrySet().containsAll(step.before().entrySet())) {
        var rest = new ArrayList<>(steps);
        rest.remove(step);
        var after = new HashMap<>(tips);
        after.putAll(step.after());
        if (canOrder(rest, after, finalTips)) {
          return true;
        }
      }
    }
    return false;
  }
}

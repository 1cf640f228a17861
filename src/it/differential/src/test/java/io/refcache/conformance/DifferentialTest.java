package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Refcache answers as Nessie does, except where the manual says that it does not. */
class DifferentialTest {
  private static final long FIRST_SEED = Long.getLong("seed", 1);
  private static final int SEQUENCES = Integer.getInteger("sequences", 12);
  private static final int STEPS = 150;

  private final Server nessie = new Server("NESSIE_URL");
  private final Server refcache = new Server("CATALOG_URLS");
  private final Comparison comparison = new Comparison(nessie, refcache);

  @Test
  void everyDifferenceIsDeliberate() throws IOException {
    nessie.requireEmpty();
    refcache.requireEmpty();
    try {
      new RareMerges(nessie, comparison).run();
      for (long seed = FIRST_SEED; seed < FIRST_SEED + SEQUENCES; seed++) {
        runSequence(seed, false);
        comparison.startAfresh();
        runSequence(seed, true);
        comparison.startAfresh();
      }
    } finally {
      Files.write(Path.of("target/transcript.txt"), comparison.transcript());
    }

    System.out.println("Requests, by Nessie's status: " + comparison.outcomes());
    var deliberate = new TreeMap<Deliberate, Integer>();
    var unexplained = new TreeMap<String, List<Difference>>();
    for (Difference difference : comparison.differences()) {
      Deliberate.explaining(difference, nessie)
          .ifPresentOrElse(
              reason -> deliberate.merge(reason, 1, Integer::sum),
              () ->
                  unexplained
                      .computeIfAbsent(difference.symptom(), unused -> new ArrayList<>())
                      .add(difference));
    }
    System.out.println("Deliberate differences: " + deliberate);
    unexplained.forEach(
        (symptom, cases) ->
            cases.stream()
                .limit(3)
                .forEach(
                    one -> System.out.printf("%d times %s%n%s%n", cases.size(), symptom, one)));
    assertThat(unexplained.keySet())
        .as("differences; target/transcript.txt has every step")
        .isEmpty();
    assertThat(comparison.outcomes())
        .containsKeys(
            "commit 200",
            "merge 200",
            "entries 200",
            "v1 commit 200",
            "v1 merge 200",
            "v1 entries 200",
            "create namespace 200");
  }

  @Test
  void theManualListsEveryDeliberateDifference() throws IOException {
    String manual = Files.readString(Path.of("../../../docs/reference/compatibility.md"));

    assertThat(Deliberate.values())
        .allSatisfy(
            reason -> assertThat(manual).containsIgnoringCase("| " + reason.title() + " |"));
  }

  private void runSequence(long seed, boolean inVersionOne) {
    var choose = new Choices(seed, nessie);
    var writes = new Writes(choose);
    var reads = new Reads(choose);

    for (int step = 1; step <= STEPS; step++) {
      Request request = choose.percent(60) ? writes.next() : reads.next();
      comparison.step(
          "seed " + seed + " step " + step,
          inVersionOne ? VersionOne.ifPossible(request) : request);
    }
    if (inVersionOne) {
      var own = new VersionOne(choose);
      for (int step = 1; step <= STEPS / 5; step++) {
        comparison.step("seed " + seed + " call of v1 " + step, own.next());
      }
    } else if (seed == FIRST_SEED) {
      var odd = new OddRequests(choose);
      for (int index = 0; index < odd.size(); index++) {
        comparison.step("seed " + seed + " odd request " + (index + 1), odd.get(index));
      }
    }
  }
}

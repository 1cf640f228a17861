package io.refcache.conformance;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Refcache answers as Nessie does, except where the manual says that it does not. */
class DifferentialTest {
  private static final long FIRST_SEED = Long.getLong("seed", 1);
  private static final int SEQUENCES = Integer.getInteger("sequences", 20);
  private static final int STEPS = 150;

  private final Server nessie = new Server("NESSIE_URL");
  private final Server refcache = new Server("CATALOG_URLS");
  private final Comparison comparison = new Comparison(nessie, refcache);

  @Test
  void everyDifferenceIsDeliberate() throws IOException {
    nessie.requireEmpty();
    refcache.requireEmpty();
    try {
      for (long seed = FIRST_SEED; seed < FIRST_SEED + SEQUENCES; seed++) {
        runSequence(seed);
        comparison.startAfresh();
      }
    } finally {
      Files.write(Path.of("target/transcript.txt"), comparison.transcript());
      Files.write(
          Path.of("target/differences.txt"),
          comparison.differences().stream()
              .map(difference -> difference.symptom() + "\n" + difference)
              .toList());
    }

    System.out.println("Requests, by Nessie's status: " + comparison.outcomes());
    System.out.println(
        "Deliberate differences: "
            + comparison.differences().stream()
                .flatMap(difference -> Deliberate.explaining(difference).stream())
                .collect(groupingBy(reason -> reason, TreeMap::new, counting())));
    var unexplained =
        comparison.differences().stream()
            .filter(difference -> Deliberate.explaining(difference).isEmpty())
            .collect(groupingBy(Difference::symptom, TreeMap::new, toList()));
    unexplained.forEach(
        (symptom, cases) ->
            System.out.printf("%n%d times %s%n%s%n", cases.size(), symptom, cases.get(0)));
    assertThat(unexplained.keySet())
        .as("differences; target/transcript.txt has every step")
        .isEmpty();
    assertThat(comparison.outcomes()).containsKeys("commit 200", "merge 200", "entries 200");
  }

  @Test
  void theManualListsEveryDeliberateDifference() throws IOException {
    String manual = Files.readString(Path.of("../../../docs/compatibility.md"));

    assertThat(Deliberate.values())
        .allSatisfy(reason -> assertThat(manual).contains("| " + reason.title() + " |"));
  }

  private void runSequence(long seed) {
    var choose = new Choices(seed, nessie);
    var writes = new Writes(choose);
    var reads = new Reads(choose);
    for (int step = 1; step <= STEPS; step++) {
      comparison.step(
          "seed " + seed + " step " + step, choose.percent(60) ? writes.next() : reads.next());
    }
    if (seed == FIRST_SEED) {
      var odd = new OddRequests(choose);
      for (int index = 0; index < odd.size(); index++) {
        comparison.step("seed " + seed + " odd request " + (index + 1), odd.get(index));
      }
    }
  }
}

package io.refcache.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.blackbox.Schedule.Step;
import io.refcache.testing.Minio;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The runs behind {@code bench/faults}. Each prints its report. */
public final class FaultRun {
  private static final long LONG_RUN_OPERATIONS = 1_000_000;
  private static final long NESSIE_OPERATIONS = 20_000;

  private FaultRun() {}

  /** Takes the name of a run and a seed. Exits with 0 if it went as it should. */
  public static void main(String[] arguments) {
    long seed = Long.parseLong(arguments[1]);
    boolean passed =
        switch (arguments[0]) {
          case "short" -> isClean(onRefcache(Schedule.eachOnce(seed), 0, seed));
          case "long" -> isClean(onRefcache(Schedule.longRun(seed), LONG_RUN_OPERATIONS, seed));
          case "outages" -> isClean(onRefcache(Schedule.outages(seed), 0, seed));
          case "tables" -> withTables(seed);
          case "nessie" -> hasStaleReads(onNessie(seed));

          default -> throw new IllegalArgumentException("There is no run named " + arguments[0]);
        };
    System.out.println(passed ? "\nAs expected." : "\nNOT as expected.");
    System.exit(passed ? 0 : 1);
  }

  /**
   * Goes through the steps, spaced out so that clients make at least that many operations.
   *
   * @throws AssertionError if the cluster does not recover from a step, or misses a revocation
   */
  static Report onRefcache(List<Step> steps, long operations, long seed) {
    System.out.printf("Refcache, %d faults, seed %d%n", steps.size(), seed);
    try (var cluster =
        new RefcacheCluster(steps.stream().anyMatch(step -> step.fault().isOutage()))) {
      cluster.requireKeys();
      cluster.process(0).start();
      try (var workload = new Workload(cluster, seed);
          var revocations = new RevocationWorkload(cluster, seed)) {
        List<Episode> episodes = strike(cluster, workload, steps, operations);
        revocations.close();
        Report report = conclude(workload, episodes);
        assertThat(revocations.violations()).isEmpty();
        return report;
      }
    }
  }

  private static boolean withTables(long seed) {
    List<Step> steps = Schedule.withTables(seed);
    System.out.printf("Refcache with REST writers, %d faults, seed %d%n", steps.size(), seed);
    try (var minio = new Minio();
        var cluster = new RefcacheCluster(false)) {
      cluster.useWarehouse(minio);
      cluster.process(0).start();
      try (var workload = new Workload(cluster, seed);
          var tables = new TableWorkload(cluster, minio)) {
        List<Episode> episodes = strike(cluster, workload, steps, 0);
        tables.close();
        boolean refsAreClean = isClean(conclude(workload, episodes));
        return tables.isClean() && refsAreClean;
      }
    }
  }

  private static List<Episode> strike(
      RefcacheCluster cluster, Workload workload, List<Step> steps, long operations) {
    var saboteur = new Saboteur(cluster, workload);
    saboteur.awaitRecovery();
    var episodes = new ArrayList<Episode>();
    for (Step step : steps) {
      System.out.printf(
          "%tT  %3d  %,9d operations  %s, node %d%n",
          LocalTime.now(ZoneId.systemDefault()),
          episodes.size() + 1,
          workload.recorder().operations(),
          step.fault().label,
          step.victim());
      episodes.add(saboteur.strike(step));
      awaitOperations(workload.recorder(), operations * episodes.size() / steps.size());
    }
    return episodes;
  }

  /** Without faults: Nessie's cache needs none to be stale. */
  private static Report onNessie(long seed) {
    System.out.printf("Nessie, ref cache on, no faults, seed %d%n", seed);
    try (var cluster = new NessieCluster();
        var workload = new Workload(cluster, seed)) {
      awaitOperations(workload.recorder(), NESSIE_OPERATIONS);
      return conclude(workload, List.of());
    }
  }

  private static void awaitOperations(Recorder recorder, long operations) {
    while (recorder.operations() < operations) {
      long before = recorder.operations();
      Waiting.until("clients get answers", () -> recorder.operations() > before);
      Waiting.pause(Duration.ofMillis(200));
    }
  }

  static Report conclude(Workload workload, List<Episode> episodes) {
    History history = workload.finish();
    var report =
        new Report(history, Checker.check(history), episodes, workload.recorder().failures());
    report.print(System.out);
    return report;
  }

  private static boolean isClean(Report report) {
    return report.violations().isEmpty() && report.failuresInPlannedChanges().isEmpty();
  }

  private static boolean hasStaleReads(Report report) {
    return report.violations().stream().anyMatch(v -> v.kind() == Violation.Kind.STALE_READ);
  }
}

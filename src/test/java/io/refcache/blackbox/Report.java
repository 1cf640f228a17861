package io.refcache.blackbox;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.refcache.blackbox.Recorder.Failure;
import java.io.PrintStream;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** What a run found. */
record Report(
    History history, List<Violation> violations, List<Episode> episodes, List<Failure> failures) {
  private static final int EXAMPLES = 3;

  /** Requests that failed during a rolling restart or scaling. */
  List<Failure> failuresInPlannedChanges() {
    return failuresIn(episodes(Fault::isPlanned));
  }

  long count(Write.Kind kind, Write.Outcome outcome) {
    return history.writes().stream()
        .filter(write -> write.kind() == kind && write.outcome() == outcome)
        .count();
  }

  void print(PrintStream out) {
    printOperations(out);
    if (!episodes.isEmpty()) {
      printFaults(out);
    }
    out.printf("%nViolations: %,d%n", violations.size());
    violations.stream()
        .collect(groupingBy(Violation::kind, TreeMap::new, toList()))
        .forEach(
            (kind, found) -> {
              out.printf("  %s: %,d%n", kind, found.size());
              found.stream().limit(EXAMPLES).forEach(one -> out.println("    " + one.evidence()));
            });
  }

  private void printOperations(PrintStream out) {
    List<Read> reads = history.reads();
    out.printf("%nOperations: %,d%n", reads.size() + history.writes().size());
    out.printf(
        "  reads: %,d (%,d listings, %,d of an absent ref), by node %s%n",
        reads.size(),
        reads.stream().filter(read -> read.tips().size() > 1).count(),
        reads.stream()
            .filter(read -> read.tips().size() == 1 && read.tips().containsValue(Read.ABSENT))
            .count(),
        reads.stream().collect(groupingBy(Read::node, TreeMap::new, counting())));
    for (Write.Kind kind : Write.Kind.values()) {
      out.printf(
          "  %s: %,d acknowledged, %,d refused, %,d unknown%n",
          kind,
          count(kind, Write.Outcome.ACKNOWLEDGED),
          count(kind, Write.Outcome.REFUSED),
          count(kind, Write.Outcome.UNKNOWN));
    }
    out.printf("  failed requests: %,d%n", failures.size());
  }

  private void printFaults(PrintStream out) {
    out.printf(
        "%n%-44s %6s %10s %14s %12s %8s%n",
        "Faults: " + episodes.size(),
        "times",
        "mean span",
        "longest write",
        "cache again",
        "failed");
    for (Fault fault : Fault.values()) {
      List<Episode> ofKind = episodes(fault::equals);
      if (!ofKind.isEmpty()) {
        out.printf(
            "%-44s %6d %8.1f s %12.2f s %10.2f s %8d%n",
            fault.label,
            ofKind.size(),
            ofKind.stream().mapToLong(one -> one.end() - one.start()).sum() / 1e9 / ofKind.size(),
            longest(ofKind.stream().flatMapToLong(this::writeTimes)),
            longest(ofKind.stream().mapToLong(one -> one.end() - one.healed())),
            failuresIn(ofKind).size());
      }
    }
    out.println("  longest write: on any node but a frozen one");
    out.println("  cache again: the longest from healing until all nodes commit and serve hits");
    out.printf(
        "  every node served hits after every fault: %,d were counted%n",
        episodes.stream().mapToLong(Episode::hits).sum());
    List<Failure> planned = failuresInPlannedChanges();
    out.printf("Failed requests during rolling restarts and scaling: %,d%n", planned.size());
    planned.stream().limit(EXAMPLES).forEach(failure -> out.println("    " + failure));
  }

  private LongStream writeTimes(Episode episode) {
    int frozen = episode.step().fault() == Fault.FREEZE ? episode.step().victim() : -1;
    return history.writes().stream()
        .filter(write -> episode.covers(write.end()) && write.node() != frozen)
        .mapToLong(write -> write.end() - write.start());
  }

  private List<Episode> episodes(Predicate<Fault> wanted) {
    return episodes.stream().filter(episode -> wanted.test(episode.step().fault())).toList();
  }

  private List<Failure> failuresIn(List<Episode> some) {
    return failures.stream()
        .filter(failure -> some.stream().anyMatch(episode -> episode.covers(failure.end())))
        .toList();
  }

  private static double longest(LongStream nanoseconds) {
    return nanoseconds.max().orElse(0) / 1e9;
  }
}

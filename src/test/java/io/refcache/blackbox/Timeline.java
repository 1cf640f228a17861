package io.refcache.blackbox;

import io.refcache.blackbox.Lineage.Version;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntPredicate;

/**
 * The versions of one ref, each with bounds on the instant at which it began. Version 0 is the
 * absence at the start; a last one, which never begins, closes the list. Both bounds rise with the
 * version.
 */
final class Timeline {
  /** The oldest and the newest version that a read may have seen. Only absence recurs. */
  record Span(int oldest, int newest) {}

  private final List<Version> versions;
  private final Map<String, Integer> versionOfHash = new HashMap<>();
  private final List<Integer> absences = new ArrayList<>(List.of(0));
  private final long[] earliest;
  private final long[] latest;

  Timeline(List<Version> versions, Consumer<Violation> violations) {
    this.versions = versions;
    int never = versions.size() + 1;
    earliest = new long[never + 1];
    latest = new long[never + 1];
    earliest[0] = Long.MIN_VALUE;
    latest[0] = Long.MIN_VALUE;
    earliest[never] = Long.MAX_VALUE;
    latest[never] = Long.MAX_VALUE;
    for (int i = 1; i < never; i++) {
      Version version = versions.get(i - 1);
      earliest[i] = Math.max(earliest[i - 1], version.write().start());
      latest[i] = Math.max(earliest[i], version.write().deadline());
      if (earliest[i] > version.write().deadline()) {
        violations.accept(
            new Violation(Violation.Kind.REORDERED_WRITE, version.write().toString()));
      }
      if (version.tip().equals(Read.ABSENT)) {
        absences.add(i);
      } else {
        versionOfHash.put(version.tip(), i);
      }
    }
    for (int i = never - 1; i > 0; i--) {
      latest[i] = Math.min(latest[i], latest[i + 1]);
    }
  }

  boolean everHeld(String tip) {
    return tip.equals(Read.ABSENT) || versionOfHash.containsKey(tip);
  }

  /**
   * The versions with this tip that may have stood between the two instants. If there is none, the
   * nearest older one, whose bounds then show the contradiction.
   */
  Span locate(String tip, long from, long to) {
    if (!tip.equals(Read.ABSENT)) {
      int version = versionOfHash.get(tip);
      return new Span(version, version);
    }
    int newest = countAbsences(version -> earliest[version] <= to) - 1;
    int oldest = Math.min(newest, countAbsences(version -> latest[version + 1] < from));
    return new Span(absences.get(oldest), absences.get(newest));
  }

  long earliestStart(Span span) {
    return earliest[span.oldest()];
  }

  long latestEnd(Span span) {
    return latest[span.newest() + 1];
  }

  /** The write that ended a span. There is one whenever its end has a bound. */
  Write endedBy(Span span) {
    return versions.get(span.newest()).write();
  }

  /**
   * Learns that the span stood at some instant between the two. Only versions written at about that
   * time have bounds to move, so this is quick.
   *
   * @return whether that was news
   */
  boolean stood(Span span, long from, long to) {
    boolean news = false;
    for (int i = span.oldest(); latest[i] > to; i--) {
      latest[i] = to;
      news = true;
    }
    for (int i = span.newest() + 1; earliest[i] < from; i++) {
      earliest[i] = from;
      news = true;
    }
    return news;
  }

  /** Binary search: the test must hold for a prefix of the absences. */
  private int countAbsences(IntPredicate test) {
    int low = 0;
    int high = absences.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (test.test(absences.get(middle))) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}

package io.refcache.blackbox;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;

import io.refcache.blackbox.Timeline.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Decides whether a {@link History} is linearizable. {@link Lineage} gives the order of each ref's
 * versions; what remains is to find an instant for each. Every read narrows the bounds on those
 * instants, until none has news or one contradicts the rest.
 *
 * <p>Each step is a necessary condition, so a correct server is never accused. If no read
 * contradicts, every version's latest instant is a valid schedule, so nothing is missed, with one
 * exception: a listing that lacks a ref, and lasted from before one of its creates until after the
 * next delete, is not tied to either absence. Refusals are not treated as reads.
 */
final class Checker {
  private record Snapshot(Read listing, Map<String, Integer> versions, long age) {}

  private final Map<String, Timeline> timelines = new HashMap<>();
  private final List<Violation> violations = new ArrayList<>();
  private final List<Snapshot> snapshots = new ArrayList<>();
  private boolean news;

  private Checker() {}

  static List<Violation> check(History history) {
    return new Checker().run(history);
  }

  private List<Violation> run(History history) {
    var writes = history.writes().stream().collect(groupingBy(Write::ref));
    for (String ref : history.finalTips().keySet()) {
      var lineage = new Lineage(ref, writes.getOrDefault(ref, List.of()), history, violations::add);
      timelines.put(ref, new Timeline(lineage.versions(), violations::add));
    }
    List<Read> consistent = history.reads().stream().sorted(comparingLong(Read::end)).toList();
    do {
      news = false;
      snapshots.clear();
      // A read that contradicts is left out from then on, so that it casts no blame on others.
      var kept = new ArrayList<Read>(consistent.size());
      for (Read read : consistent) {
        if (place(read)) {
          kept.add(read);
        }
      }
      consistent = kept;
    } while (news);
    compareListings();
    return violations;
  }

  /** Narrows the read to the time when all its tips may have stood; false if there is none. */
  private boolean place(Read read) {
    var spans = new HashMap<String, Span>();
    long from = read.start();
    long to = read.end();
    long width;
    do {
      width = to - from;
      for (var seen : read.tips().entrySet()) {
        Timeline timeline = timelines.get(seen.getKey());
        if (!timeline.everHeld(seen.getValue())) {
          return reject(Violation.Kind.PHANTOM_READ, read, seen + " is not in that ref's past");
        }
        Span span = timeline.locate(seen.getValue(), from, to);
        if (timeline.latestEnd(span) < read.start()) {
          long late = (read.start() - timeline.latestEnd(span)) / 1_000;
          return reject(
              Violation.Kind.STALE_READ,
              read,
              "began %d us or more after %s gave way to %s"
                  .formatted(late, seen, timeline.endedBy(span)));
        }
        if (timeline.earliestStart(span) > read.end()) {
          return reject(Violation.Kind.PHANTOM_READ, read, "ended before " + seen + " began");
        }
        from = Math.max(from, timeline.earliestStart(span));
        to = Math.min(to, timeline.latestEnd(span));
        if (from > to) {
          return reject(Violation.Kind.TORN_LISTING, read, seen + " does not fit the other tips");
        }
        spans.put(seen.getKey(), span);
      }
    } while (to - from < width);

    for (var span : spans.entrySet()) {
      news |= timelines.get(span.getKey()).stood(span.getValue(), from, to);
    }
    if (spans.size() == timelines.size() && spans.size() > 1) {
      rememberListing(read, spans);
    }
    return true;
  }

  private void rememberListing(Read listing, Map<String, Span> spans) {
    if (spans.values().stream().allMatch(span -> span.oldest() == span.newest())) {
      var versions = new HashMap<String, Integer>();
      spans.forEach((ref, span) -> versions.put(ref, span.oldest()));
      long age = versions.values().stream().mapToLong(Integer::longValue).sum();
      snapshots.add(new Snapshot(listing, Map.copyOf(versions), age));
    }
  }

  /** Times cannot expose two overlapping listings that disagree on which write came first. */
  private void compareListings() {
    snapshots.sort(comparingLong(Snapshot::age));
    for (int i = 1; i < snapshots.size(); i++) {
      Snapshot older = snapshots.get(i - 1);
      Snapshot newer = snapshots.get(i);
      if (timelines.keySet().stream()
          .anyMatch(ref -> older.versions().get(ref) > newer.versions().get(ref))) {
        reject(
            Violation.Kind.TORN_LISTING,
            newer.listing(),
            "is neither before nor after " + older.listing());
      }
    }
  }

  private boolean reject(Violation.Kind kind, Read read, String reason) {
    violations.add(new Violation(kind, read + ": " + reason));
    return false;
  }
}

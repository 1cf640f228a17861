package io.refcache.blackbox;

import io.refcache.blackbox.Write.Kind;
import io.refcache.blackbox.Write.Outcome;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spells out a history for the checker's own tests. */
final class HistoryBuilder {
  private final List<Read> reads = new ArrayList<>();
  private final List<Write> writes = new ArrayList<>();
  private final Map<String, History.Commit> commits = new HashMap<>();

  HistoryBuilder read(long start, long end, String ref, String tip) {
    return list(start, end, Map.of(ref, tip));
  }

  HistoryBuilder list(long start, long end, Map<String, String> tips) {
    reads.add(new Read(0, start, end, tips));
    return this;
  }

  HistoryBuilder create(long start, long end, String ref, String target, Outcome outcome) {
    return write(Kind.CREATE, start, end, ref, null, target, outcome);
  }

  HistoryBuilder assign(long start, long end, String ref, String from, String to, Outcome outcome) {
    return write(Kind.ASSIGN, start, end, ref, from, to, outcome);
  }

  HistoryBuilder delete(long start, long end, String ref, String expected, Outcome outcome) {
    return write(Kind.DELETE, start, end, ref, expected, null, outcome);
  }

  /** A commit that, if it landed, is {@code hash} on top of {@code parent}. */
  HistoryBuilder commit(
      long start, long end, String ref, String parent, String hash, Outcome outcome) {
    String answer = outcome == Outcome.ACKNOWLEDGED ? hash : null;
    return write(Kind.COMMIT, start, end, ref, parent, answer, outcome).landedAs(parent, hash);
  }

  /** Puts the last write into the commit log. */
  HistoryBuilder landedAs(String parent, String hash) {
    commits.put(hash, new History.Commit(parent, writes.get(writes.size() - 1).id()));
    return this;
  }

  List<Violation.Kind> endingAt(Map<String, String> finalTips) {
    return Checker.check(new History(reads, writes, commits, finalTips)).stream()
        .map(Violation::kind)
        .toList();
  }

  private HistoryBuilder write(
      Kind kind,
      long start,
      long end,
      String ref,
      String expected,
      String result,
      Outcome outcome) {
    writes.add(new Write("w" + writes.size(), kind, ref, expected, result, outcome, 0, start, end));
    return this;
  }
}

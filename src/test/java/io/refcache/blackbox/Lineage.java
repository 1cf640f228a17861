package io.refcache.blackbox;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import io.refcache.blackbox.Write.Kind;
import io.refcache.blackbox.Write.Outcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Works out which writes of one ref took effect, and in what order. A <em>life</em> of the ref runs
 * from a create to a delete, or to the final tip; each is traced backwards from its end.
 */
final class Lineage {
  /** A state of the ref, and the write that made it. */
  record Version(String tip, Write write) {}

  private record Link(Version version, @Nullable Link previous, Write create, int depth) {}

  private record Ending(Link last, @Nullable Write delete) {
    /** An instant within this life: a delete is sent after its hash was seen, before it lands. */
    long alive() {
      return delete == null ? Long.MAX_VALUE : delete.start();
    }

    boolean isCertain() {
      return delete == null || delete.outcome() == Outcome.ACKNOWLEDGED;
    }

    boolean isPermitted() {
      return delete == null || delete.outcome() != Outcome.REFUSED;
    }
  }

  /**
   * Where nothing says for certain how a life ended, it was by the delete that expected its newest
   * tip. Of several, the one that accuses the server least is taken.
   */
  private static final Comparator<Ending> LIKELIHOOD =
      comparing((Ending ending) -> ending.delete() == null)
          .thenComparing(Ending::isCertain)
          .thenComparing(comparingInt(ending -> ending.last().depth()))
          .thenComparing(Ending::isPermitted)
          .thenComparing(comparingLong(Ending::alive).reversed());

  private final String ref;
  private final List<Write> writes;
  private final History history;
  private final Consumer<Violation> violations;
  private final Map<String, Write> commitsById = new HashMap<>();
  private final Map<String, Write> movesByTarget = new HashMap<>();
  private final Map<String, Optional<Link>> links = new HashMap<>();

  Lineage(String ref, List<Write> writes, History history, Consumer<Violation> violations) {
    this.ref = ref;
    this.writes = writes;
    this.history = history;
    this.violations = violations;
    for (Write write : writes) {
      if (write.kind() == Kind.COMMIT) {
        commitsById.put(write.id(), write);
      } else if (write.kind() != Kind.DELETE && movesByTarget.put(write.result(), write) != null) {
        throw new IllegalArgumentException("Two writes aim at the same hash: " + write);
      }
    }
  }

  /** The ref's states, oldest first. Reports writes that were lost, doubled or wrongly kept. */
  List<Version> versions() {
    var versions = new ArrayList<Version>();
    for (Ending ending : endings()) {
      var life = new ArrayDeque<Version>();
      for (Link link = ending.last(); link != null; link = link.previous()) {
        life.push(link.version());
      }
      versions.addAll(life);
      if (ending.delete() != null) {
        versions.add(new Version(Read.ABSENT, ending.delete()));
      }
    }
    compareWithAnswers(versions);
    return versions;
  }

  private List<Ending> endings() {
    var candidates = new ArrayList<Ending>();
    for (Write write : writes) {
      if (write.kind() == Kind.DELETE) {
        trace(write.expected()).ifPresent(last -> candidates.add(new Ending(last, write)));
      }
    }
    String finalTip = history.finalTips().get(ref);
    if (!finalTip.equals(Read.ABSENT)) {
      trace(finalTip).ifPresent(last -> candidates.add(new Ending(last, null)));
    }
    var byCreate = new HashMap<Write, Ending>();
    for (Ending ending : candidates) {
      byCreate.merge(
          ending.last().create(), ending, (a, b) -> LIKELIHOOD.compare(a, b) < 0 ? b : a);
    }
    return byCreate.values().stream().sorted(comparingLong(Ending::alive)).toList();
  }

  /** Follows a tip back to its create. Each hash is visited once, however often it is asked for. */
  private Optional<Link> trace(String tip) {
    var untraced = new ArrayDeque<Version>();
    String hash = tip;
    while (hash != null && !links.containsKey(hash)) {
      links.put(hash, Optional.empty());
      History.Commit commit = history.commits().get(hash);
      Write write = movesByTarget.get(hash);
      if (write == null && commit != null) {
        write = commitsById.get(commit.writeId());
      }
      if (write == null) {
        report(Violation.Kind.UNEXPLAINED_TIP, "no write put " + hash + " on " + ref);
        return Optional.empty();
      }
      untraced.push(new Version(hash, write));
      hash = write.kind() == Kind.COMMIT ? commit.parent() : write.expected();
    }
    if (hash != null && links.get(hash).isEmpty()) {
      return Optional.empty();
    }
    Link link = hash == null ? null : links.get(hash).orElseThrow();
    for (Version version : untraced) {
      link =
          link == null
              ? new Link(version, null, version.write(), 0)
              : new Link(version, link, link.create(), link.depth() + 1);
      links.put(version.tip(), Optional.of(link));
    }
    return links.get(tip);
  }

  private void compareWithAnswers(List<Version> versions) {
    var landed = new HashSet<Write>();
    var landedAsAnswered = new HashSet<Write>();
    for (Version version : versions) {
      Write write = version.write();
      if (!landed.add(write)) {
        report(Violation.Kind.DOUBLED_COMMIT, write + " landed again as " + version.tip());
      } else if (write.outcome() == Outcome.REFUSED) {
        report(Violation.Kind.REFUSED_WRITE_LANDED, write + " led to " + version.tip());
      }
      if (write.kind() == Kind.DELETE || version.tip().equals(write.result())) {
        landedAsAnswered.add(write);
      }
    }
    for (Write write : writes) {
      if (write.outcome() == Outcome.ACKNOWLEDGED && !landedAsAnswered.contains(write)) {
        report(Violation.Kind.LOST_WRITE, write.toString());
      }
    }
  }

  private void report(Violation.Kind kind, String evidence) {
    violations.accept(new Violation(kind, evidence));
  }
}

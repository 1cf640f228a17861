package io.refcache.cluster.coherence;

import static io.refcache.cluster.coherence.Timeline.MILLISECOND;
import static io.refcache.cluster.coherence.Timeline.SECOND;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;

/** Decides the fate of every call: by a script, by a cut link, or by chance. */
final class Network {
  static final String DATABASE = "database";

  private record Link(String from, String to) {}

  private record Cue(String from, Call call) {}

  private final SplittableRandom random;
  private final Set<Link> cut = new HashSet<>();
  private final Map<Cue, Fate> script = new HashMap<>();
  private final Map<String, Long> echoes = new HashMap<>();
  private double messageFaults;
  private double statementFaults;

  Network(SplittableRandom random) {
    this.random = random;
  }

  /** The shares of calls that go wrong. */
  void setFaultRates(double messages, double statements) {
    messageFaults = messages;
    statementFaults = statements;
  }

  /** Cuts one direction. */
  void cut(String from, String to) {
    cut.add(new Link(from, to));
  }

  void mend(String from, String to) {
    cut.remove(new Link(from, to));
  }

  /** All messages of a node arrive again after {@code delay}, as from a proxy that retries. */
  void echo(String from, long delay) {
    echoes.put(from, delay);
  }

  void heal() {
    echoes.clear();
    cut.clear();
    setFaultRates(0, 0);
  }

  /** Fixes the fate of the node's next call of a kind. */
  void next(SimulatedNode from, Call call, Fate fate) {
    script.put(new Cue(from.address(), call), fate);
  }

  Fate fate(String from, String to, Call call) {
    Fate scripted = script.isEmpty() ? null : script.remove(new Cue(from, call));
    if (scripted != null) {
      return scripted;
    } else if (isCut(from, to)) {
      return random.nextBoolean() ? Fate.LOST : Fate.REFUSED;
    } else if (isCut(to, from)) {
      return Fate.broken(Fate.TIMEOUT, quick());
    } else if (echoes.containsKey(from) && !to.equals(DATABASE)) {
      return Fate.delivered(quick(), quick()).repeatedAfter(echoes.get(from));
    }
    double rate = to.equals(DATABASE) ? statementFaults : messageFaults;
    // Changes are few among the statements, and their faults matter most.
    return random.nextDouble() < (call == Call.WRITE ? 3 * rate : rate)
        ? fault(call)
        : Fate.delivered(quick(), quick());
  }

  private boolean isCut(String from, String to) {
    return !cut.isEmpty() && cut.contains(new Link(from, to));
  }

  private Fate fault(Call call) {
    return switch (random.nextInt(call.isRepeatable() ? 7 : 6)) {
      case 0 -> Fate.LOST;
      case 1 -> Fate.REFUSED;
      case 2 -> Fate.delivered(slow(), quick());
      case 3 -> Fate.delivered(quick(), slow());
      case 4 -> Fate.broken(slow(), quick());
      case 5 -> Fate.broken(quick(), slow());
      default -> Fate.delivered(quick(), quick()).repeatedAfter(slow());
    };
  }

  private long quick() {
    return random.nextLong(MILLISECOND / 10, 3 * MILLISECOND);
  }

  /** As often a fraction of a heartbeat as more than a term. */
  private long slow() {
    return random.nextLong(random.nextBoolean() ? 300 * MILLISECOND : 5 * SECOND);
  }
}

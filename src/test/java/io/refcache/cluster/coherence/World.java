package io.refcache.cluster.coherence;

import static java.util.Objects.requireNonNull;

import io.refcache.model.cluster.MemberRole;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Nodes, a network, a database and clients on one thread. All chance comes from the seed. */
final class World {
  static final Timing TIMING = new Timing(Duration.ofSeconds(2));

  /** Two clocks that are off by this much in opposite ways use up the lease's margin. */
  private static final double DRIFT = 0.05;

  final Timeline time = new Timeline();
  final SplittableRandom random;
  final Network network;
  final ModelDatabase database;
  final Clients clients;
  private final @Nullable Rule switchedOff;
  private final Map<String, SimulatedNode> nodes = new LinkedHashMap<>();
  private final List<String> violations = new ArrayList<>();
  private final Map<String, Integer> counts = new TreeMap<>();

  World(long seed, @Nullable Rule switchedOff) {
    this.switchedOff = switchedOff;
    this.random = new SplittableRandom(seed);
    this.network = new Network(random);
    this.clients = new Clients(this);
    this.database = new ModelDatabase(this::holds, clients::checkAllHits);
  }

  boolean holds(Rule rule) {
    return rule != switchedOff;
  }

  UUID newId() {
    return new UUID(random.nextLong(), random.nextLong());
  }

  /** Starts a process. One that had the address before dies. */
  SimulatedNode start(String address, MemberRole role) {
    // A third of the clocks overflow during the run, as System.nanoTime may.
    long origin =
        random.nextInt(3) == 0
            ? Long.MAX_VALUE - random.nextLong(20 * Timeline.SECOND)
            : random.nextLong();
    var process = new SimulatedProcess(time, origin, 1 + DRIFT * random.nextInt(-1, 2));
    var node = new SimulatedNode(this, address, role, process);
    SimulatedNode earlier = nodes.put(address, node);
    if (earlier != null) {
      earlier.process.crash();
    }
    node.membership.start();
    return node;
  }

  SimulatedNode nodeAt(String address) {
    return requireNonNull(nodes.get(address));
  }

  /** The latest process at each address, dead or alive. */
  Collection<SimulatedNode> nodes() {
    return nodes.values();
  }

  /** Lets time pass. What a continuation of the protocol throws is a violation. */
  void advance(long duration) {
    Thread thread = Thread.currentThread();
    Thread.UncaughtExceptionHandler usual = thread.getUncaughtExceptionHandler();
    thread.setUncaughtExceptionHandler((where, bug) -> violation("exception: " + bug));
    try {
      time.advance(duration);
    } catch (RuntimeException bug) {
      violation("exception: " + bug);
    } finally {
      thread.setUncaughtExceptionHandler(usual);
    }
  }

  void violation(String what) {
    violations.add(what + " (at " + time.now() / Timeline.MILLISECOND + " ms)");
  }

  List<String> violations() {
    return violations;
  }

  void count(String what) {
    counts.merge(what, 1, Integer::sum);
  }

  /** How often each thing of note happened. */
  Map<String, Integer> counts() {
    return counts;
  }
}

package io.refcache.cluster.coherence;

import static io.refcache.cluster.coherence.Timeline.MILLISECOND;
import static io.refcache.cluster.coherence.Timeline.SECOND;

import io.refcache.model.Ref;
import io.refcache.model.RefUpdate;
import io.refcache.model.cluster.MemberRole;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One seed: load under random faults, then healing, after which all must be well again. */
final class RandomRun {
  private static final long FAULTY_TIME = 14 * SECOND;
  private static final long LONGEST_FAULT = 5 * SECOND;
  private static final long RECOVERY_TIME = 15 * SECOND;

  /** Too many for a hold to name, so it holds everything. */
  private static final List<String> MANY_NAMES =
      Stream.concat(Clients.NAMES.stream(), IntStream.range(0, 256).mapToObj(i -> "bulk" + i))
          .toList();

  private final World world;
  private final SplittableRandom random;
  private final List<String> addresses;
  private long readInterval = 25 * MILLISECOND;
  private long writeInterval;
  private boolean faulty = true;

  private RandomRun(World world) {
    this.world = world;
    this.random = world.random;
    this.addresses = IntStream.range(0, random.nextInt(2, 6)).mapToObj(i -> "node" + i).toList();
    this.writeInterval = random.nextLong(80, 800) * MILLISECOND;
  }

  /** Gives the world as the run left it. */
  static World run(long seed, @Nullable Rule switchedOff) {
    var world = new World(seed, switchedOff);
    new RandomRun(world).run();
    return world;
  }

  private void run() {
    addresses.forEach(this::start);
    keepReading();
    keepWriting();
    world.advance(random.nextLong(3 * SECOND));
    world.network.setFaultRates(faultRate(), faultRate());
    keepBreaking(random.nextLong(400, 4_000) * MILLISECOND);
    world.advance(FAULTY_TIME);
    heal();
    world.advance(RECOVERY_TIME - 2 * SECOND);
    // No new holds, so that any that is left is left for good.
    writeInterval = Timeline.NEVER;
    world.advance(2 * SECOND);
    checkRecovered();
  }

  /** Pauses and late calls that are under way run their course, within the recovery time. */
  private void heal() {
    faulty = false;
    world.network.heal();
    readInterval = 200 * MILLISECOND;
    writeInterval = SECOND;
    for (String address : addresses) {
      if (!world.nodeAt(address).process.isAlive()) {
        start(address);
      }
    }
  }

  private void checkRecovered() {
    for (SimulatedNode node : world.nodes()) {
      if (!node.process.isAlive()) {
        continue;
      }
      if (node.role == MemberRole.CANDIDATE && !node.session().isCaching()) {
        world.violation(node.address() + " does not cache: " + node.membership.status());
      }
      if (node.session().guard().holdCount() > 0) {
        world.violation("a hold is left on " + node.address());
      }
    }
    long alive = world.nodes().stream().filter(node -> node.process.isAlive()).count();
    if (alive > 0 && world.database.read().members().size() != alive) {
      world.violation("the members table does not match the nodes that run");
    }
    world.clients.checkWrites();
  }

  private void start(String address) {
    world.start(
        address,
        switch (random.nextInt(10)) {
          case 0 -> MemberRole.SERVING;
          case 1 -> MemberRole.TOOL;
          default -> MemberRole.CANDIDATE;
        });
  }

  private double faultRate() {
    return pick(List.of(0.0, 0.01, 0.04, 0.12));
  }

  private void keepReading() {
    SimulatedNode node = world.nodeAt(pick(addresses));
    if (node.process.isRunning() && random.nextInt(4) == 0) {
      world.clients.list(node);
    } else if (node.process.isRunning()) {
      world.clients.read(node, pick(Clients.NAMES));
    }
    world.time.after(random.nextLong(2 * readInterval), this::keepReading);
  }

  private void keepWriting() {
    if (writeInterval == Timeline.NEVER) {
      return;
    }
    SimulatedNode node = world.nodeAt(pick(addresses));
    if (node.process.isRunning()) {
      write(node);
    }
    world.time.after(random.nextLong(2 * writeInterval), this::keepWriting);
  }

  private void write(SimulatedNode node) {
    String name = pick(Clients.NAMES);
    Ref ref = world.database.refs().get(name);
    int kind = random.nextInt(300);
    if (kind == 0) {
      world.clients.commit(node, MANY_NAMES);
    } else if (kind < 30) {
      world.clients.commit(node, Clients.NAMES);
    } else if (kind < 90 && ref != null) {
      world.clients.write(node, List.of(RefUpdate.delete(ref)));
    } else {
      world.clients.commit(node, name);
    }
    // Faults at random times would seldom fall between the steps of a write.
    if (faulty && random.nextInt(25) == 0) {
      world.time.after(random.nextLong(10 * MILLISECOND), () -> breakSomething(node));
    }
  }

  private void keepBreaking(long interval) {
    if (faulty) {
      breakSomething(world.nodeAt(pick(addresses)));
      world.time.after(random.nextLong(2 * interval), () -> keepBreaking(interval));
    }
  }

  private void breakSomething(SimulatedNode node) {
    if (!faulty) {
      return;
    }
    String address = node.address();
    long duration = random.nextLong(LONGEST_FAULT);
    switch (random.nextInt(11)) {
      case 10 -> world.network.echo(address, duration);
      case 0, 1 -> node.process.pause(duration);
      case 2 -> {
        node.process.crash();
        restartAfter(duration, address);
      }
      case 3 -> {
        node.stop(duration / 10);
        restartAfter(duration, address);
      }
      case 4 -> cut(address, pick(addresses), duration);
      case 5 -> addresses.forEach(from -> cut(from, address, duration));
      case 6 -> cut(address, Network.DATABASE, duration);
      case 7 -> cut(Network.DATABASE, address, duration);
      case 8 -> addresses.forEach(from -> cut(from, Network.DATABASE, duration));
      default -> {
        cut(address, Network.DATABASE, duration);
        addresses.forEach(from -> cut(from, address, duration));
      }
    }
  }

  private void restartAfter(long delay, String address) {
    world.time.after(delay, () -> start(address));
  }

  private void cut(String from, String to, long duration) {
    world.network.cut(from, to);
    world.time.after(duration, () -> world.network.mend(from, to));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

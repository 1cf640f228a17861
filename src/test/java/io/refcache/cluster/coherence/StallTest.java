package io.refcache.cluster.coherence;

import static io.refcache.cluster.coherence.Timeline.MILLISECOND;
import static io.refcache.cluster.coherence.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.cluster.coherence.Clients.Outcome;
import io.refcache.cluster.coherence.Clients.Request;
import io.refcache.model.cluster.MemberRole;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What one faulty peer costs the writers of a healthy cluster, in simulated time. */
class StallTest {
  /** Several round trips, and one poll of the members table. */
  private static final long UNDELAYED = 100 * MILLISECOND;

  enum Fault {
    DEAD,
    FROZEN,
    UNREACHABLE,
    UNREACHABLE_THEN_FROZEN,
    CUT_OFF_FROM_ALL,
    STOPPED_CLEANLY
  }

  @ParameterizedTest
  @EnumSource
  void aPeerDelaysEachWriterAtMostOnceByThreeSeconds(Fault fault) {
    long longest = SimulationTest.seeds(50).map(seed -> longestWrite(fault, seed)).max().orElse(0);
    System.out.println("Longest write with a peer " + fault + ": " + longest / MILLISECOND + " ms");
  }

  private static long longestWrite(Fault fault, long seed) {
    var world = new World(seed, null);
    List<SimulatedNode> writers =
        IntStream.range(0, world.random.nextInt(1, 5))
            .mapToObj(i -> world.start("writer" + i, MemberRole.CANDIDATE))
            .toList();
    SimulatedNode peer = world.start("peer", MemberRole.CANDIDATE);
    world.advance(5 * SECOND + world.random.nextLong(SECOND));
    assertThat(world.nodes()).allMatch(node -> node.session().isCaching());

    List<List<Request>> histories = new ArrayList<>();
    for (SimulatedNode writer : writers) {
      List<Request> history = new ArrayList<>();
      histories.add(history);
      keepWriting(world, writer, history);
    }
    world.advance(world.random.nextLong(SECOND));
    inject(fault, world, peer);
    world.advance(15 * SECOND);

    SimulationTest.assertNoViolation(world, seed);
    long bound = fault == Fault.STOPPED_CLEANLY ? UNDELAYED : 3 * SECOND;
    long longest = 0;
    for (List<Request> history : histories) {
      List<Request> finished = history.subList(0, history.size() - 1);
      String rerun = "-Dsimulation.seed=" + seed;
      assertThat(finished)
          .as(rerun)
          .hasSizeGreaterThan(30)
          .allMatch(request -> request.outcome == Outcome.APPLIED);
      List<Long> delays =
          finished.stream().map(request -> request.duration).filter(d -> d > UNDELAYED).toList();
      assertThat(delays).as(rerun).hasSizeLessThan(2).allMatch(delay -> delay <= bound);
      for (Request request : finished) {
        longest = Math.max(longest, request.duration);
      }
    }
    assertThat(writers).allMatch(writer -> writer.session().isCaching());
    return longest;
  }

  private static void keepWriting(World world, SimulatedNode writer, List<Request> history) {
    if (history.isEmpty() || history.get(history.size() - 1).outcome != Outcome.PENDING) {
      history.add(world.clients.commit(writer, writer.address()));
    }
    world.time.after(
        world.random.nextLong(400 * MILLISECOND), () -> keepWriting(world, writer, history));
  }

  private static void inject(Fault fault, World world, SimulatedNode peer) {
    Runnable unreachable =
        () -> world.nodes().forEach(node -> world.network.cut(node.address(), peer.address()));
    switch (fault) {
      case DEAD -> peer.process.crash();
      case FROZEN -> peer.process.pause(60 * SECOND);
      case UNREACHABLE -> unreachable.run();
      case UNREACHABLE_THEN_FROZEN -> {
        unreachable.run();
        world.time.after(SECOND, () -> peer.process.pause(60 * SECOND));
      }
      case CUT_OFF_FROM_ALL -> {
        unreachable.run();
        world.network.cut(peer.address(), Network.DATABASE);
      }
      case STOPPED_CLEANLY -> peer.stop(20 * MILLISECOND);
    }
  }
}

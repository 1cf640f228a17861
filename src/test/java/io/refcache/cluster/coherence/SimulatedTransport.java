package io.refcache.cluster.coherence;

import io.refcache.model.cluster.Member;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/** One node's messages. Each goes to whoever has the member's address when it arrives. */
final class SimulatedTransport implements Transport {
  private static final long TIMEOUT = World.TIMING.maxWait().toNanos();

  private final Exception failure = new TimeoutException();
  private final World world;
  private final SimulatedProcess process;
  private final String address;

  SimulatedTransport(World world, SimulatedProcess process, String address) {
    this.world = world;
    this.process = process;
    this.address = address;
  }

  @Override
  public CompletableFuture<Acknowledgement> hold(Member member, Hold hold) {
    return send(member, Call.HOLD, receiver -> receiver.receiveHold(hold));
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a release.
  public void release(Member member, Release release, boolean awaited) {
    send(
        member,
        Call.RELEASE,
        receiver -> {
          receiver.receiveRelease(release);
          return receiver.session().id();
        });
  }

  @Override
  public CompletableFuture<UUID> probe(Member member) {
    return send(member, Call.PROBE, receiver -> receiver.session().id());
  }

  @Override
  public String ownAddress() {
    return address;
  }

  private <T> CompletableFuture<T> send(
      Member member, Call call, Function<SimulatedNode, T> handler) {
    String to = String.valueOf(member.address());
    Fate fate = world.network.fate(address, to, call);
    var reply = new CompletableFuture<T>();
    Runnable arrival =
        () -> {
          SimulatedNode receiver = world.nodeAt(to);
          receiver.process.run(
              () -> {
                T answer = handler.apply(receiver);
                process.after(fate.back(), () -> reply.complete(answer));
              });
        };
    world.time.after(fate.there(), arrival);
    world.time.after(fate.again(), arrival);
    process.after(Math.min(fate.failure(), TIMEOUT), () -> reply.completeExceptionally(failure));
    return reply;
  }
}

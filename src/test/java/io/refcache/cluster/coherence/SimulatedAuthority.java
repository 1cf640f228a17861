package io.refcache.cluster.coherence;

import static java.util.stream.Collectors.joining;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Ref;
import io.refcache.model.UnavailableException;
import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.MemberTable;
import io.refcache.model.cluster.Renewal;
import io.refcache.model.cluster.WriteClaim;
import io.refcache.model.cluster.WriteOutcome;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** One node's connections to the model database. A statement under way outlives its sender. */
final class SimulatedAuthority implements Authority {
  private final UnavailableException failure = new UnavailableException("No reply", null);
  private final World world;
  private final ModelDatabase database;
  private final SimulatedProcess process;
  private final String address;

  SimulatedAuthority(World world, SimulatedProcess process, String address) {
    this.world = world;
    this.database = world.database;
    this.process = process;
    this.address = address;
  }

  CompletableFuture<Map<String, Ref>> readRefs() {
    return run(Call.READ_REFS, database::refs);
  }

  @Override
  public CompletableFuture<MemberTable> join(Joining joining) {
    return run(Call.JOIN, () -> database.join(joining));
  }

  @Override
  public CompletableFuture<MemberTable> renew(Renewal renewal) {
    return run(Call.RENEW, () -> database.renew(renewal));
  }

  @Override
  public CompletableFuture<MemberTable> read() {
    return run(Call.READ_MEMBERS, database::read);
  }

  @Override
  public CompletableFuture<MemberTable> revoke(UUID member) {
    return run(Call.REVOKE, () -> database.revoke(member));
  }

  @Override
  public CompletableFuture<MemberTable> remove(UUID member, long counter) {
    return run(Call.REMOVE, () -> database.remove(member, counter));
  }

  @Override
  public CompletableFuture<MemberTable> leave(UUID node) {
    return run(Call.LEAVE, () -> database.leave(node));
  }

  @Override
  public CompletableFuture<WriteOutcome> write(Change change, WriteClaim claim) {
    Fate fate = world.network.fate(address, Network.DATABASE, Call.WRITE);
    return fate.equals(Fate.REFUSED)
        ? CompletableFuture.completedFuture(new WriteOutcome.NotSent(failure))
        : run(fate, () -> database.write(change, claim));
  }

  @Override
  public CompletableFuture<Optional<ChangeResult>> settle(
      Change change, WriteClaim claim, long fence) {
    return run(Call.SETTLE, () -> database.settle(claim, fence));
  }

  private <T> CompletableFuture<T> run(Call call, Supplier<T> statement) {
    return run(world.network.fate(address, Network.DATABASE, call), statement);
  }

  private <T> CompletableFuture<T> run(Fate fate, Supplier<T> statement) {
    var reply = new CompletableFuture<T>();
    world.time.after(
        fate.there(),
        () -> {
          T result = statement.get();
          process.after(fate.back(), () -> reply.complete(result));
        });
    world.time.after(
        fate.again(),
        () -> {
          T unused = statement.get();
        });
    if (fate.there() + fate.back() > fate.failure()) {
      process.after(fate.failure(), () -> reply.completeExceptionally(failure));
    }
    return reply;
  }
}

package io.refcache.cluster.peers;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;

import io.refcache.cluster.coherence.Authority;
import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.MemberTable;
import io.refcache.model.cluster.Renewal;
import io.refcache.model.cluster.WriteClaim;
import io.refcache.model.cluster.WriteOutcome;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.refs.MemberStore;
import io.refcache.store.postgres.refs.RefWriter;
import io.refcache.support.Timers;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/**
 * Runs the protocol's statements. Heartbeats have a thread and a connection to themselves: if load
 * could delay a renewal, the lease would lapse and all reads would join the load.
 */
final class PostgresAuthority implements Authority, AutoCloseable {
  /** One for each thread below. */
  static final int CONNECTIONS = 3;

  private final MemberStore members;
  private final EarlierPeers earlier;
  private final RefWriter writer;
  private final RefWriter settler;
  private final ExecutorService heartbeats = singleThread("refcache-heartbeat");
  private final ExecutorService detector = singleThread("refcache-detector");
  private final ExecutorService settling = singleThread("refcache-settle");

  PostgresAuthority(Database control, Database requests, EarlierPeers earlier) {
    this.earlier = earlier;
    this.members = new MemberStore(control);
    this.writer = new RefWriter(requests);
    this.settler = new RefWriter(control);
  }

  @Override
  public CompletableFuture<MemberTable> join(Joining joining) {
    return table(heartbeats, () -> members.join(joining));
  }

  @Override
  public CompletableFuture<MemberTable> renew(Renewal renewal) {
    return table(heartbeats, () -> members.renew(renewal));
  }

  @Override
  public CompletableFuture<MemberTable> leave(UUID node) {
    return table(heartbeats, () -> members.leave(node));
  }

  @Override
  public CompletableFuture<MemberTable> read() {
    return table(detector, members::read);
  }

  @Override
  public CompletableFuture<MemberTable> revoke(UUID member) {
    return table(detector, () -> members.revoke(member));
  }

  @Override
  public CompletableFuture<MemberTable> remove(UUID member, long counter) {
    return table(detector, () -> members.remove(member, counter));
  }

  /** On the caller's thread, which waits for the result anyway. */
  @Override
  public CompletableFuture<WriteOutcome> write(Change change, WriteClaim claim) {
    return run(Runnable::run, () -> writer.write(change, claim));
  }

  @Override
  public CompletableFuture<Optional<ChangeResult>> settle(
      Change change, WriteClaim claim, long fence) {
    return run(settling, () -> settler.settle(change, claim, fence));
  }

  private CompletableFuture<MemberTable> table(Executor executor, Supplier<MemberTable> statement) {
    return run(executor, () -> earlier.observe(statement));
  }

  private static <T> CompletableFuture<T> run(Executor executor, Supplier<T> statement) {
    try {
      return CompletableFuture.supplyAsync(statement, executor);
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static ExecutorService singleThread(String name) {
    return new ThreadPoolExecutor(
        1, 1, 1, MINUTES, new ArrayBlockingQueue<>(2_000), Timers.daemonThreads(name));
  }

  @Override
  public void close() {
    heartbeats.shutdownNow();
    detector.shutdownNow();
    settling.shutdownNow();
  }
}

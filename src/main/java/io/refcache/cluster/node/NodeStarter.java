package io.refcache.cluster.node;

import io.refcache.model.UnavailableException;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.RateLimitedLog;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Starts a node on a thread of its own, and tries again for as long as the database is away. */
public final class NodeStarter implements AutoCloseable {
  private static final RateLimitedLog LOG = new RateLimitedLog(NodeStarter.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  private final Supplier<Node> attempt;
  private final Timers timers = new Timers("refcache-start");
  private final CompletableFuture<Node> started = new CompletableFuture<>();
  private final CompletableFuture<Void> tried = new CompletableFuture<>();
  private volatile String problem = "The database has not answered yet.";

  public NodeStarter(Supplier<Node> attempt) {
    this.attempt = attempt;
  }

  /**
   * Begins, and waits for the first attempt, but no longer than {@code maxWait}. The result fails
   * on an error that waiting cannot mend, such as a wrong password.
   */
  public CompletableFuture<Node> start(Duration maxWait) {
    timers.schedule(Duration.ZERO, this::tryOnce);
    tried.completeOnTimeout(null, maxWait.toMillis(), TimeUnit.MILLISECONDS).join();
    return started;
  }

  public Optional<Node> node() {
    return started.isDone() && !started.isCompletedExceptionally()
        ? Optional.of(started.join())
        : Optional.empty();
  }

  /** As {@link DatabaseMonitor#problem}, and before the start why there is none yet. */
  public String databaseProblem() {
    return node().map(node -> node.databaseMonitor().problem()).orElse(problem);
  }

  private void tryOnce() {
    try {
      Node node = attempt.get();
      if (!started.complete(node)) {
        node.close();
      }
    } catch (UnavailableException e) {
      problem = String.valueOf(e.getMessage());
      LOG.warn(problem, "Not ready, and waiting for the database. " + problem);
      timers.schedule(PAUSE, this::tryOnce);
    } catch (RuntimeException | Error e) {
      started.completeExceptionally(e);
    }
    tried.complete(null);
  }

  /** Stops trying, and closes the node if there is one. */
  @Override
  public void close() {
    started.cancel(false);
    timers.close();
    node().ifPresent(Node::close);
  }
}

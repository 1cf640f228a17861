package io.refcache.api.http;

import io.refcache.logging.Traces;
import io.refcache.model.OverloadedException;
import java.time.Duration;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Worker threads with a bounded queue, and a bound on the bytes of the request bodies that are on
 * their way to them. Each kind of work has a lane, so that one that is slow starves no other.
 */
public final class Lane implements AutoCloseable {
  /** Checked when a request's turn comes, which the time limits of those ahead of it ensure. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

  private record Job(Exchange exchange, Runnable work, long arrival) {}

  private final String name;
  private final Shares<Job> shares;
  private final ThreadPoolExecutor threads;
  private final Semaphore places;
  private final long maxBytes;
  private final AtomicLong bytes = new AtomicLong();

  public Lane(String name, int threadCount, int maxQueued, long maxBytes) {
    this.name = name;
    this.maxBytes = maxBytes;
    this.shares = new Shares<>(Math.max(1, threadCount / 2));
    this.places = new Semaphore(threadCount + maxQueued);
    var numbers = new AtomicInteger();
    // The queue is bounded by the places, and by the number of open streams.
    this.threads =
        new ThreadPoolExecutor(
            threadCount,
            threadCount,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            task -> {
              var thread = new Thread(task, "refcache-" + name + "-" + numbers.incrementAndGet());
              thread.setDaemon(true);
              return thread;
            });
    threads.allowCoreThreadTimeOut(true);
  }

  /** Runs {@code work}, or answers 429. Whatever it throws becomes the answer. */
  public void submit(Exchange exchange, Runnable work) {
    if (!trySubmit(answeringFailure(exchange, work))) {
      exchange.fail(overloaded());
    }
  }

  /** As {@link #submit}, for work with no effect: it is skipped if the client leaves before it. */
  public void submitWhileWanted(Exchange exchange, Runnable work) {
    submit(
        exchange,
        () -> {
          if (!exchange.dropIfAbandoned()) {
            work.run();
          }
        });
  }

  /**
   * As {@link #submit}, but the requests of one group take at most half of the threads. More of
   * them wait without one, so a group that has stalled leaves room for the others.
   */
  public void submitInGroup(String group, Exchange exchange, Runnable work) {
    if (!places.tryAcquire()) {
      exchange.fail(overloaded());
      return;
    }
    var job = new Job(exchange, Traces.carry(work), System.nanoTime());
    if (shares.enter(group, job)) {
      start(group, job);
    }
  }

  private void start(String group, @Nullable Job first) {
    for (Job job = first; job != null; job = shares.leave(group)) {
      Job starting = job;
      if (execute(() -> run(group, starting))) {
        return;
      }
      places.release();
      job.exchange().fail(overloaded());
    }
  }

  private void run(String group, Job job) {
    try {
      if (System.nanoTime() - job.arrival() > LONGEST_WAIT.toNanos()) {
        job.exchange().fail(overloaded());
      } else {
        answeringFailure(job.exchange(), job.work()).run();
      }
    } finally {
      places.release();
      start(group, shares.leave(group));
    }
  }

  /** Runs {@code work} unless the queue is full or the node is shutting down. */
  public boolean trySubmit(Runnable work) {
    return places.tryAcquire()
        && execute(
            () -> {
              try {
                work.run();
              } finally {
                places.release();
              }
            });
  }

  public OverloadedException overloaded() {
    return new OverloadedException("Too many " + name + " are waiting on this node");
  }

  /** Runs more work for a response that has begun, and so can no longer be refused. */
  void resume(Exchange exchange, Runnable work) {
    if (!execute(answeringFailure(exchange, work))) {
      exchange.abort();
    }
  }

  private boolean execute(Runnable work) {
    try {
      threads.execute(Traces.carry(work));
      return true;
    } catch (RejectedExecutionException shuttingDown) {
      return false;
    }
  }

  private static Runnable answeringFailure(Exchange exchange, Runnable work) {
    return () -> {
      try {
        work.run();
      } catch (RuntimeException | Error e) {
        exchange.fail(e);
      }
    };
  }

  void reserve(long count) {
    if (bytes.addAndGet(count) > maxBytes) {
      release(count);
      throw new OverloadedException("Too many large " + name + " are in progress on this node");
    }
  }

  void release(long count) {
    bytes.addAndGet(-count);
  }

  /** Lets work under way finish, for a while: an interrupted commit has an unknown outcome. */
  @Override
  public void close() {
    threads.shutdown();
    try {
      threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

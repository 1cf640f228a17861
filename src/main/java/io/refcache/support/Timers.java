package io.refcache.support;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.refcache.support.telemetry.RateLimitedLog;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** One thread that runs timed tasks until it is closed. A task that throws is logged. */
public final class Timers implements AutoCloseable {
  private static final RateLimitedLog LOG = new RateLimitedLog(Timers.class);

  private final String name;
  private final ScheduledThreadPoolExecutor executor;

  public Timers(String name) {
    this.name = name;
    this.executor =
        new ScheduledThreadPoolExecutor(
            1, daemonThreads(name), new ThreadPoolExecutor.DiscardPolicy());
  }

  public static ThreadFactory daemonThreads(String name) {
    return task -> {
      var thread = new Thread(task, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failure.
  public void schedule(Duration delay, Runnable task) {
    executor.schedule(
        () -> {
          try {
            task.run();
          } catch (RuntimeException e) {
            LOG.warn(name + e.getClass(), "A task of " + name + " failed: " + e);
          }
        },
        delay.toNanos(),
        NANOSECONDS);
  }

  /** Runs {@code task} after each {@code interval}, also after a failure. */
  public void repeat(Duration interval, Runnable task) {
    repeat(
        interval,
        interval,
        () -> {
          task.run();
          return interval;
        });
  }

  /** Runs {@code task} again after the time that it gives, or after {@code afterFailure}. */
  public void repeat(Duration delay, Duration afterFailure, Supplier<Duration> task) {
    schedule(
        delay,
        () -> {
          Duration next = afterFailure;
          try {
            next = task.get();
          } finally {
            repeat(next, afterFailure, task);
          }
        });
  }

  @Override
  public void close() {
    executor.shutdownNow();
    try {
      // A task under way may still need what is closed next.
      executor.awaitTermination(1, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

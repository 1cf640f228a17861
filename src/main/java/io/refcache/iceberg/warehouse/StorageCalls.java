package io.refcache.iceberg.warehouse;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.util.concurrent.SimpleTimeLimiter;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.refcache.model.StorageRefusedException;
import io.refcache.model.UnavailableException;
import io.refcache.support.NonBlocking;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.MissTrail;
import io.refcache.support.telemetry.RateLimitedLog;
import io.refcache.support.telemetry.Traces;
import java.io.Closeable;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Runs the calls to one warehouse on threads of its own, so that the caller's wait has a deadline
 * whatever the client library does.
 */
final class StorageCalls {
  private static final RateLimitedLog LOG = new RateLimitedLog(StorageCalls.class);

  /** Calls that were given up count too, until they end. */
  private static final int MAX_CALLS = 128;

  /** The {@code operation} label of the metrics. */
  enum Kind {
    READ,
    WRITE,
    RESOLVE,
    CREDENTIALS,
    SIGN_OF_LIFE,
    LIST,
    DELETE
  }

  private final String warehouse;
  private final Duration timeout;
  private final MeterRegistry meters;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MAX_CALLS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          Timers.daemonThreads("refcache-storage"));

  StorageCalls(String warehouse, Duration timeout, MeterRegistry meters) {
    this.warehouse = warehouse;
    this.timeout = timeout;
    this.meters = meters;
    // A series that begins with its first failure shows no increase.
    for (Kind kind : Kind.values()) {
      requireNonNull(timer(kind.name().toLowerCase(Locale.ROOT), "failed"));
    }
  }

  private Timer timer(String operation, String outcome) {
    return meters.timer(
        "refcache.storage.calls",
        "warehouse",
        warehouse,
        "operation",
        operation,
        "outcome",
        outcome);
  }

  /** Begins an operation, all of whose steps share one deadline. */
  Operation begin(Kind kind) {
    NonBlocking.beforeBlocking();
    MissTrail.current().fetched();
    return new Operation(kind);
  }

  <T> T call(Kind kind, Callable<T> call) {
    try (Operation operation = begin(kind)) {
      return operation.step(call);
    }
  }

  final class Operation implements AutoCloseable {
    private final long began = System.nanoTime();
    private final Kind kind;
    private final String label;
    private final Traces.Step span;
    private String outcome = "ok";

    private Operation(Kind kind) {
      this.kind = kind;
      label = kind.name().toLowerCase(Locale.ROOT);
      span = Traces.begin("storage", kind);
    }

    <T> T step(Callable<T> call) {
      try {
        long left = Math.max(1, timeout.toNanos() - (System.nanoTime() - began));
        return requireNonNull(
            SimpleTimeLimiter.create(threads)
                .callUninterruptiblyWithTimeout(call, Duration.ofNanos(left)));
      } catch (TimeoutException | RejectedExecutionException e) {
        throw failure(new StoreFailure("no answer in time", false));
      } catch (ExecutionException | UncheckedExecutionException e) {
        if (e.getCause() instanceof NoSuchFileException missing) {
          outcome = "missing";
          throw UnreadableFileException.missing(String.valueOf(missing.getFile()));
        }
        throw failure(StoreFailure.of(requireNonNullElse(e.getCause(), e)));
      }
    }

    /** Closes a stream without waiting, since that too may block. */
    void release(Closeable stream) {
      try {
        var unused =
            threads.submit(
                () -> {
                  stream.close();
                  return true;
                });
      } catch (RejectedExecutionException allStuck) {
        LOG.warn(warehouse, "All calls to the warehouse '" + warehouse + "' are stuck.");
      }
    }

    private UnavailableException failure(StoreFailure failure) {
      outcome = "failed";
      span.fail("storage");
      String message =
          kind == Kind.DELETE
              ? "The warehouse '%s' did not confirm a deletion, which may have been made in part: %s"
                  .formatted(warehouse, failure.cause())
              : "The storage of the warehouse '%s' %s the server's %s call: %s"
                  .formatted(
                      warehouse, failure.lasts() ? "refused" : "failed at", label, failure.cause());
      // Only a command deletes, and it prints the failure itself.
      if (kind != Kind.DELETE) {
        LOG.warn(warehouse + label, message);
      }
      return failure.lasts()
          ? new StorageRefusedException(message)
          : new UnavailableException(message, null);
    }

    @Override
    public void close() {
      span.close();
      timer(label, outcome).record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
    }
  }
}

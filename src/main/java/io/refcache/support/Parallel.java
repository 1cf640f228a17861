package io.refcache.support;

import static java.util.Objects.requireNonNull;

import io.refcache.model.OverloadedException;
import io.refcache.support.telemetry.MissTrail;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs the parts of one request side by side, for work that mostly waits for storage. */
public final class Parallel {
  /** For the whole node. A request that finds none free works on its own thread. */
  private static final int MOST_THREADS = 80;

  public static final int MOST_PER_CALL = 64;

  private static final ExecutorService THREADS =
      new ThreadPoolExecutor(
          0,
          MOST_THREADS,
          10,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          Timers.daemonThreads("refcache-parts"));

  private Parallel() {}

  /** For a command: as many at a time as its heap has room for. Parts keep nothing. */
  public static <T, R> List<R> inCommand(List<T> items, Function<T, R> work) {
    var results = new AtomicReference<List<R>>();
    var budget = new MemoryBudget(Runtime.getRuntime().maxMemory() / 4 * 3);
    new MemoryAccount(budget, () -> false)
        .run(
            () ->
                results.set(
                    map(
                        items,
                        item -> {
                          try (var part = MemoryAccount.current().scope()) {
                            return work.apply(item);
                          }
                        })));
    return requireNonNull(results.get());
  }

  /**
   * The results in the order of the items, or the first failure once all parts have ended. What the
   * parts keep is charged to the request. One that finds no room runs again after the others.
   */
  public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
    if (items.size() < 2) {
      return items.stream().map(work).toList();
    }
    var results = new AtomicReferenceArray<R>(items.size());
    var next = new AtomicInteger();
    var failure = new AtomicReference<@Nullable RuntimeException>();
    MemoryAccount request = MemoryAccount.current();
    MissTrail misses = MissTrail.current();
    Queue<MemoryAccount> accounts = new ConcurrentLinkedQueue<>();
    Runnable worker =
        () -> {
          MemoryAccount own = request.sibling();
          accounts.add(own);
          for (int at = next.getAndIncrement();
              at < items.size() && failure.get() == null;
              at = next.getAndIncrement()) {
            int index = at;
            MemoryAccount.Scope part = own.scope();
            try {
              own.run(() -> results.set(index, work.apply(items.get(index))));
            } catch (OverloadedException noRoom) {
              part.close();
              return;
            } catch (RuntimeException e) {
              failure.compareAndSet(null, e);
            }
          }
        };
    List<CompletableFuture<Void>> helpers = new ArrayList<>();
    try {
      while (helpers.size() < Math.min(items.size(), MOST_PER_CALL) - 1) {
        helpers.add(CompletableFuture.runAsync(() -> misses.run(worker), THREADS));
      }
    } catch (RejectedExecutionException allBusy) {
      // Fewer threads do the same work.
    }
    try {
      worker.run();
    } finally {
      // Every wait inside a part has a deadline of its own.
      helpers.forEach(helper -> helper.exceptionally(error -> null).join());
      accounts.forEach(request::takeOver);
    }
    helpers.forEach(CompletableFuture::join);
    if (failure.get() != null) {
      throw failure.get();
    }
    return IntStream.range(0, items.size())
        .mapToObj(i -> results.get(i) != null ? results.get(i) : work.apply(items.get(i)))
        .toList();
  }
}

package io.refcache.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Clients that run beside a test. A failure of any of them fails it, at the latest on closing. */
final class Clients implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<CompletableFuture<?>> started = new ArrayList<>();
  private volatile boolean closing;

  /** Runs {@code count} numbered clients at once and returns their results. */
  static <T> List<T> together(int count, IntFunction<T> client) {
    try (var clients = new Clients()) {
      return clients.start(count, client).stream().map(CompletableFuture::join).toList();
    }
  }

  <T> List<CompletableFuture<T>> start(int count, IntFunction<T> client) {
    List<CompletableFuture<T>> results =
        IntStream.range(0, count)
            .mapToObj(number -> CompletableFuture.supplyAsync(() -> client.apply(number), threads))
            .toList();
    started.addAll(results);
    return results;
  }

  /** Has {@code count} clients repeat a step until closing, with pauses that spare the nodes. */
  Clients repeat(int count, Runnable step) {
    start(
        count,
        number -> {
          do {
            step.run();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(3));
          } while (!closing);
          return number;
        });
    return this;
  }

  @Override
  public void close() {
    closing = true;
    threads.shutdown();
    CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new)).join();
  }
}

package io.refcache.cluster.cache.shared;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.support.Heap;
import io.refcache.support.telemetry.RateLimitedLog;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Encodes values and writes them to Redis on a thread of its own. What does not fit is dropped. */
final class WriteBehind implements AutoCloseable {
  /** Redis serves one command at a time, so a larger value would hold up everyone. */
  static final int LARGEST_CONTENT_BYTES = 1 << 20;

  private static final RateLimitedLog LOG = new RateLimitedLog(WriteBehind.class);
  private static final int QUEUE_BYTES = Heap.share(64, 32 << 20);
  private static final int ENTRY_BYTES = 256;

  /** Reads share the connection, and wait behind no more than this. */
  private static final int BATCH_BYTES = 256 << 10;

  /** What became of the writes of one cache. */
  record Outcomes(Counter written, Counter failed, Counter dropped) {
    static Outcomes of(String cache, MeterRegistry meters) {
      String name = "refcache.shared.writes";
      return new Outcomes(
          meters.counter(name, "cache", cache, "outcome", "written"),
          meters.counter(name, "cache", cache, "outcome", "failed"),
          meters.counter(name, "cache", cache, "outcome", "dropped"));
    }
  }

  private record Write(String key, int weight, Supplier<byte[]> content, Outcomes outcomes) {}

  private final RedisLink redis;
  private final Duration ttl;
  private final BlockingQueue<Write> queue = new LinkedBlockingQueue<>();
  private final Semaphore freeBytes = new Semaphore(QUEUE_BYTES);
  private final Thread thread = new Thread(this::run, "refcache-shared-writes");

  WriteBehind(RedisLink redis, Duration ttl) {
    this.redis = redis;
    this.ttl = ttl;
    thread.setDaemon(true);
    thread.start();
  }

  /** Never blocks. {@code heapBytes} is what {@code content} keeps alive. */
  void offer(String key, int heapBytes, Supplier<byte[]> content, Outcomes outcomes) {
    int weight = ENTRY_BYTES + heapBytes;
    if (!redis.isDown() && freeBytes.tryAcquire(weight)) {
      queue.add(new Write(key, weight, content, outcomes));
    } else {
      outcomes.dropped().increment();
    }
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void run() {
    try {
      while (true) {
        List<CompletableFuture<?>> batch = new ArrayList<>();
        int weight = 0;
        Write next = queue.take();
        while (next != null) {
          batch.add(send(next));
          weight += next.weight();
          next = weight < BATCH_BYTES ? queue.poll() : null;
        }
        batch.forEach(CompletableFuture::join);
        freeBytes.release(weight);
      }
    } catch (InterruptedException closed) {
      queue.clear();
    }
  }

  /** The result never fails. */
  private CompletableFuture<?> send(Write write) {
    Outcomes outcomes = write.outcomes();
    try {
      byte[] content = write.content().get();
      if (content.length <= LARGEST_CONTENT_BYTES) {
        var set =
            Request.cmd(Command.SET).arg(write.key()).arg(Checksums.add(write.key(), content));
        return redis
            .send(set.arg("PX").arg(ttl.toMillis()))
            .handle(
                (answer, failure) -> {
                  (failure == null ? outcomes.written() : outcomes.failed()).increment();
                  return true;
                });
      }
    } catch (RuntimeException e) {
      LOG.warn("write", "A value could not be written to Redis: " + e);
    }
    outcomes.dropped().increment();
    return CompletableFuture.completedFuture(false);
  }
}

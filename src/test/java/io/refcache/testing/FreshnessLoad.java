package io.refcache.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/** Commits through one node after another, and reads each commit back from all of them. */
public final class FreshnessLoad implements AutoCloseable {
  private final Supplier<List<TestClient>> nodes;
  private final String branch = "load-" + UUID.randomUUID();
  private final Queue<String> stale = new ConcurrentLinkedQueue<>();
  private final Queue<String> failed = new ConcurrentLinkedQueue<>();
  private final AtomicInteger commits = new AtomicInteger();
  private final Thread thread = new Thread(this::run, "load");
  private volatile boolean stopped;

  /** {@code nodes} gives those that a load balancer would use at the moment. */
  public FreshnessLoad(Supplier<List<TestClient>> nodes) {
    this.nodes = nodes;
    nodes.get().get(0).createBranch(branch, TestClient.EMPTY).ok();
    thread.setDaemon(true);
    thread.start();
  }

  /** Waits until the load has run for a while more. */
  public void awaitCommits() {
    int wanted = commits.get() + 10;
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(commits.get()).as(failed::toString).isGreaterThan(wanted));
  }

  public List<String> staleReads() {
    return List.copyOf(stale);
  }

  public List<String> failures() {
    return List.copyOf(failed);
  }

  public void assertFlawless() {
    awaitCommits();
    assertThat(staleReads()).as("stale reads").isEmpty();
    assertThat(failures()).as("failed requests").isEmpty();
  }

  private void run() {
    for (int round = 0; !stopped; round++) {
      try {
        List<TestClient> serving = nodes.get();
        TestClient writer = serving.get(round % serving.size());
        String tip = writer.commitTable(branch, writer.head(branch), "t" + round).hash();
        commits.incrementAndGet();
        for (TestClient reader : nodes.get()) {
          String read = reader.forLoad().head(branch);
          if (!read.equals(tip)) {
            stale.add(read + " after " + tip);
          }
        }
      } catch (RuntimeException | AssertionError e) {
        failed.add(e.toString());
      }
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }

  @Override
  public void close() {
    stopped = true;
    Uninterruptibles.joinUninterruptibly(thread, Duration.ofMinutes(1));
  }
}

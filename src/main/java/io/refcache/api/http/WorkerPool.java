package io.refcache.api.http;

import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.OverloadedException;
import io.refcache.support.MemoryAccount;
import io.refcache.support.NonBlocking;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.MissTrail;
import io.refcache.support.telemetry.Traces;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Worker threads with a bounded queue, in which nothing waits past a deadline. Each kind of work
 * has a pool, so that one that is slow starves no other.
 */
public final class WorkerPool implements AutoCloseable {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(250);

  /** Exactly one of {@code work} and {@code refusal} runs. */
  private record Job(
      @Nullable String group, Set<?> keys, Runnable work, Runnable refusal, long deadline) {}

  private final String name;
  private final int threadCount;
  private final int maxQueued;
  private final Duration longestWait;
  private final ExecutorService threads;
  private final Timers timers;

  // Guarded by this.
  private final Deque<Job> waiting = new ArrayDeque<>();
  private final Map<String, Integer> runningByGroup = new HashMap<>();
  private final Set<Object> runningKeys = new HashSet<>();
  private int running;

  public WorkerPool(String name, int threadCount, int maxQueued) {
    this(name, threadCount, maxQueued, WriteContext.LONGEST_WAIT);
  }

  WorkerPool(String name, int threadCount, int maxQueued, Duration longestWait) {
    this.name = name;
    this.threadCount = threadCount;
    this.maxQueued = maxQueued;
    this.longestWait = longestWait;
    this.threads = Executors.newCachedThreadPool(Timers.daemonThreads("refcache-" + name));
    this.timers = new Timers("refcache-" + name + "-queue");
    timers.repeat(CHECK_INTERVAL, this::refuseOverdue);
  }

  /**
   * Runs {@code work} under the request's memory account, or answers 429. Whatever it throws
   * becomes the answer.
   */
  public void submit(Exchange exchange, Runnable work) {
    submitInGroup(null, exchange, work);
  }

  /**
   * As {@link #submit}. A group, such as the writes to one ref, may stall as a whole. So it gets
   * another thread only while it has fewer than are free, and just one of the last quarter.
   */
  public void submitInGroup(@Nullable String group, Exchange exchange, Runnable work) {
    submitInGroup(group, Set.of(), exchange, work);
  }

  /**
   * As {@link #submitInGroup}. Jobs that share a key run one at a time, and wait without a thread.
   */
  public void submitInGroup(@Nullable String group, Set<?> keys, Exchange exchange, Runnable work) {
    try {
      add(group, keys, forRequest(exchange, work), () -> exchange.fail(overloaded()), maxQueued);
    } catch (RuntimeException noMemory) {
      exchange.fail(noMemory);
    }
  }

  /**
   * Answers from the event loop if {@code answer} does not block, and else from a worker. It may
   * run twice, so it has no other effect.
   */
  public void answer(String group, Exchange exchange, Supplier<Answer> answer) {
    NonBlocking.attempt(answer)
        .ifPresentOrElse(
            exchange::sendNow,
            () -> submitInGroup(group, exchange, () -> exchange.send(answer.get())));
  }

  /** For a REST resource. Closes {@code memory} when the work has ended. */
  public <T> CompletionStage<T> supply(MemoryAccount memory, Supplier<T> work) {
    var result = new CompletableFuture<T>();
    submit(
        () -> {
          try (memory) {
            memory.requireWanted();
            memory.run(() -> result.complete(work.get()));
          } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        },
        () -> result.completeExceptionally(overloaded()));
    return result;
  }

  /** Runs work that serves no single request, or else {@code refusal}. */
  public void submit(Runnable work, Runnable refusal) {
    add(null, Set.of(), work, refusal, maxQueued);
  }

  /** Runs more work for a response that has begun. Its memory bounds their number. */
  void resume(Exchange exchange, Runnable work) {
    add(
        null,
        Set.of(),
        forRequest(exchange, work),
        () -> exchange.onEventLoop(exchange::abort),
        Integer.MAX_VALUE);
  }

  public OverloadedException overloaded() {
    return new OverloadedException("Too many " + name + " are waiting on this node");
  }

  private static Runnable forRequest(Exchange exchange, Runnable work) {
    MemoryAccount memory = exchange.memory();
    MissTrail misses = exchange.misses();
    return () -> {
      try {
        exchange.requireClient();
        misses.run(() -> memory.run(work));
      } catch (RuntimeException | Error e) {
        exchange.fail(e);
      }
    };
  }

  private void add(
      @Nullable String group, Set<?> keys, Runnable work, Runnable refusal, int mostQueued) {
    var job =
        new Job(
            group, keys, Traces.carry(work), refusal, System.nanoTime() + longestWait.toNanos());
    boolean starts;
    boolean waits;
    synchronized (this) {
      starts = tryToClaimThread(job);
      waits = !starts && running + waiting.size() - threadCount < mostQueued && waiting.add(job);
    }
    if (starts) {
      start(job);
    } else if (!waits) {
      refusal.run();
    }
  }

  private boolean tryToClaimThread(Job job) {
    int free = threadCount - running;
    int ofGroup = job.group() == null ? 0 : runningByGroup.getOrDefault(job.group(), 0);
    if (free == 0
        || !Collections.disjoint(runningKeys, job.keys())
        || (ofGroup > 0 && (ofGroup >= free || free <= threadCount / 4))) {
      return false;
    }
    count(job, 1);
    return true;
  }

  private void count(Job job, int step) {
    running += step;
    if (step > 0) {
      runningKeys.addAll(job.keys());
    } else {
      runningKeys.removeAll(job.keys());
    }
    if (job.group() != null) {
      runningByGroup.merge(job.group(), step, (now, more) -> now + more == 0 ? null : now + more);
    }
  }

  private void start(Job job) {
    try {
      threads.execute(() -> work(job));
    } catch (RejectedExecutionException shuttingDown) {
      job.refusal().run();
    }
  }

  /** Goes on with a waiting job, which spares a hand-over to another thread. */
  private void work(Job first) {
    for (Job job = first; job != null; ) {
      try {
        job.work().run();
      } catch (RuntimeException | Error e) {
        Errors.translate(e); // Logs it. The thread's place must not be lost with it.
      }
      List<Job> next = finish(job);
      next.stream().skip(1).forEach(this::start);
      job = next.isEmpty() ? null : next.get(0);
    }
  }

  /** Returns the jobs that may start in place of this one. */
  private synchronized List<Job> finish(Job job) {
    count(job, -1);
    List<Job> starting = new ArrayList<>(1);
    for (Iterator<Job> jobs = waiting.iterator(); running < threadCount && jobs.hasNext(); ) {
      Job next = jobs.next();
      if (tryToClaimThread(next)) {
        jobs.remove();
        starting.add(next);
      }
    }
    return starting;
  }

  private void refuseOverdue() {
    List<Job> overdue = new ArrayList<>();
    synchronized (this) {
      while (!waiting.isEmpty() && System.nanoTime() - waiting.element().deadline() > 0) {
        overdue.add(waiting.remove());
      }
    }
    overdue.forEach(job -> job.refusal().run());
  }

  /** Lets work under way finish, for a while: an interrupted commit has an unknown outcome. */
  @Override
  public void close() {
    timers.close();
    threads.shutdown();
    try {
      threads.awaitTermination(10, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}

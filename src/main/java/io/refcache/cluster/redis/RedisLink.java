package io.refcache.cluster.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.support.telemetry.RateLimitedLog;
import io.vertx.core.Context;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands to Redis within limits of time and number, and counts and logs their failures. A
 * command runs once at most, and those in flight together run in any order. Each has one key.
 */
public final class RedisLink implements AutoCloseable {
  static final int MOST_IN_FLIGHT = 4096;

  private static final RateLimitedLog LOG = new RateLimitedLog(RedisLink.class);
  private static final int KEY_FORMAT = 1;
  private static final Duration LEAST_WAIT = Duration.ofSeconds(2);

  private final String prefix;
  private final Duration timeout;
  private final Duration maxWait;

  private final Context context;
  private final SlotRouter router;
  private final Semaphore room = new Semaphore(MOST_IN_FLIGHT);
  private final Counter answered;
  private final Counter refused;
  private final Counter failed;
  private final Counter skipped;
  private final Counter timeouts;

  /** Connects in the background, and never waits for that. */
  public RedisLink(RedisServers servers, UUID repository, Duration timeout, MeterRegistry meters) {
    this.prefix = "refcache:" + KEY_FORMAT + ":" + repository + ":";
    this.timeout = timeout;
    this.maxWait = timeout.compareTo(LEAST_WAIT) > 0 ? timeout : LEAST_WAIT;
    this.context = servers.vertx().getOrCreateContext();
    this.answered = meters.counter("refcache.redis.commands", "outcome", "answered");
    this.refused = meters.counter("refcache.redis.commands", "outcome", "refused");
    this.failed = meters.counter("refcache.redis.commands", "outcome", "failed");
    this.skipped = meters.counter("refcache.redis.commands", "outcome", "skipped");
    this.timeouts = meters.counter("refcache.redis.timeouts");
    Counter trips = meters.counter("refcache.redis.breaker.trips");
    this.router =
        new SlotRouter(
            new CircuitBreaker.Options(servers, context, key("probe"), timeout, maxWait, trips));
    Gauge.builder("refcache.redis.up", () -> isUp() ? 1 : 0).register(meters);
  }

  /** A key of this repository's. */
  public String key(String rest) {
    return prefix + rest;
  }

  /** Whether every primary takes commands. */
  public boolean isUp() {
    var primaries = router.primaries();
    return !primaries.isEmpty() && primaries.stream().allMatch(CircuitBreaker::isUp);
  }

  /** Whether every command fails at once. A cluster that lacks a shard is neither up nor down. */
  public boolean isDown() {
    return router.primaries().stream().noneMatch(CircuitBreaker::isUp);
  }

  /**
   * For background work. Never blocks. The result fails with a {@link RedisException}, and may
   * complete on an event loop.
   */
  public CompletableFuture<@Nullable Response> send(Request request) {
    return send(router.primaryOf(request), request);
  }

  /** As {@link #call(List)}. */
  public @Nullable Response call(Request request) {
    return call(List.of(request)).get(0);
  }

  /**
   * As {@link #callEach}, for a caller that needs every answer.
   *
   * @throws RedisException unless all succeed in time
   */
  public List<@Nullable Response> call(List<Request> requests) {
    List<@Nullable Response> answers = new ArrayList<>(requests.size());
    for (CompletableFuture<@Nullable Response> reply : callEach(requests)) {
      if (!reply.isDone()) {
        throw new RedisException(tooSlow());
      }
      try {
        answers.add(reply.join());
      } catch (CompletionException e) {
        throw (RedisException) requireNonNull(e.getCause());
      }
    }
    return answers;
  }

  /**
   * For a request's worker: sends all at once, and waits for the short timeout at most. A reply
   * that is late is not done.
   */
  public List<CompletableFuture<@Nullable Response>> callEach(List<Request> requests) {
    List<CompletableFuture<@Nullable Response>> replies = new ArrayList<>();
    Map<CircuitBreaker, CompletableFuture<?>> byPrimary = new HashMap<>();
    for (Request request : requests) {
      CircuitBreaker primary = router.primaryOf(request);
      CompletableFuture<@Nullable Response> reply = send(primary, request);
      replies.add(reply);
      if (primary != null) {
        byPrimary.merge(primary, reply, CompletableFuture::allOf);
      }
    }
    try {
      CompletableFuture.allOf(byPrimary.values().toArray(CompletableFuture<?>[]::new))
          .get(timeout.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      // Each failure is counted and logged, and its reply has it.
    } catch (TimeoutException e) {
      timeouts.increment();
      LOG.warn("timeout", tooSlow());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    byPrimary.forEach((primary, all) -> primary.waited(all.isDone()));
    return replies;
  }

  @Override
  public void close() {
    context.runOnContext(unused -> router.stop());
  }

  private CompletableFuture<@Nullable Response> send(
      @Nullable CircuitBreaker primary, Request request) {
    if (primary == null || !primary.isUp()) {
      return skip("Redis is down");
    }
    if (!room.tryAcquire()) {
      return skip("Too many commands in flight");
    }
    var reply = new CompletableFuture<@Nullable Response>();
    context.runOnContext(
        unused ->
            router
                .send(primary, request)
                .onComplete(reply::complete, reply::completeExceptionally));
    return reply
        .orTimeout(maxWait.toMillis(), MILLISECONDS)
        .handle(
            (answer, failure) -> {
              room.release();
              if (failure != null) {
                throw report(failure);
              }
              answered.increment();
              return answer;
            });
  }

  private CompletableFuture<@Nullable Response> skip(String reason) {
    skipped.increment();
    return CompletableFuture.failedFuture(new RedisException(reason));
  }

  private RedisException report(Throwable failure) {
    String message = RedisException.describe(failure);
    if (CircuitBreaker.isRefusal(failure)) {
      refused.increment();
      LOG.warn(message.split(" ", 2)[0], "Redis refused a command: " + message);
    } else {
      failed.increment();
    }
    return new RedisException(message);
  }

  private String tooSlow() {
    return "Redis did not answer within " + timeout.toMillis() + " ms";
  }
}

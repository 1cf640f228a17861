package io.refcache.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.logging.RateLimitedLog;
import io.vertx.core.Context;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands to Redis within limits of time and number, and counts and logs their failures. A
 * command runs once at most, and those in flight together run in any order. Each must stay within
 * one slot of a cluster.
 */
public final class RedisLink implements AutoCloseable {
  static final int MOST_IN_FLIGHT = 4096;

  private static final RateLimitedLog LOG = new RateLimitedLog(RedisLink.class);
  private static final int KEY_FORMAT = 1;
  private static final Duration LEAST_PATIENCE = Duration.ofSeconds(2);

  private final String prefix;
  private final Duration timeout;

  /** A server that leaves one command unanswered for this long is given up. */
  private final Duration patience;

  private final Context context;
  private final Breaker breaker;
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
    this.patience = timeout.compareTo(LEAST_PATIENCE) > 0 ? timeout : LEAST_PATIENCE;
    this.context = servers.vertx().getOrCreateContext();
    this.answered = meters.counter("refcache.redis.commands", "outcome", "answered");
    this.refused = meters.counter("refcache.redis.commands", "outcome", "refused");
    this.failed = meters.counter("refcache.redis.commands", "outcome", "failed");
    this.skipped = meters.counter("refcache.redis.commands", "outcome", "skipped");
    this.timeouts = meters.counter("refcache.redis.timeouts");
    this.breaker = new Breaker(servers, context, prefix + "probe", timeout, patience, meters);
    Gauge.builder("refcache.redis.up", () -> isUp() ? 1 : 0).register(meters);
    breaker.start();
  }

  /** A key of this repository's. */
  public String key(String rest) {
    return prefix + rest;
  }

  /** False while the breaker is open, when every command fails at once. */
  public boolean isUp() {
    return breaker.session() != null;
  }

  /**
   * For background work. Never blocks. The result fails with a {@link RedisException}, and may
   * complete on an event loop.
   */
  public CompletableFuture<@Nullable Response> send(Request request) {
    return send(breaker.session(), request);
  }

  /** As {@link #call(List)}. */
  public @Nullable Response call(Request request) {
    return call(List.of(request)).get(0);
  }

  /**
   * For a request's worker: sends all at once, and waits for the short timeout at most.
   *
   * @throws RedisException unless all succeed in time
   */
  public List<@Nullable Response> call(List<Request> requests) {
    Session session = breaker.session();
    var pending = requests.stream().map(request -> send(session, request)).toList();
    try {
      CompletableFuture.allOf(pending.toArray(CompletableFuture<?>[]::new))
          .get(timeout.toMillis(), MILLISECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RedisException cause ? cause : new RedisException(e.toString());
    } catch (TimeoutException e) {
      timeouts.increment();
      if (session != null) {
        breaker.timedOut(session);
      }
      String message = "Redis did not answer within " + timeout.toMillis() + " ms";
      LOG.warn("timeout", message);
      throw new RedisException(message);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RedisException("Interrupted");
    }
    breaker.answeredInTime();
    List<@Nullable Response> answers = new ArrayList<>(pending.size());
    pending.forEach(answer -> answers.add(answer.join()));
    return answers;
  }

  @Override
  public void close() {
    breaker.stop();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are passed on to the result.
  private CompletableFuture<@Nullable Response> send(@Nullable Session session, Request request) {
    if (session == null || !room.tryAcquire()) {
      skipped.increment();
      return CompletableFuture.failedFuture(
          new RedisException(session == null ? "Redis is down" : "Too many commands in flight"));
    }
    var reply = new CompletableFuture<@Nullable Response>();
    var result = new CompletableFuture<@Nullable Response>();
    reply
        .orTimeout(patience.toMillis(), MILLISECONDS)
        .whenComplete(
            (answer, failure) -> {
              room.release();
              if (failure == null) {
                answered.increment();
                result.complete(answer);
              } else {
                result.completeExceptionally(report(session, failure));
              }
            });
    context.runOnContext(
        unused -> session.send(request).onComplete(reply::complete, reply::completeExceptionally));
    return result;
  }

  private RedisException report(Session session, Throwable failure) {
    String message = RedisException.describe(failure);
    if (Session.isRefusal(failure)) {
      refused.increment();
      LOG.warn(message.split(" ", 2)[0], "Redis refused a command: " + message);
    } else {
      failed.increment();
      breaker.trip(session, message);
    }
    return new RedisException(message);
  }
}

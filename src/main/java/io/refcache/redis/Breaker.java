package io.refcache.redis;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.logging.RateLimitedLog;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The circuit breaker: it hands out a session while Redis answers in time. After a trip it connects
 * anew in the background, which also finds a new primary, so no request is spent as a trial.
 */
final class Breaker {
  private static final RateLimitedLog LOG = new RateLimitedLog(Breaker.class);
  private static final int TIMEOUTS_TO_TRIP = 5;
  private static final long PAUSE_MILLISECONDS = 500;

  private final RedisServers servers;
  private final Context context;
  private final Request probe;
  private final Duration timeout;
  private final Duration patience;
  private final Counter trips;
  private final AtomicInteger timeoutsInARow = new AtomicInteger();
  private volatile @Nullable Session current;
  private boolean stopped;

  Breaker(
      RedisServers servers,
      Context context,
      String probeKey,
      Duration timeout,
      Duration patience,
      MeterRegistry meters) {
    this.servers = servers;
    this.context = context;
    // Unlike PING, this fails while a cluster is down.
    this.probe = Request.cmd(Command.EXISTS).arg(probeKey);
    this.timeout = timeout;
    this.patience = patience;
    this.trips = meters.counter("refcache.redis.breaker.trips");
  }

  void start() {
    context.runOnContext(unused -> connect(0, new ArrayList<>()));
  }

  /** Null while the breaker is open. */
  @Nullable Session session() {
    return current;
  }

  void answeredInTime() {
    timeoutsInARow.set(0);
  }

  void timedOut(Session session) {
    if (timeoutsInARow.incrementAndGet() >= TIMEOUTS_TO_TRIP) {
      trip(session, TIMEOUTS_TO_TRIP + " reads in a row took over " + timeout.toMillis() + " ms");
    }
  }

  /** Does nothing if {@code session} was given up already. */
  void trip(Session session, String reason) {
    context.runOnContext(
        unused -> {
          if (session.equals(current)) {
            current = null;
            trips.increment();
            session.close();
            LOG.warn("trip", "Going on without Redis until it answers again: " + reason);
            afterPause(() -> connect(0, new ArrayList<>()));
          }
        });
  }

  void stop() {
    context.runOnContext(
        unused -> {
          stopped = true;
          Session last = current;
          current = null;
          if (last != null) {
            last.close();
          }
        });
  }

  private void connect(int host, List<String> failures) {
    if (host == servers.options().getEndpoints().size()) {
      String reasons = String.join("; ", failures.stream().distinct().toList());
      LOG.warn("connect", "Going on without Redis, which cannot be reached: " + reasons);
      afterPause(() -> connect(0, new ArrayList<>()));
      return;
    }
    Session session;
    try {
      session = new Session(servers, host);
    } catch (RuntimeException e) {
      failures.add(RedisException.describe(e));
      connect(host + 1, failures);
      return;
    }
    Future.succeededFuture()
        .compose(unused -> session.open().timeout(patience.toMillis(), MILLISECONDS))
        .compose(unused -> session.send(probe).timeout(timeout.toMillis(), MILLISECONDS))
        .onComplete(
            outcome ->
                context.runOnContext(
                    unused -> {
                      if (stopped) {
                        session.close();
                      } else if (outcome.succeeded()) {
                        timeoutsInARow.set(0);
                        current = session;
                        watch(session);
                      } else {
                        session.close();
                        failures.add(RedisException.describe(outcome.cause()));
                        connect(host + 1, failures);
                      }
                    }));
  }

  /** Lets an idle node notice an outage, and keeps its map of a cluster's slots recent. */
  private void watch(Session session) {
    afterPause(
        () -> {
          if (session.equals(current)) {
            session
                .send(probe)
                .timeout(patience.toMillis(), MILLISECONDS)
                .onSuccess(answer -> watch(session))
                .onFailure(failure -> trip(session, RedisException.describe(failure)));
          }
        });
  }

  private void afterPause(Runnable task) {
    servers
        .vertx()
        .setTimer(
            PAUSE_MILLISECONDS,
            timer ->
                context.runOnContext(
                    unused -> {
                      if (!stopped) {
                        task.run();
                      }
                    }));
  }
}

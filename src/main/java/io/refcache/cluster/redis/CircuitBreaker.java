package io.refcache.cluster.redis;

import static io.vertx.redis.client.RedisClientType.CLUSTER;
import static io.vertx.redis.client.RedisClientType.REPLICATION;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.refcache.support.telemetry.RateLimitedLog;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pipelined connection behind a circuit breaker. After a trip it connects anew in the
 * background, which also finds a new primary, so no request is spent as a trial.
 *
 * <p>Used on the event loop of its options, except where a method says otherwise.
 */
final class CircuitBreaker {
  /**
   * @param timeout how long a request waits
   * @param maxWait a server that is silent for this long is given up
   */
  record Options(
      RedisServers servers,
      Context context,
      String probeKey,
      Duration timeout,
      Duration maxWait,
      Counter trips) {}

  /** Closing the client is the only way to drop a silent socket. */
  private record Session(String address, Redis client, RedisConnection connection) {}

  static final long PAUSE_MILLISECONDS = 500;

  private static final RateLimitedLog LOG = new RateLimitedLog(CircuitBreaker.class);
  private static final int TIMEOUTS_TO_TRIP = 5;

  private final Options options;
  private final List<String> addresses;
  private final Promise<Void> firstAttempt = Promise.promise();
  private final AtomicInteger timeoutsInARow = new AtomicInteger();
  private volatile @Nullable Session current;
  private int inFlight;
  private boolean stopped;

  /** Connects to the first of {@code addresses} that will do. */
  CircuitBreaker(Options options, List<String> addresses) {
    this.options = options;
    this.addresses = addresses;
    options.context().runOnContext(unused -> connect(0, ""));
  }

  /** Whether an error reply concerns one command only, such as OOM, and not the server. */
  static boolean isRefusal(Throwable failure) {
    return failure instanceof Response
        && !isError(failure, "CONNECTION_CLOSED", "NOAUTH", "CLUSTERDOWN The cluster")
        && !isError(failure, "READONLY", "LOADING", "MASTERDOWN", "BUSY");
  }

  static boolean isError(Throwable failure, String... firstWords) {
    String message = failure.getMessage() + " ";
    return failure instanceof Response
        && Stream.of(firstWords).anyMatch(words -> message.startsWith(words + " "));
  }

  /** From any thread. */
  boolean isUp() {
    return current != null;
  }

  /** From any thread: a request has waited for an answer, and got it or not. */
  void waited(boolean inTime) {
    Session session = current;
    if (inTime) {
      timeoutsInARow.set(0);
    } else if (session != null && timeoutsInARow.incrementAndGet() >= TIMEOUTS_TO_TRIP) {
      String reason =
          TIMEOUTS_TO_TRIP + " reads in a row took over " + options.timeout().toMillis() + " ms";
      options.context().runOnContext(unused -> trip(session, reason));
    }
  }

  /**
   * Waits for the first attempt to connect, and for no later one.
   *
   * @param asking sends ASKING right before, which no other command can then use up
   */
  Future<Response> send(Request request, boolean asking) {
    inFlight++;
    return firstAttempt
        .future()
        .compose(unused -> sendNow(request, asking))
        .andThen(outcome -> inFlight--);
  }

  String firstAddress() {
    return addresses.get(0);
  }

  boolean isIdle() {
    return inFlight == 0;
  }

  void stop() {
    stopped = true;
    firstAttempt.tryComplete();
    drop();
  }

  private Future<Response> sendNow(Request request, boolean asking) {
    Session session = current;
    if (session == null) {
      return Future.failedFuture("Redis is down");
    }
    if (asking) {
      session.connection().send(Request.cmd(Command.ASKING));
    }
    return session
        .connection()
        .send(request)
        .onFailure(
            failure -> {
              if (!isRefusal(failure)) {
                trip(session, RedisException.describe(failure));
              }
            });
  }

  private void connect(int index, String failures) {
    if (stopped) {
      return;
    }
    if (index == addresses.size()) {
      firstAttempt.tryComplete();
      LOG.warn("connect " + addresses, "Going on without a Redis that cannot be used:" + failures);
      afterPause(() -> connect(0, ""));
      return;
    }
    String address = addresses.get(index);
    Future.succeededFuture(address)
        .compose(this::open)
        .onSuccess(this::use)
        .onFailure(
            failure ->
                connect(
                    index + 1,
                    failures + " " + address + " (" + RedisException.describe(failure) + ")"));
  }

  private Future<Session> open(String address) {
    Redis client = options.servers().client(address);
    return client
        .connect()
        .compose(opened -> requirePrimary(opened).map(new Session(address, client, opened)))
        .timeout(options.maxWait().toMillis(), MILLISECONDS)
        .compose(session -> probe(session, options.timeout()).map(session))
        .onFailure(failure -> client.close());
  }

  private Future<Void> requirePrimary(RedisConnection server) {
    if (!options.servers().is(REPLICATION)) {
      return Future.succeededFuture();
    }
    return server
        .send(Request.cmd(Command.ROLE))
        .compose(
            role ->
                role.get(0).toString().equals("master")
                    ? Future.succeededFuture()
                    : Future.failedFuture("it is a replica"));
  }

  /**
   * Unlike PING, this fails while a cluster is down. The key may be another shard's, or nobody's.
   */
  private Future<Response> probe(Session session, Duration limit) {
    return session
        .connection()
        .send(Request.cmd(Command.EXISTS).arg(options.probeKey()))
        .recover(
            failure ->
                options.servers().is(CLUSTER)
                        && isError(failure, "MOVED", "ASK", "CLUSTERDOWN Hash slot")
                    ? Future.succeededFuture()
                    : Future.failedFuture(failure))
        .timeout(limit.toMillis(), MILLISECONDS);
  }

  private void use(Session session) {
    if (stopped) {
      session.client().close();
      return;
    }
    timeoutsInARow.set(0);
    current = session;
    firstAttempt.tryComplete();
    watch(session);
  }

  /** Answers come in order, so this notices a command that hangs too. */
  private void watch(Session session) {
    afterPause(
        () -> {
          if (session.equals(current)) {
            probe(session, options.maxWait())
                .onSuccess(answer -> watch(session))
                .onFailure(failure -> trip(session, RedisException.describe(failure)));
          }
        });
  }

  private void trip(Session session, String reason) {
    if (session.equals(current)) {
      drop();
      options.trips().increment();
      LOG.warn(
          "trip " + session.address(),
          "Going on without Redis at " + session.address() + " until it answers again: " + reason);
      afterPause(() -> connect(0, ""));
    }
  }

  private void drop() {
    Session last = current;
    current = null;
    if (last != null) {
      last.client().close();
    }
  }

  private void afterPause(Runnable task) {
    options.servers().vertx().setTimer(PAUSE_MILLISECONDS, timer -> task.run());
  }
}

package io.refcache.redis;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisClientType;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.RedisOptions;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client with one pipelined connection to each server, used on one event loop. It is replaced
 * as a whole, because the client has no time limits and no other way to drop a silent socket.
 */
final class Session {
  /** One connection for commands, one for the map of slots, and the rest for {@link #send}. */
  private static final int POOL_SIZE = 6;

  private final Redis client;
  private final boolean mustCheckRole;
  private @Nullable RedisConnection connection;

  /** Asks the configured hosts in turn from number {@code firstHost}, as any may be silent. */
  Session(RedisServers servers, int firstHost) {
    // Sorted, so that all nodes pick the same server if two claim to be the primary.
    List<String> hosts = new ArrayList<>(servers.options().getEndpoints());
    Collections.sort(hosts);
    Collections.rotate(hosts, -firstHost);
    var options =
        new RedisOptions(servers.options())
            .setEndpoints(hosts)
            .setAutoFailover(false)
            .setMaxPoolSize(POOL_SIZE)
            .setMaxPoolWaiting(RedisLink.MOST_IN_FLIGHT)
            .setMaxWaitingHandlers(2 * RedisLink.MOST_IN_FLIGHT);
    // The client's own replication mode never finishes connecting to a primary that has no replica,
    // which is just what a failover leaves.
    mustCheckRole = options.getType() == RedisClientType.REPLICATION;
    if (mustCheckRole) {
      options.setType(RedisClientType.STANDALONE).setEndpoints(hosts.subList(0, 1));
    }
    client = Redis.createClient(servers.vertx(), options);
  }

  Future<Void> open() {
    return client
        .connect()
        .compose(
            opened -> {
              connection = opened;
              return mustCheckRole ? requirePrimary(opened) : Future.succeededFuture();
            });
  }

  /**
   * The client follows MOVED and ASK and waits out TRYAGAIN, 16 times at most. But it sends ASKING
   * and the command apart, so on a busy connection another command can use up the ASKING each time.
   * What is still redirected then has run nowhere, and is sent on a connection of its own.
   */
  Future<Response> send(Request request) {
    return requireNonNull(connection)
        .send(request)
        .recover(
            failure ->
                isError(failure, "MOVED", "ASK")
                    ? client.send(request)
                    : Future.failedFuture(failure));
  }

  /** Whether a failure concerns one command only, such as OOM, and leaves the session usable. */
  static boolean isRefusal(Throwable failure) {
    return failure instanceof Response
        && !isError(
            failure, "CONNECTION_CLOSED", "READONLY", "LOADING", "MASTERDOWN", "BUSY", "NOAUTH");
  }

  void close() {
    client.close();
  }

  private static Future<Void> requirePrimary(RedisConnection server) {
    return server
        .send(Request.cmd(Command.ROLE))
        .compose(
            role ->
                role.get(0).toString().equals("master")
                    ? Future.succeededFuture()
                    : Future.failedFuture("the server is a replica"));
  }

  private static boolean isError(Throwable failure, String... codes) {
    return failure instanceof Response
        && Stream.of(codes).anyMatch(String.valueOf(failure.getMessage()).split(" ", 2)[0]::equals);
  }
}

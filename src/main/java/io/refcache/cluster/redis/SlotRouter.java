package io.refcache.cluster.redis;

import static io.vertx.redis.client.RedisClientType.CLUSTER;

import io.refcache.support.telemetry.RateLimitedLog;
import io.vertx.core.Future;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.impl.RequestImpl;
import io.vertx.redis.client.impl.ZModem;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Finds the primary that has a command's key. In a cluster each has a breaker of its own, so one
 * that fails takes only its own slots away. Elsewhere one breaker has all slots.
 *
 * <p>Used on the event loop of its options, except where a method says otherwise.
 */
final class SlotRouter {
  /** A range of slots goes by its first, and runs up to the next range. */
  private record Slots(
      NavigableMap<Integer, CircuitBreaker> ranges, Set<CircuitBreaker> primaries) {
    Slots(Map<Integer, CircuitBreaker> ranges) {
      this(new TreeMap<>(ranges), Set.copyOf(ranges.values()));
    }
  }

  private static final RateLimitedLog LOG = new RateLimitedLog(SlotRouter.class);
  private static final int MOST_REDIRECTIONS = 5;

  private final CircuitBreaker.Options options;
  private final List<String> listed;

  /** By address: a cluster's listed servers, its primaries, and the targets of redirections. */
  private final Map<String, CircuitBreaker> members = new HashMap<>();

  private volatile Slots slots = new Slots(Map.of());
  private boolean stopped;

  /** From any thread. */
  SlotRouter(CircuitBreaker.Options options) {
    this.options = options;
    this.listed = options.servers().addresses();
    if (options.servers().is(CLUSTER)) {
      options.context().runOnContext(unused -> refresh());
    } else {
      slots = new Slots(Map.of(0, new CircuitBreaker(options, listed)));
    }
  }

  /** From any thread. */
  Collection<CircuitBreaker> primaries() {
    return slots.primaries();
  }

  /** From any thread. Null if none is known. */
  @Nullable CircuitBreaker primaryOf(Request request) {
    int slot = ZModem.generate(((RequestImpl) request).keys().get(0));
    Map.Entry<Integer, CircuitBreaker> range = slots.ranges().floorEntry(slot);
    return range == null ? null : range.getValue();
  }

  Future<Response> send(CircuitBreaker primary, Request request) {
    return send(primary, request, false, options.servers().is(CLUSTER) ? MOST_REDIRECTIONS : 0);
  }

  void stop() {
    stopped = true;
    members.values().forEach(CircuitBreaker::stop);
    primaries().forEach(CircuitBreaker::stop);
  }

  /** A command that is redirected has not run, so it still runs once at most. */
  private Future<Response> send(
      CircuitBreaker server, Request request, boolean asking, int redirections) {
    return server
        .send(request, asking)
        .recover(
            failure -> {
              if (redirections == 0
                  || stopped
                  || !CircuitBreaker.isError(failure, "MOVED", "ASK")) {
                return Future.failedFuture(failure);
              }
              String target = String.valueOf(failure.getMessage()).split(" ", -1)[2];
              CircuitBreaker next = announced(target, server);
              return send(next, request, CircuitBreaker.isError(failure, "ASK"), redirections - 1);
            });
  }

  /** Asks any server that is up for the slots, again and again. */
  private void refresh() {
    if (stopped) {
      return;
    }
    listed.forEach(this::member);
    Map.copyOf(members).forEach(this::dropIfUnused);
    List<CircuitBreaker> up = members.values().stream().filter(CircuitBreaker::isUp).toList();
    if (!up.isEmpty()) {
      CircuitBreaker source = up.get(ThreadLocalRandom.current().nextInt(up.size()));
      source
          .send(Request.cmd(Command.CLUSTER).arg("SLOTS"), false)
          .map(ranges -> adopt(ranges, source))
          .onFailure(
              failure -> {
                // A breaker that trips says why itself.
                if (source.isUp()) {
                  LOG.warn(
                      "slots", "Cannot read Redis's slots: " + RedisException.describe(failure));
                }
              });
    }
    options.servers().vertx().setTimer(CircuitBreaker.PAUSE_MILLISECONDS, timer -> refresh());
  }

  private Slots adopt(Response ranges, CircuitBreaker source) {
    if (stopped) {
      return slots;
    }
    if (ranges.size() == 0) {
      throw new RedisException(source.firstAddress() + " knows of none");
    }
    Map<Integer, CircuitBreaker> owners = new HashMap<>();
    for (Response range : ranges) {
      Response primary = range.get(2);
      String host = primary.get(0) == null ? "" : primary.get(0).toString();
      owners.put(range.get(0).toInteger(), announced(host + ":" + primary.get(1), source));
    }
    slots = new Slots(owners);
    return slots;
  }

  private void dropIfUnused(String address, CircuitBreaker member) {
    if (!listed.contains(address) && !primaries().contains(member) && member.isIdle()) {
      members.remove(address);
      member.stop();
    }
  }

  /** Redis writes an IPv6 address without brackets, and no host to mean that of the source. */
  private CircuitBreaker announced(String address, CircuitBreaker source) {
    String host = hostOf(address);
    String port = address.substring(host.length());
    if (host.isEmpty()) {
      return member(hostOf(source.firstAddress()) + port);
    }
    return member(host.contains(":") ? "[" + host + "]" + port : address);
  }

  private CircuitBreaker member(String address) {
    return members.computeIfAbsent(
        address, unused -> new CircuitBreaker(options, List.of(address)));
  }

  private static String hostOf(String address) {
    return address.substring(0, address.lastIndexOf(':'));
  }
}

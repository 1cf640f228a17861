package io.refcache.cluster.peers;

import io.refcache.model.cluster.Member;
import io.refcache.settings.PeerSettings;
import io.refcache.settings.ServiceName;
import io.vertx.core.buffer.Buffer;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Resolves the service names and asks each address who it is. That tells a node its own address,
 * unless a setting does. It advertises that in its row. Who must answer a hold is never decided
 * here.
 */
final class Discovery {
  /** Finds all addresses of a host. */
  @FunctionalInterface
  interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  private static final Duration FIRST_RETRY = Duration.ofMillis(100);
  private static final Duration LONGEST_RETRY = Duration.ofSeconds(2);

  /** Nodes that start together do not listen yet, which is no cause for a warning. */
  private static final int QUIET_ROUNDS = 4;

  private final UUID node;
  private final List<ServiceName> names;
  private final Duration interval;
  private final Resolver resolver;
  private final PeerClient client;
  private final PeerHealth health;
  private volatile Map<UUID, String> addresses = Map.of();
  private final boolean addressIsGiven;
  private volatile @Nullable String ownAddress;
  private int rounds;

  Discovery(
      UUID node, PeerSettings settings, Resolver resolver, PeerClient client, PeerHealth health) {
    this.node = node;
    this.interval = settings.lookupInterval();
    this.resolver = resolver;
    this.client = client;
    this.health = health;
    this.names = settings.serviceNames();
    this.addressIsGiven = settings.ownAddress() != null;
    if (settings.ownAddress() != null) {
      this.ownAddress = settings.ownAddress().toString();
    }
  }

  /** Kept through failures: an address that has gone bad costs less than none. */
  @Nullable String ownAddress() {
    return ownAddress;
  }

  /** The address that a member advertises, else one at which this node has found it. */
  @Nullable String addressOf(Member member) {
    return member.address() != null ? member.address() : addresses.get(member.node());
  }

  /** One round, which blocks. Gives the time until the next. */
  Duration lookUp() {
    Map<String, CompletableFuture<Messages.Identity>> replies = new LinkedHashMap<>();
    for (String address : resolveAll()) {
      replies.computeIfAbsent(address, to -> client.post(to, Messages.IDENTIFY, Buffer.buffer()));
    }
    Map<UUID, String> found = new HashMap<>();
    replies.forEach(
        (address, reply) -> {
          try {
            found.putIfAbsent(reply.join().node(), address);
            health.succeeded(address);
          } catch (CompletionException e) {
            if (rounds >= QUIET_ROUNDS
                && e.getCause() != null
                && !client.mayBeEarlier(e.getCause())) {
              health.failed(address, e.getCause());
            }
          }
        });
    addresses = found;
    rounds++;
    if (found.containsKey(node)) {
      if (!addressIsGiven) {
        ownAddress = found.get(node);
      }
      rounds = Math.max(rounds, QUIET_ROUNDS);
      return interval;
    }
    Duration retry = FIRST_RETRY.multipliedBy(1L << Math.min(rounds, 8));
    return Collections.min(List.of(retry, LONGEST_RETRY, interval));
  }

  private List<String> resolveAll() {
    List<String> resolved = new ArrayList<>();
    for (ServiceName name : names) {
      try {
        for (InetAddress address : resolver.resolve(name.host())) {
          resolved.add(new ServiceName(address.getHostAddress(), name.port()).toString());
        }
        health.succeeded(name.host());
      } catch (UnknownHostException e) {
        health.failed(name.host(), e);
      }
    }
    return resolved;
  }
}

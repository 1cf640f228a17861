package io.refcache.cluster.peers;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.coherence.Acknowledgement;
import io.refcache.cluster.coherence.Hold;
import io.refcache.cluster.coherence.Release;
import io.refcache.cluster.coherence.Transport;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import io.vertx.core.buffer.Buffer;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Takes the protocol's messages to the peers' management ports: over a {@link PeerChannel} where
 * one is open, and else as requests, whose releases are plain.
 */
final class HttpTransport implements Transport {
  private static final int QUIET_HEARTBEATS = 20;

  private final PeerClient client;
  private final Discovery discovery;
  private final PeerHealth health;
  private final Counter holdsSent;

  HttpTransport(PeerClient client, Discovery discovery, PeerHealth health, MeterRegistry meters) {
    this.client = client;
    this.discovery = discovery;
    this.health = health;
    this.holdsSent = meters.counter("refcache.holds.sent");
  }

  @Override
  public CompletableFuture<Acknowledgement> hold(Member member, Hold hold) {
    holdsSent.increment();
    String address = discovery.addressOf(member);
    Optional<PeerChannel> channel =
        address == null || hold.onlyName() == null
            ? Optional.empty()
            : client.channel(address, member.node());
    if (channel.isEmpty()) {
      return call(member, Messages.HOLD, Messages.encode(hold))
          .thenApply(answerer -> new Acknowledgement(answerer, OptionalLong.empty()));
    }
    return channel
        .get()
        .hold(hold)
        .whenComplete(
            (reply, failure) -> record(member, reply == null ? null : reply.node(), failure))
        .thenApply(ChannelMessages.Reply::acknowledgement);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // Heartbeats make up for a lost release.
  public void release(Member member, Release release, boolean awaited) {
    String address = discovery.addressOf(member);
    if (address != null) {
      client
          .channel(address, member.node())
          .ifPresentOrElse(
              channel -> channel.release(release, awaited),
              () -> client.post(address, Messages.RELEASE, Messages.encode(release.hold())));
    }
  }

  @Override
  public CompletableFuture<UUID> probe(Member member) {
    return call(member, Messages.IDENTIFY, Buffer.buffer());
  }

  @Override
  public @Nullable String ownAddress() {
    return discovery.ownAddress();
  }

  boolean isReachable(Member member) {
    return !health.hasProblem(target(member));
  }

  private String target(Member member) {
    String address = discovery.addressOf(member);
    return address != null ? address : "node " + member.node();
  }

  private CompletableFuture<UUID> call(Member member, String path, Buffer body) {
    return client
        .post(discovery.addressOf(member), path, body)
        .whenComplete(
            (identity, failure) ->
                record(member, identity == null ? null : identity.node(), failure))
        .thenApply(Messages.Identity::member);
  }

  private void record(Member member, @Nullable UUID node, @Nullable Throwable failure) {
    String target = target(member);
    if (failure != null) {
      // A node joins before it listens, and finds its address only after that.
      if (member.role() == MemberRole.CACHING
          || failure instanceof PeerClient.StatusException
          || member.counter() >= QUIET_HEARTBEATS) {
        health.failed(target, failure);
      }
    } else if (!member.node().equals(node)) {
      health.failed(target, new IllegalStateException("another node answers at that address"));
    } else {
      health.succeeded(target);
      health.succeeded("node " + member.node());
    }
  }
}

package io.refcache.cluster.peers;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.coherence.Hold;
import io.refcache.cluster.coherence.Membership;
import io.refcache.cluster.coherence.Release;
import io.refcache.cluster.peers.Admission.Peer;
import io.refcache.support.telemetry.RateLimitedLog;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.net.NetSocket;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers peers on the management port. Nothing here blocks an event loop. */
public final class PeerRoutes {
  private static final RateLimitedLog LOG = new RateLimitedLog(PeerRoutes.class);

  /** Ahead of Quarkus's filters: a peer shows a token of ours, not a user's. */
  public static final int ORDER = Integer.MIN_VALUE;

  private final Membership membership;
  private final Admission admission;
  private final Counter holdsReceived;
  private final Counter tipsReceived;

  private final Map<NetSocket, Peer> channels = new ConcurrentHashMap<>();

  PeerRoutes(Membership membership, Admission admission, MeterRegistry meters) {
    this.membership = membership;
    this.admission = admission;
    this.tipsReceived = meters.counter("refcache.tips.received");
    this.holdsReceived = meters.counter("refcache.holds.received");
  }

  /** The router must have read the body before these routes, as Quarkus's management one does. */
  public void addTo(Router router) {
    router
        .post(Messages.CHALLENGE)
        .order(ORDER)
        .handler(context -> context.end(admission.challenge()));
    add(router, Messages.IDENTIFY, body -> membership.session().id());
    add(
        router,
        Messages.HOLD,
        body -> {
          holdsReceived.increment();
          return membership.receiveHold(Messages.hold(body), false).member();
        });
    add(
        router,
        Messages.RELEASE,
        body -> {
          membership.receiveRelease(new Release(Messages.holdId(body), null));
          return membership.session().id();
        });
    router
        .get(ChannelMessages.PATH)
        .order(ORDER)
        .handler(
            context ->
                admission.admitPeer(
                    context,
                    Proofs.channelTo(membership.node()),
                    Buffer.buffer(),
                    peer -> openChannel(context, peer)));
  }

  /** Answers requests for this node's report, on a worker so that no hold waits behind one. */
  public void addReportTo(Router router, Supplier<Buffer> report) {
    peerPost(
        router,
        Messages.REPORT,
        (context, peer) ->
            context
                .vertx()
                .executeBlocking(report::get, false)
                .onSuccess(body -> answer(context, peer, body))
                .onFailure(context::fail));
  }

  /** A route for people, whose further handlers see only requests that bear a valid token. */
  public Route guardedPost(Router router, String path) {
    return router.post(path).order(ORDER).handler(admission::admitBearer);
  }

  private void peerPost(Router router, String path, BiConsumer<RoutingContext, Peer> handler) {
    router
        .post(path)
        .order(ORDER)
        .handler(
            context ->
                admission.admitPeer(
                    context, path, body(context), peer -> handler.accept(context, peer)));
  }

  private static Buffer body(RoutingContext context) {
    return requireNonNullElse(context.body().buffer(), Buffer.buffer());
  }

  private static void answer(RoutingContext context, Peer peer, Buffer body) {
    context
        .response()
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .putHeader(Proofs.ANSWER, peer.session().tagOfAnswer(body))
        .end(body);
  }

  private void openChannel(RoutingContext context, Peer peer) {
    if (!ChannelMessages.PROTOCOL.equals(context.request().getHeader(HttpHeaders.UPGRADE))) {
      refuse(context, 400, "This path is for the channel between nodes.");
      return;
    }
    context
        .response()
        .putHeader(HttpHeaders.CONNECTION, HttpHeaders.UPGRADE)
        .putHeader(HttpHeaders.UPGRADE, ChannelMessages.PROTOCOL)
        .putHeader(Proofs.ANSWER, peer.session().tagOfAnswer(Buffer.buffer()));
    context
        .request()
        .toNetSocket()
        .onSuccess(socket -> serve(socket, peer))
        .onFailure(context::fail);
  }

  /** A token that has leaked must not live on in a connection. */
  void closeChannelsNoLongerAdmitted() {
    channels.forEach(this::closeIfWithdrawn);
  }

  private void closeIfWithdrawn(NetSocket socket, Peer peer) {
    if (!peer.stillValid().getAsBoolean()) {
      socket.close();
    }
  }

  private void serve(NetSocket socket, Peer peer) {
    Seal seal = peer.session().seal();
    channels.put(socket, peer);
    socket.closeHandler(unused -> channels.remove(socket));
    closeIfWithdrawn(socket, peer);
    // The writer reports what fails on the way, at a bounded rate.
    socket.exceptionHandler(failure -> socket.close());
    socket.handler(
        ChannelMessages.parser(
            message ->
                ChannelMessages.decode(
                    seal.open(message), this::release, hold -> acknowledge(socket, seal, hold)),
            failure -> {
              LOG.warn(
                  "message", "Refused a peer's message: " + failure.getClass().getSimpleName());
              socket.close();
            }));
  }

  private void release(Release release) {
    membership.receiveRelease(release);
    if (release.newTip() != null) {
      tipsReceived.increment();
    }
  }

  private void acknowledge(NetSocket socket, Seal seal, Hold hold) {
    holdsReceived.increment();
    var reply = new ChannelMessages.Reply(membership.node(), membership.receiveHold(hold, true));
    checkState(!socket.writeQueueFull(), "The peer reads no replies");
    socket.write(seal.close(ChannelMessages.encode(reply)));
  }

  private void add(Router router, String path, Function<Buffer, UUID> action) {
    peerPost(router, path, (context, peer) -> receive(context, peer, action));
  }

  private void receive(RoutingContext context, Peer peer, Function<Buffer, UUID> action) {
    UUID member;
    try {
      member = action.apply(body(context));
    } catch (RuntimeException e) {
      LOG.warn("message", "Refused a peer's message: " + e.getClass().getSimpleName());
      refuse(context, 400, "The message was not understood, or could not be taken.");
      return;
    }
    answer(context, peer, Messages.encode(new Messages.Identity(membership.node(), member)));
  }

  private static void refuse(RoutingContext context, int status, String reason) {
    context.response().setStatusCode(status).end(reason + "\n");
  }
}

package io.refcache.peers;

import static com.google.common.base.Preconditions.checkState;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.coherence.Hold;
import io.refcache.coherence.Membership;
import io.refcache.coherence.Release;
import io.refcache.telemetry.RateLimitedLog;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetSocket;
import io.vertx.ext.web.Route;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Answers peers on the management port. Nothing here blocks an event loop. */
public final class PeerRoutes {
  private static final RateLimitedLog LOG = new RateLimitedLog(PeerRoutes.class);

  /** Ahead of Quarkus's filters: a peer shows a token of ours, not a user's. */
  public static final int ORDER = Integer.MIN_VALUE;

  private final Membership membership;
  private final Tokens tokens;
  private final Counter holdsReceived;
  private final Counter tipsReceived;

  /** The open channels, each with the header that it was admitted by. */
  private final Map<NetSocket, String> channels = new ConcurrentHashMap<>();

  PeerRoutes(Membership membership, Tokens tokens, MeterRegistry meters) {
    this.membership = membership;
    this.tokens = tokens;
    this.tipsReceived = meters.counter("refcache.tips.received");
    this.holdsReceived = meters.counter("refcache.holds.received");
  }

  /** The router must have read the body before these routes, as Quarkus's management one does. */
  public void addTo(Router router) {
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
    router.get(ChannelMessages.PATH).order(ORDER).handler(this::openChannel);
  }

  /** Answers requests for this node's report, on a worker so that no hold waits behind one. */
  public void addReportTo(Router router, Supplier<Buffer> report) {
    guardedPost(router, Messages.REPORT)
        .blockingHandler(context -> context.end(report.get()), false);
  }

  /** A route whose further handlers see only requests with a valid token. */
  public Route guardedPost(Router router, String path) {
    return router
        .post(path)
        .order(ORDER)
        .handler(
            context -> {
              if (admit(context)) {
                context.next();
              }
            });
  }

  /** True if the request has a valid token. Otherwise it has been answered with 401. */
  private boolean admit(RoutingContext context) {
    HttpServerRequest request = context.request();
    if (tokens.accept(request.getHeader(HttpHeaders.AUTHORIZATION))) {
      return true;
    }
    LOG.warn(
        "token",
        "Refused a management call with a missing or wrong token from " + request.remoteAddress());
    context.response().putHeader("WWW-Authenticate", "Bearer");
    refuse(context, 401, "A valid token is required.");
    return false;
  }

  private void openChannel(RoutingContext context) {
    if (!admit(context)) {
      return;
    }
    if (!ChannelMessages.PROTOCOL.equals(context.request().getHeader(HttpHeaders.UPGRADE))) {
      refuse(context, 400, "This path is for the channel between nodes.");
      return;
    }
    context
        .response()
        .putHeader(HttpHeaders.CONNECTION, HttpHeaders.UPGRADE)
        .putHeader(HttpHeaders.UPGRADE, ChannelMessages.PROTOCOL);
    String header = context.request().getHeader(HttpHeaders.AUTHORIZATION);
    context
        .request()
        .toNetSocket()
        .onSuccess(socket -> serve(socket, header))
        .onFailure(context::fail);
  }

  /** A token that has leaked must not live on in a connection. */
  void closeChannelsOfWithdrawnTokens() {
    channels.forEach(this::closeIfWithdrawn);
  }

  private void closeIfWithdrawn(NetSocket socket, String header) {
    if (!tokens.accept(header)) {
      socket.close();
    }
  }

  private void serve(NetSocket socket, String header) {
    channels.put(socket, header);
    socket.closeHandler(unused -> channels.remove(socket));
    closeIfWithdrawn(socket, header);
    // The writer reports what fails on the way, at a bounded rate.
    socket.exceptionHandler(failure -> socket.close());
    socket.handler(
        ChannelMessages.parser(
            message ->
                ChannelMessages.decode(message, this::release, hold -> acknowledge(socket, hold)),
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

  private void acknowledge(NetSocket socket, Hold hold) {
    holdsReceived.increment();
    var reply = new ChannelMessages.Reply(membership.node(), membership.receiveHold(hold, true));
    checkState(!socket.writeQueueFull(), "The peer reads no replies");
    socket.write(ChannelMessages.encode(reply));
  }

  private void add(Router router, String path, Function<Buffer, UUID> action) {
    guardedPost(router, path).handler(context -> receive(context, action));
  }

  private void receive(RoutingContext context, Function<Buffer, UUID> action) {
    UUID member;
    try {
      member = action.apply(context.body().buffer());
    } catch (RuntimeException e) {
      LOG.warn("message", "Refused a peer's message: " + e.getClass().getSimpleName());
      refuse(context, 400, "The message was not understood, or could not be taken.");
      return;
    }
    context
        .response()
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .end(Messages.encode(new Messages.Identity(membership.node(), member)));
  }

  private static void refuse(RoutingContext context, int status, String reason) {
    context.response().setStatusCode(status).end(reason + "\n");
  }
}

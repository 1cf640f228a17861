package io.refcache.cluster.peers;

import io.refcache.cluster.peers.Proofs.Session;
import io.refcache.support.telemetry.RateLimitedLog;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Decides who may use the management routes, and answers all others with 401. Never blocks. */
final class Admission {
  private static final RateLimitedLog LOG = new RateLimitedLog(PeerRoutes.class);

  /**
   * @param stillValid for a channel, which must not outlive what it was admitted by
   */
  record Peer(Session session, BooleanSupplier stillValid) {}

  private final Tokens tokens;
  private final Proofs proofs;
  private final EarlierPeers earlier;
  private final Supplier<CompletableFuture<?>> readMembers;
  private CompletableFuture<?> reading = CompletableFuture.completedFuture(null);

  Admission(
      Tokens tokens,
      Proofs proofs,
      EarlierPeers earlier,
      Supplier<CompletableFuture<?>> readMembers) {
    this.tokens = tokens;
    this.proofs = proofs;
    this.earlier = earlier;
    this.readMembers = readMembers;
  }

  String challenge() {
    return proofs.challenge();
  }

  /** For people and their scripts, who send a token itself. */
  void admitBearer(RoutingContext context) {
    if (tokens.borneBy(context.request().getHeader(HttpHeaders.AUTHORIZATION)) != null) {
      context.next();
    } else {
      refuse(context);
    }
  }

  void admitPeer(RoutingContext context, String subject, Buffer body, Consumer<Peer> admitted) {
    String header = context.request().getHeader(HttpHeaders.AUTHORIZATION);
    Session proved = proofs.check(header, subject, body);
    if (proved != null) {
      admitted.accept(new Peer(proved, () -> tokens.all().contains(proved.token())));
      return;
    }
    String token = tokens.borneBy(header);
    if (token == null) {
      refuse(context);
      return;
    }
    var peer =
        new Peer(
            new Session(token, Seal.none()), () -> earlier.exist() && tokens.all().contains(token));
    // A command of 0.2.0 writes at once, before a heartbeat has shown its row here.
    Future<?> known =
        earlier.exist()
            ? Future.succeededFuture()
            : Future.fromCompletionStage(readMembers(), context.vertx().getOrCreateContext());
    known.onComplete(
        done -> {
          if (earlier.exist()) {
            admitted.accept(peer);
          } else {
            refuse(context);
          }
        });
  }

  private synchronized CompletableFuture<?> readMembers() {
    if (reading.isDone()) {
      reading = readMembers.get();
    }
    return reading;
  }

  private static void refuse(RoutingContext context) {
    LOG.warn(
        "token",
        "Refused a management call with a missing or wrong token from "
            + context.request().remoteAddress());
    context
        .response()
        .setStatusCode(401)
        .putHeader("WWW-Authenticate", "Bearer")
        .end("A valid token is required.\n");
  }
}

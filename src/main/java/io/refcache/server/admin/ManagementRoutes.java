package io.refcache.server.admin;

import io.refcache.api.http.NodeStarted;
import io.refcache.cluster.peers.Cluster;
import io.refcache.cluster.peers.PeerRoutes;
import io.refcache.model.UnavailableException;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Puts the routes that need a token on the management port. */
@Singleton
final class ManagementRoutes {
  void register(@Observes NodeStarted started, Cluster cluster) {
    PeerRoutes peers = cluster.routes();
    peers.addTo(started.management());
    peers
        .guardedPost(started.management(), "/refcache/flush")
        .blockingHandler(context -> flush(context, cluster), false);
  }

  private static void flush(RoutingContext context, Cluster cluster) {
    try {
      cluster.flushAll();
      context.end("All nodes have emptied their caches.\n");
    } catch (UnavailableException e) {
      context
          .response()
          .setStatusCode(503)
          .putHeader("Retry-After", "1")
          .end(e.getMessage() + "\n");
    }
  }
}

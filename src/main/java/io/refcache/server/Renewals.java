package io.refcache.server;

import io.refcache.api.http.NodeStarted;
import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.NodeStarter;
import io.refcache.cluster.peers.Cluster;
import io.refcache.settings.Reloader;
import io.refcache.settings.Reloader.Kind;
import io.refcache.settings.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Tells the {@link Reloader} of the node's own parts. The API's wiring adds the rules and storage.
 */
@Singleton
final class Renewals {
  private final Reloader reloader;
  private final NodeStarter starter;
  private final DatabaseCredentials credentials;

  /** Those with which the pools were last known to connect. Touched only by the reloader. */
  private @Nullable Map<String, String> connectedWith;

  Renewals(Reloader reloader, NodeStarter starter, DatabaseCredentials credentials) {
    this.reloader = reloader;
    this.starter = starter;
    this.credentials = credentials;
  }

  void register(@Observes NodeStarted started, Settings settings, Cluster cluster) {
    reloader.register(
        Kind.PEER_TOKENS,
        renewed ->
            reloader.filesAreWrong()
                ? cluster.withdrawTokensBut(reloader.admissions().peerTokens())
                : cluster.renewTokens(renewed.peers().tokens()));
    DatabaseCredentials.nameFor(settings.database())
        .ifPresent(
            name -> {
              connectedWith = credentials.accepted();
              reloader.register(Kind.DATABASE_CREDENTIALS, unused -> renewCredentials(name));
            });
  }

  private boolean renewCredentials(String name) throws IOException, SQLException {
    Map<String, String> renewed = credentials.renew(name);
    if (renewed.equals(connectedWith)) {
      return false;
    }
    connectedWith = renewed;
    // The old role may be about to lose its rights.
    starter.node().ifPresent(Node::reconnect);
    return true;
  }
}

package io.refcache.server;

import io.netty.util.concurrent.EventExecutor;
import io.quarkus.runtime.LaunchMode;
import io.quarkus.tls.TlsConfigurationRegistry;
import io.quarkus.vertx.http.runtime.CertificateConfig;
import io.quarkus.vertx.http.runtime.VertxHttpBuildTimeConfig;
import io.quarkus.vertx.http.runtime.VertxHttpConfig;
import io.quarkus.vertx.http.runtime.management.ManagementConfig;
import io.quarkus.vertx.http.runtime.management.ManagementInterfaceBuildTimeConfig;
import io.quarkus.vertx.http.runtime.options.HttpServerOptionsUtils;
import io.refcache.api.http.ServerStarting;
import io.refcache.cluster.node.NodeStarter;
import io.refcache.settings.PeerSettings;
import io.refcache.settings.Reloader;
import io.refcache.settings.Reloader.Kind;
import io.refcache.settings.Settings;
import io.refcache.settings.files.FileDigests;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.PemTrustOptions;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Renews the certificates of both ports, and the authorities that peers are checked against. Open
 * connections stay. Quarkus's own {@code reload-period} would install a key that does not fit its
 * certificate, after which nobody can connect.
 */
@Singleton
final class Certificates {
  private final Vertx vertx;
  private final Reloader reloader;
  private final TlsConfigurationRegistry registry;

  Certificates(Vertx vertx, Reloader reloader, TlsConfigurationRegistry registry) {
    this.vertx = vertx;
    this.reloader = reloader;
    this.registry = registry;
  }

  /** Before Quarkus reads the files, so that no change falls in between. */
  void watchPublic(
      @Observes ServerStarting starting, VertxHttpBuildTimeConfig built, VertxHttpConfig config) {
    watch(
        Kind.PUBLIC_CERTIFICATE,
        filesOf(config.ssl().certificate()),
        () -> {
          var options =
              HttpServerOptionsUtils.createSslOptions(
                  built, config, LaunchMode.NORMAL, List.of(), registry);
          CertificateChecks.chains(vertx, options.getKeyCertOptions());
          install(config.sslPort(), options);
        });
  }

  void watchManagement(
      @Observes ServerStarting starting,
      ManagementInterfaceBuildTimeConfig built,
      ManagementConfig config,
      Settings settings,
      NodeStarter starter) {
    List<Path> own = filesOf(config.ssl().certificate());
    PeerSettings peers = settings.peers();
    Path trusted = peers.trustedCertificates();
    watch(
        Kind.MANAGEMENT_CERTIFICATE,
        Stream.concat(own.stream(), Stream.ofNullable(trusted)).toList(),
        () -> {
          HttpServerOptions options =
              own.isEmpty()
                  ? null
                  : HttpServerOptionsUtils.createSslOptionsForManagementInterface(
                      built, config, LaunchMode.NORMAL, List.of(), registry);
          List<List<X509Certificate>> chains =
              options == null
                  ? List.of()
                  : CertificateChecks.chains(vertx, options.getKeyCertOptions());
          if (trusted != null) {
            var authorities =
                new PemTrustOptions().addCertValue(Buffer.buffer(Files.readAllBytes(trusted)));
            CertificateChecks.requirePeersAccept(vertx, chains, authorities, peers.serverName());
            starter
                .node()
                .orElseThrow(
                    () -> new IllegalStateException("the node is waiting for its database"))
                .cluster()
                .trust(authorities);
          }
          if (options != null) {
            install(config.port(), options);
          }
        });
  }

  private interface Renewal {
    void run() throws Exception;
  }

  private void watch(Kind kind, List<Path> files, Renewal renewal) {
    var inForce = new AtomicReference<>(FileDigests.of(files));
    reloader.register(
        kind,
        unused -> {
          FileDigests now = FileDigests.of(files);
          if (now.equals(inForce.get())) {
            return false;
          }
          renewal.run();
          inForce.set(now);
          return true;
        });
  }

  /** Quarkus hands out neither server. One of a port's servers stands for those that share it. */
  private void install(int port, HttpServerOptions options)
      throws ExecutionException, InterruptedException, TimeoutException {
    var internal = (VertxInternal) vertx;
    HttpServer server =
        internal.sharedHttpServers().values().stream()
            .filter(each -> each.actualPort() == port)
            .findAny()
            .orElseThrow(() -> new IllegalStateException("nothing listens on port " + port));
    // Vert.x drops a connection that it sets up during the update, so new ones wait in the backlog.
    var updated = new CountDownLatch(1);
    try {
      var acceptor = internal.getAcceptorEventLoopGroup();
      var paused = new CompletableFuture<Boolean>();
      var unused =
          acceptor.submit(() -> paused.complete(true) && updated.await(10, TimeUnit.SECONDS));
      paused.get(10, TimeUnit.SECONDS);
      // Those that were just accepted are set up first.
      for (EventExecutor loop : internal.getEventLoopGroup()) {
        loop.submit(() -> {}).get(10, TimeUnit.SECONDS);
      }
      server
          .updateSSLOptions(options.getSslOptions(), true)
          .toCompletionStage()
          .toCompletableFuture()
          .get(10, TimeUnit.SECONDS);
    } finally {
      updated.countDown();
    }
  }

  private static List<Path> filesOf(CertificateConfig config) {
    return Stream.concat(
            Stream.of(config.files(), config.keyFiles(), config.trustStoreFiles())
                .flatMap(Optional::stream)
                .flatMap(List::stream),
            Stream.of(config.keyStoreFile(), config.trustStoreFile()).flatMap(Optional::stream))
        .toList();
  }
}

package io.refcache.peers;

import io.refcache.peers.Messages.Identity;
import io.refcache.settings.PeerSettings;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.net.NetSocket;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Calls management ports over kept-alive connections, on a thread that no request uses. */
final class PeerClient implements AutoCloseable {
  /** A peer answered, but not with 200. */
  static final class StatusException extends RuntimeException {
    final int status;

    StatusException(int status) {
      super("HTTP status " + status, null, false, false);
      this.status = status;
    }
  }

  private static final int CONNECTIONS_PER_PEER = 8;
  private static final int WAITING_PER_PEER = 2_000;
  private static final long RECONNECT_MILLIS = 1_000;

  /** A firewall may forget an idle channel without a word. */
  private static final int IDLE_SECONDS = 60;

  private final Vertx vertx;
  private final Context context;
  private final HttpClient client;

  /** An address is here from an attempt to connect until the next may be made. */
  private final Map<String, Optional<PeerChannel>> channels = new ConcurrentHashMap<>();

  private final Tokens tokens;
  private final long timeoutMillis;
  private final @Nullable String serverName;

  PeerClient(PeerSettings settings, Tokens tokens, Duration timeout) {
    this.tokens = tokens;
    this.timeoutMillis = timeout.toMillis();
    this.serverName = settings.serverName();
    this.vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                    new FileSystemOptions()
                        .setClassPathResolvingEnabled(false)
                        .setFileCachingEnabled(false)));
    // Not getOrCreateContext, which would give the caller's context if it has one.
    this.context = ((VertxInternal) vertx).createEventLoopContext();
    var options =
        new HttpClientOptions().setConnectTimeout((int) timeoutMillis).setIdleTimeout(IDLE_SECONDS);

    if (settings.trustedCertificates() != null) {
      String file = settings.trustedCertificates().toString();
      options.setSsl(true).setTrustOptions(new PemTrustOptions().addCertPath(file));
    }
    this.client =
        vertx
            .httpClientBuilder()
            .with(options)
            .with(
                new PoolOptions()
                    .setHttp1MaxSize(CONNECTIONS_PER_PEER)
                    .setMaxWaitQueueSize(WAITING_PER_PEER))
            // The call fails too, and is reported at a bounded rate. Vert.x would log every reset.
            .withConnectHandler(connection -> connection.exceptionHandler(failure -> {}))
            .build();
  }

  /**
   * The channel to a peer if it is open. Otherwise it is opened for later calls, unless that has
   * just failed, as it does with a release that has no channels.
   */
  Optional<PeerChannel> channel(String address) {
    Optional<PeerChannel> known = channels.putIfAbsent(address, Optional.empty());
    if (known != null) {
      // The peer will close a channel when its token is withdrawn, which would fail a hold.
      if (known.isEmpty() || known.get().wasOpenedWith(tokens.header())) {
        return known.filter(PeerChannel::isOpen);
      } else if (!channels.replace(address, known, Optional.empty())) {
        return Optional.empty();
      }
      known.get().retire();
    }
    try {
      context.runOnContext(unused -> connect(address));
    } catch (RejectedExecutionException closed) {
      channels.remove(address);
    }
    return Optional.empty();
  }

  /**
   * Not a WebSocket, whose client cannot dial an address and check a certificate for another name.
   */
  private void connect(String address) {
    // A retired channel must not take its successor along.
    var entry = new AtomicReference<Optional<PeerChannel>>(Optional.empty());
    Runnable forget =
        () -> vertx.setTimer(RECONNECT_MILLIS, timer -> channels.remove(address, entry.get()));
    var timeout = Duration.ofMillis(timeoutMillis);
    var options =
        new RequestOptions()
            .setIdleTimeout(timeoutMillis)
            .putHeader(HttpHeaders.CONNECTION, HttpHeaders.UPGRADE)
            .putHeader(HttpHeaders.UPGRADE, ChannelMessages.PROTOCOL);
    Future.succeededFuture(address)
        .compose(to -> client.request(aimed(options, to, ChannelMessages.PATH)))
        // Vert.x would log the channel's end as an error of this request.
        .compose(request -> request.exceptionHandler(failure -> {}).connect())
        .compose(
            response -> {
              if (response.statusCode() == 101) {
                return Future.succeededFuture(response.netSocket());
              }
              response.request().connection().close();
              return Future.<NetSocket>failedFuture(new StatusException(response.statusCode()));
            })
        .onSuccess(
            socket -> {
              entry.set(
                  Optional.of(
                      new PeerChannel(
                          socket,
                          options.getHeaders().get(HttpHeaders.AUTHORIZATION),
                          context,
                          timeout,
                          forget)));
              channels.put(address, entry.get());
            })
        .onFailure(cause -> forget.run());
  }

  Future<Boolean> trust(PemTrustOptions authorities) {
    return client.updateSSLOptions(
        new HttpClientOptions().getSslOptions().setTrustOptions(authorities), true);
  }

  /** Posts to {@code host:port}, where an IPv6 host is in brackets. Ends within the timeout. */
  CompletableFuture<Identity> post(String address, String path, Buffer body) {
    return post(address, path, body, timeoutMillis, Messages::identity);
  }

  /** The same with another timeout and another kind of answer. */
  <T> CompletableFuture<T> post(
      String address, String path, Buffer body, long patienceMillis, Function<Buffer, T> parser) {
    var reply = new CompletableFuture<T>();
    try {
      context.runOnContext(
          unused ->
              send(address, path, body, patienceMillis, reply)
                  .map(parser)
                  .onSuccess(reply::complete)
                  .onFailure(reply::completeExceptionally));
    } catch (RejectedExecutionException closed) {
      reply.completeExceptionally(closed);
    }
    return reply;
  }

  private Future<Buffer> send(
      String address, String path, Buffer body, long patienceMillis, CompletableFuture<?> reply) {
    var options =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
    Future<HttpClientRequest> request =
        Future.succeededFuture(address).compose(to -> client.request(aimed(options, to, path)));
    long timer =
        vertx.setTimer(
            patienceMillis,
            id -> {
              reply.completeExceptionally(new TimeoutException());
              request.onSuccess(HttpClientRequest::reset);
            });
    return request
        .compose(opened -> opened.send(body))
        .compose(PeerClient::body)
        .onComplete(result -> vertx.cancelTimer(timer));
  }

  private RequestOptions aimed(RequestOptions options, String address, String path) {
    int colon = address.lastIndexOf(':');
    String host = address.substring(0, colon).replace("[", "").replace("]", "");
    int port = Integer.parseInt(address.substring(colon + 1));
    return options
        .setServer(SocketAddress.inetSocketAddress(port, host))
        .setHost(serverName != null ? serverName : host)
        .setPort(port)
        .setURI(path)
        .setConnectTimeout(timeoutMillis)
        .putHeader(HttpHeaders.HOST, address)
        .putHeader(HttpHeaders.AUTHORIZATION, tokens.header());
  }

  private static Future<Buffer> body(HttpClientResponse response) {
    return response.statusCode() == 200
        ? response.body()
        : Future.failedFuture(new StatusException(response.statusCode()));
  }

  @Override
  public void close() {
    channels.values().forEach(channel -> channel.ifPresent(PeerChannel::flush));
    vertx.close();
  }
}

package io.refcache.cluster.peers;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.net.HostAndPort;
import io.refcache.cluster.peers.Messages.Identity;
import io.refcache.settings.PeerSettings;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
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
import java.util.UUID;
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

  private static final String NO_ADDRESS =
      "it has no address, for cache-invalidations.service-names does not lead to it";
  private static final int CONNECTIONS_PER_PEER = 8;
  private static final int WAITING_PER_PEER = 2_000;
  private static final long RECONNECT_MILLIS = 1_000;

  /** A firewall may forget an idle channel without a word. */
  private static final int IDLE_SECONDS = 60;

  private static final int LONGEST_ANSWER = 1 << 20;

  private record Answer(Buffer body, @Nullable String tag) {}

  private record Peer(String address, UUID node) {}

  private final Vertx vertx;
  private final Context context;
  private final HttpClient client;

  /** A peer is here from an attempt to connect until the next may be made. */
  private final Map<Peer, Optional<PeerChannel>> channels = new ConcurrentHashMap<>();

  /**
   * By address. They save a round trip, and end before another process could be listening there.
   */
  private final Cache<String, String> challenges =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .expireAfterWrite(Duration.ofMillis(500))
          .maximumSize(1_000)
          .build();

  private final Tokens tokens;
  private final Proofs proofs;
  private final EarlierPeers earlier;
  private final long timeoutMillis;
  private final @Nullable String serverName;

  PeerClient(PeerSettings settings, Tokens tokens, EarlierPeers earlier, Duration timeout) {
    this.proofs = new Proofs(tokens);
    this.earlier = earlier;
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
   * just failed.
   */
  Optional<PeerChannel> channel(String address, UUID node) {
    var peer = new Peer(address, node);
    Optional<PeerChannel> known = channels.putIfAbsent(peer, Optional.empty());
    if (known != null) {
      // The peer will close a channel when its token is withdrawn, which would fail a hold.
      if (known.isEmpty() || known.get().wasOpenedWith(tokens.first())) {
        return known.filter(PeerChannel::isOpen);
      } else if (!channels.replace(peer, known, Optional.empty())) {
        return Optional.empty();
      }
      known.get().retire();
    }
    try {
      context.runOnContext(unused -> connect(peer));
    } catch (RejectedExecutionException closed) {
      channels.remove(peer);
    }
    return Optional.empty();
  }

  /**
   * Not a WebSocket, whose client cannot dial an address and check a certificate for another name.
   */
  private void connect(Peer peer) {
    // A retired channel must not take its successor along.
    var entry = new AtomicReference<Optional<PeerChannel>>(Optional.empty());
    Runnable forget =
        () -> vertx.setTimer(RECONNECT_MILLIS, timer -> channels.remove(peer, entry.get()));
    var timeout = Duration.ofMillis(timeoutMillis);
    var options =
        new RequestOptions()
            .setIdleTimeout(timeoutMillis)
            .putHeader(HttpHeaders.CONNECTION, HttpHeaders.UPGRADE)
            .putHeader(HttpHeaders.UPGRADE, ChannelMessages.PROTOCOL);
    authorize(
            peer.address(),
            Proofs.channelTo(peer.node()),
            Buffer.buffer(),
            deadlineIn(timeoutMillis))
        .compose(
            call ->
                client
                    .request(
                        aimed(
                            options.putHeader(HttpHeaders.AUTHORIZATION, call.authorization()),
                            peer.address(),
                            ChannelMessages.PATH))
                    // Vert.x would log the channel's end as an error of this request.
                    .compose(request -> request.exceptionHandler(failure -> {}).connect())
                    .map(response -> upgraded(response, call.session()))
                    .map(
                        socket ->
                            new PeerChannel(socket, call.session(), context, timeout, forget)))
        .onSuccess(
            channel -> {
              entry.set(Optional.of(channel));
              channels.put(peer, entry.get());
            })
        .onFailure(cause -> forget.run());
  }

  private static NetSocket upgraded(HttpClientResponse response, Proofs.Session session) {
    if (response.statusCode() == 101
        && session.acceptsAnswer(Buffer.buffer(), response.getHeader(Proofs.ANSWER))) {
      return response.netSocket();
    }
    response.request().connection().close();
    throw new StatusException(response.statusCode());
  }

  /** A node of 0.2.0 has no challenges, and is called only where its row says that it is. */
  boolean mayBeEarlier(Throwable failure) {
    return failure instanceof StatusException refusal && refusal.status == 404 && earlier.exist();
  }

  Future<Boolean> trust(PemTrustOptions authorities) {
    return client.updateSSLOptions(
        new HttpClientOptions().getSslOptions().setTrustOptions(authorities), true);
  }

  /** Posts to {@code host:port}, where an IPv6 host is in brackets. Ends within the timeout. */
  CompletableFuture<Identity> post(@Nullable String address, String path, Buffer body) {
    return post(address, path, body, timeoutMillis, Messages::identity);
  }

  /** The same with another timeout and another kind of answer. */
  <T> CompletableFuture<T> post(
      @Nullable String address,
      String path,
      Buffer body,
      long limitMillis,
      Function<Buffer, T> parser) {
    if (address == null) {
      return CompletableFuture.failedFuture(new IllegalStateException(NO_ADDRESS));
    }
    var reply = new CompletableFuture<T>();
    try {
      context.runOnContext(
          unused ->
              call(address, path, body, deadlineIn(limitMillis))
                  .map(parser)
                  .onComplete(reply::complete, reply::completeExceptionally));
    } catch (RejectedExecutionException closed) {
      reply.completeExceptionally(closed);
    }
    return reply;
  }

  private Future<Buffer> call(String address, String path, Buffer body, long deadline) {
    return authorize(address, path, body, deadline)
        .compose(
            call ->
                send(address, path, call.authorization(), body, deadline)
                    .map(
                        answer -> {
                          checkState(
                              call.session().acceptsAnswer(answer.body(), answer.tag()),
                              "what answers there does not prove the token, so it is no peer");
                          return answer.body();
                        }))
        .onFailure(cause -> challenges.invalidate(address));
  }

  private Future<Proofs.Call> authorize(
      String address, String subject, Buffer body, long deadline) {
    if (earlier.oneLivesAt(address)) {
      String token = tokens.first();
      return Future.succeededFuture(
          new Proofs.Call(new Proofs.Session(token, Seal.none()), Tokens.bearer(token)));
    }
    String recent = challenges.getIfPresent(address);
    Future<String> challenge =
        recent != null
            ? Future.succeededFuture(recent)
            : send(address, Messages.CHALLENGE, null, Buffer.buffer(), deadline)
                .map(
                    answer -> {
                      String text = answer.body().toString();
                      checkState(
                          Proofs.CHALLENGE.matcher(text).matches(),
                          "what answers there is no node");
                      challenges.put(address, text);
                      return text;
                    });
    return challenge.map(text -> proofs.prove(text, subject, body));
  }

  private Future<Answer> send(
      String address, String path, @Nullable String authorization, Buffer body, long deadline) {
    var options =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
    if (authorization != null) {
      options.putHeader(HttpHeaders.AUTHORIZATION, authorization);
    }
    Future<HttpClientRequest> request =
        Future.succeededFuture(address).compose(to -> client.request(aimed(options, to, path)));
    Promise<Answer> answer = Promise.promise();
    long timer =
        vertx.setTimer(
            Math.max(1, NANOSECONDS.toMillis(deadline - System.nanoTime())),
            id -> {
              answer.tryFail(new TimeoutException());
              request.onSuccess(HttpClientRequest::reset);
            });
    request
        .compose(opened -> opened.send(body))
        .onSuccess(response -> read(response, answer))
        .onFailure(answer::tryFail);
    return answer.future().onComplete(result -> vertx.cancelTimer(timer));
  }

  private static long deadlineIn(long millis) {
    return System.nanoTime() + MILLISECONDS.toNanos(millis);
  }

  private RequestOptions aimed(RequestOptions options, String address, String path) {
    var target = HostAndPort.fromString(address);
    return options
        .setServer(SocketAddress.inetSocketAddress(target.getPort(), target.getHost()))
        .setHost(requireNonNullElse(serverName, target.getHost()))
        .setPort(target.getPort())
        .setURI(path)
        .setConnectTimeout(timeoutMillis)
        .putHeader(HttpHeaders.HOST, address);
  }

  /** Whoever has the address now chooses how much it sends. */
  private static void read(HttpClientResponse response, Promise<Answer> answer) {
    Buffer body = Buffer.buffer();
    response
        .exceptionHandler(answer::tryFail)
        .handler(
            chunk -> {
              if (body.length() + chunk.length() <= LONGEST_ANSWER) {
                body.appendBuffer(chunk);
              } else if (answer.tryFail("its answer is too long")) {
                response.request().reset();
              }
            })
        .endHandler(
            end -> {
              if (response.statusCode() == 200) {
                answer.tryComplete(new Answer(body, response.getHeader(Proofs.ANSWER)));
              } else {
                answer.tryFail(new StatusException(response.statusCode()));
              }
            });
  }

  @Override
  public void close() {
    channels.values().forEach(channel -> channel.ifPresent(PeerChannel::flush));
    vertx.close();
  }
}

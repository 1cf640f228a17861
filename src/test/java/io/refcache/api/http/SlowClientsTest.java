package io.refcache.api.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.api.access.Caller;
import io.refcache.model.Hash;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Clients that stop reading or leave, on real sockets with small buffers. */
@Timeout(30)
class SlowClientsTest {
  private static final Vertx VERTX = Vertx.vertx();
  private static final int MEBIBYTE = 1 << 20;
  private static final Duration LONG = Duration.ofMinutes(1);

  private final Lane lane = new Lane("reads", 1, 10, 0);
  private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
  private final List<Socket> clients = new ArrayList<>();
  private HttpServer server;

  @AfterEach
  void close() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
    lane.close();
  }

  @AfterAll
  static void stop() {
    VERTX.close();
  }

  @Test
  void largeAnswersAreRefusedWhileOthersFillTheirMemory() throws IOException {
    serve(new SendLimits(LONG, 2 * MEBIBYTE), exchange -> exchange.sendNow(largeAnswer()));
    assertThat(List.of(status(), status(), status())).containsExactly(200, 200, 429);

    clients.get(0).close();

    await().until(() -> status() == 200);
  }

  @Test
  void anAnswerThatClientsShareCountsOnce() throws IOException {
    Answer shared = largeAnswer();
    serve(new SendLimits(LONG, 2 * MEBIBYTE), exchange -> exchange.sendNow(shared));

    assertThat(List.of(status(), status(), status(), status())).containsOnly(200);
  }

  @Test
  void aClientThatTakesNothingIsCutOff() throws IOException {
    var limits = new SendLimits(Duration.ofMillis(200), 1);
    serve(limits, exchange -> exchange.sendNow(largeAnswer()));
    assertThat(status()).isEqualTo(200);

    await().until(() -> !limits.isFull());

    await().until(() -> exchanges.get(0).request().response().closed());
    assertThat(clients.get(0).getInputStream().readAllBytes().length).isLessThan(MEBIBYTE);
  }

  @Test
  void streamsAreLimitedFollowTheirClientAndEndWhenItLeaves() throws IOException {
    var streams = new Streams(lane, 1);
    var pieces = new AtomicInteger();
    Chunks endless =
        out -> {
          pieces.incrementAndGet();
          out.write(new byte[Chunks.PIECE_BYTES]);
          return true;
        };
    serve(
        new SendLimits(LONG, MEBIBYTE),
        exchange ->
            lane.submit(
                exchange, () -> streams.send(exchange, null, new byte[0], endless, () -> {})));
    assertThat(status()).isEqualTo(200);
    clients.get(0).getInputStream().skipNBytes(4L * Chunks.PIECE_BYTES);

    assertThat(status()).isEqualTo(429);
    assertThat(pieces.get()).isLessThan(10);

    clients.get(0).close();
    await().until(() -> status() == 200);
  }

  @Test
  void aQueuedReadIsSkippedOnceItsClientHasLeft() throws IOException {
    var busy = new CompletableFuture<Void>();
    var runs = new AtomicInteger();
    lane.trySubmit(busy::join);
    serve(
        new SendLimits(LONG, MEBIBYTE),
        exchange ->
            lane.submitWhileWanted(
                exchange, () -> exchange.send(Answer.of(runs.incrementAndGet()))));
    Socket leaving = request();
    await().until(() -> exchanges.size() == 1);
    leaving.close();
    await().until(() -> exchanges.get(0).request().response().closed());

    busy.complete(null);

    assertThat(status()).isEqualTo(200);
    assertThat(runs).hasValue(1);
  }

  @Test
  void aPieceOfAListingEndsAfterItsShareOfBytes() throws IOException {
    List<String> items = Collections.nCopies(20, "x".repeat(Chunks.PIECE_BYTES / 2));
    var listing = new JsonListing<>("items", items.iterator(), item -> item);
    var body = new ByteArrayOutputStream();

    for (boolean more = true; more; ) {
      int before = body.size();
      more = listing.writeNext(body);
      assertThat(body.size() - before).isLessThan(2 * Chunks.PIECE_BYTES);
    }

    assertThat(body.toByteArray()).isEqualTo(Json.write(Map.of("items", items)));
  }

  private static Answer largeAnswer() {
    return new Answer(200, new byte[MEBIBYTE], Hash.EMPTY, List.of());
  }

  private void serve(SendLimits limits, Consumer<Exchange> handler) {
    var counts = new RequestCounts(new SimpleMeterRegistry(), "test");
    server =
        VERTX
            .createHttpServer(new HttpServerOptions().setSendBufferSize(4096))
            .requestHandler(
                request -> {
                  var exchange = new Exchange(request, counts, Caller.ANYONE, limits);
                  handler.accept(exchange);
                  exchanges.add(exchange);
                })
            .listen(0, InetAddress.getLoopbackAddress().getHostAddress())
            .toCompletionStage()
            .toCompletableFuture()
            .join();
  }

  private Socket request() throws IOException {
    var client = new Socket();
    clients.add(client);
    client.setReceiveBufferSize(4096);
    client.setSoTimeout(10_000);
    client.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.actualPort()));
    client.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII));
    return client;
  }

  /** Sends a request from a new client, which reads no further than the status. */
  private int status() throws IOException {
    byte[] start = request().getInputStream().readNBytes("HTTP/1.1 200".length());
    return Integer.parseInt(new String(start, US_ASCII).substring("HTTP/1.1 ".length()));
  }
}

package io.refcache.api.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.access.Caller;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.JsonListing;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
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
@Timeout(120)
class SlowClientsTest {
  private static final Vertx VERTX = Vertx.vertx();
  private static final int MEBIBYTE = 1 << 20;
  private static final Duration LONG = Duration.ofMinutes(1);

  private final WorkerPool lane = new WorkerPool("reads", 1, 10);
  private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
  private final List<Socket> clients = new ArrayList<>();
  private HttpServer server;
  private MemoryBudget budget;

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
    serve(LONG, 3 * MEBIBYTE, exchange -> exchange.send(largeAnswer()));
    assertThat(List.of(status(), status(), status())).containsExactly(200, 200, 429);

    clients.get(0).close();

    await().until(() -> status() == 200);
  }

  @Test
  void anAnswerThatClientsShareCountsOnce() throws IOException {
    Answer shared = largeAnswer();
    serve(LONG, 3 * MEBIBYTE, exchange -> exchange.send(shared));

    assertThat(List.of(status(), status(), status(), status())).containsOnly(200);
  }

  @Test
  void aClientThatTakesNothingIsCutOff() throws IOException {

    serve(Duration.ofMillis(200), 3 * MEBIBYTE, exchange -> exchange.send(largeAnswer()));
    assertThat(status()).isEqualTo(200);

    await().until(() -> budget.used() == 0);

    await().until(() -> exchanges.get(0).request().response().closed());
    assertThat(clients.get(0).getInputStream().readAllBytes().length).isLessThan(MEBIBYTE);
  }

  @Test
  void streamsAreLimitedFollowTheirClientAndEndWhenItLeaves() throws IOException {

    var pieces = new AtomicInteger();
    BodyWriter endless =
        out -> {
          pieces.incrementAndGet();
          out.write(new byte[BodyWriter.PIECE_BYTES]);
          return true;
        };
    serve(
        LONG,
        MEBIBYTE,
        exchange ->
            lane.submit(
                exchange,
                () ->
                    new StreamedResponse(
                            exchange, lane, new ChargedBuffer(exchange.memory()), endless, () -> {})
                        .send(null)));
    assertThat(status()).isEqualTo(200);
    clients.get(0).getInputStream().skipNBytes(4L * BodyWriter.PIECE_BYTES);

    assertThat(status()).isEqualTo(429);
    assertThat(pieces.get()).isLessThan(10);

    clients.get(0).close();
    await().until(() -> status() == 200);
  }

  @Test
  void aQueuedReadIsSkippedOnceItsClientHasLeft() throws IOException {
    var busy = new CompletableFuture<Void>();
    var runs = new AtomicInteger();
    lane.submit(busy::join, () -> {});
    serve(
        LONG,
        MEBIBYTE,
        exchange ->
            lane.submit(
                exchange,
                () -> exchange.send(Answer.of(NessieJson.write(runs.incrementAndGet())))));
    Socket leaving = request();
    await().until(() -> exchanges.size() == 1);
    leaving.close();
    await().until(() -> exchanges.get(0).request().response().closed());

    busy.complete(null);

    assertThat(status()).isEqualTo(200);
    assertThat(runs).hasValue(1);
  }

  @Test
  void workStopsOnceItsClientHasLeft() throws IOException {
    var stopped = new CompletableFuture<Void>();
    var began = new CompletableFuture<Void>();
    serve(
        LONG,
        MEBIBYTE,
        exchange ->
            lane.submit(
                exchange,
                () -> {
                  began.complete(null);
                  try {
                    while (true) {
                      MemoryAccount.current().requireWanted();
                    }
                  } finally {
                    stopped.complete(null);
                  }
                }));
    Socket leaving = request();
    began.join();

    leaving.close();

    stopped.join();
    await().until(() -> budget.used() == 0);
  }

  @Test
  void aRequestIsRefusedAtItsDeadlineThoughNoThreadComesFree() throws IOException {
    var busy = new CompletableFuture<Void>();
    try (var impatient = new WorkerPool("writes", 1, 10, Duration.ofMillis(10))) {
      impatient.submit(busy::join, () -> {});
      serve(
          LONG,
          MEBIBYTE,
          exchange ->
              impatient.submit(exchange, () -> exchange.send(Answer.of(NessieJson.write(1)))));

      assertThat(status()).isEqualTo(429);
      busy.complete(null);
    }
  }

  @Test
  void severalStalledGroupsLeaveAThreadToAnother() throws IOException {
    var stall = new CompletableFuture<Void>();
    try (var writes = new WorkerPool("writes", 16, 100)) {
      serve(
          LONG,
          MEBIBYTE,
          exchange -> {
            int number = exchanges.size();
            writes.submitInGroup(
                number < 64 ? "stalled" + number / 16 : "healthy",
                exchange,
                () -> {
                  if (number < 64) {
                    stall.join();
                  }
                  exchange.send(Answer.of(NessieJson.write(1)));
                });
          });
      for (int i = 0; i < 64; i++) {
        request();
      }
      await().until(() -> exchanges.size() == 64);

      assertThat(status()).isEqualTo(200);
      stall.complete(null);
    }
  }

  @Test
  void aPieceOfAListingEndsAfterItsShareOfBytes() throws IOException {
    List<String> items = Collections.nCopies(20, "x".repeat(BodyWriter.PIECE_BYTES / 2));
    var listing = new JsonListing<>(ApiVersion.V2, "items", items.iterator(), item -> item);
    var body = new ChargedBuffer(MemoryAccount.current());

    for (boolean more = true; more; ) {
      long before = body.size();
      more = listing.writeNext(body);
      assertThat(body.size() - before).isLessThan(2 * BodyWriter.PIECE_BYTES);
    }

    assertThat(body.drain()).isEqualTo(NessieJson.write(Map.of("items", items)));
  }

  private static Answer largeAnswer() {
    return Answer.ofRead(new byte[MEBIBYTE], List.of());
  }

  private void serve(Duration maxWait, long memory, Consumer<Exchange> handler) {
    budget = new MemoryBudget(memory);
    var counts = new RequestCounts(new SimpleMeterRegistry(), "test");
    server =
        VERTX
            .createHttpServer(new HttpServerOptions().setSendBufferSize(4096))
            .requestHandler(
                request -> {
                  var exchange =
                      new Endpoint(new NessieProtocol(), counts, budget, maxWait)
                          .begin(request, Caller.ANYONE);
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
    client.setSoTimeout(30_000);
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

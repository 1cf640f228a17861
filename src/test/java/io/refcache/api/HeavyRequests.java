package io.refcache.api;

import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The requests that take the most memory, each within the limits, and the repository that they
 * need.
 */
final class HeavyRequests {
  private static final int LARGE_CONTENTS = 8;

  private final NodeProcess node;
  private final TestClient api;
  private final int keys;
  private final String tip;
  private final AtomicInteger names = new AtomicInteger();

  /** Fills the repository through {@code large}, a node with more memory. */
  HeavyRequests(TestClient large, NodeProcess node, int keys) {
    this.node = node;
    this.api = node.api().withTimeout(Duration.ofMinutes(3));
    this.keys = keys;
    String head = EMPTY;
    large.createBranch("tables", EMPTY).ok();
    for (int from = 0; from < keys; from += 50_000) {
      head = large.commit("tables", head, "m", tables(from, Math.min(keys, from + 50_000))).hash();
    }
    this.tip = head;
    large.createBranch("large", EMPTY).ok();
    for (int i = 0; i < LARGE_CONTENTS; i++) {
      large
          .commit(
              "large",
              EMPTY,
              "m",
              List.of(namespace("n" + i, Map.of("text", (i + "x").repeat(2_500_000)))))
          .ok();
    }
  }

  /** Each gives a status, or 0 if it does not wait for one. */
  Map<String, ToIntFunction<Random>> byName() {
    Map<String, ToIntFunction<Random>> all = new TreeMap<>();
    all.put(
        "large content",
        random -> api.content("large", "n" + random.nextInt(LARGE_CONTENTS) + unique()).status());
    all.put(
        "all large contents",
        random -> api.get("/trees/large/entries" + unique() + "&content=true").status());
    all.put(
        "history",
        random ->
            api.get("/trees/tables/history" + unique() + "&fetch=ALL&max-records=1").status());
    all.put(
        "filtered history",
        random ->
            api.get("/trees/tables/history" + unique() + "&fetch=ALL&filter=size(operations)==0")
                .status());
    all.put(
        "filter that builds long texts",
        random ->
            api.get(
                    "/trees/tables/entries"
                        + unique()
                        + "&filter="
                        + URLEncoder.encode(
                            "['"
                                + "x".repeat(4000)
                                + "']"
                                + ".map(a, a + a)".repeat(7)
                                + "[0] == entry.name",
                            US_ASCII))
                .status());
    all.put(
        "entries",
        random -> api.get("/trees/tables/entries" + unique() + "&content=true").status());
    all.put(
        "many keys",
        random ->
            api.post(
                    "/trees/tables/contents",
                    Map.of(
                        "requestedKeys",
                        spread(Math.max(1, keys / 50_000)).map(HeavyRequests::key).toList()))
                .status());
    all.put(
        "scattered deletes",
        random ->
            onBranch(
                tip,
                name ->
                    api.commit(
                        name,
                        tip,
                        "m",
                        spread(30)
                            .map(table -> Map.of("type", "DELETE", "key", key(table)))
                            .toList())));
    all.put(
        "large commit",
        random ->
            onBranch(
                EMPTY,
                name -> api.commit(name, EMPTY, "m", tables(0, 1000 + random.nextInt(49_000)))));
    all.put(
        "many properties",
        random ->
            onBranch(
                EMPTY,
                name ->
                    api.commit(
                        name,
                        EMPTY,
                        "m",
                        List.of(
                            namespace(
                                "n",
                                IntStream.range(0, 1000 + random.nextInt(300_000))
                                    .boxed()
                                    .collect(Collectors.toMap(i -> "p" + i, i -> "")))))));
    all.put(
        "long message",
        random ->
            onBranch(
                EMPTY,
                name ->
                    api.commit(name, EMPTY, "é".repeat(random.nextInt(8_000_000)), tables(0, 1))));
    all.put(
        "merge",
        random ->
            onBranch(
                EMPTY,
                name ->
                    api.post(
                        "/trees/" + name + "@" + EMPTY + "/history/merge",
                        Map.of(
                            "fromRefName",
                            "tables",
                            "fromHash",
                            tip + (keys > 50_000 ? "~" + (keys - 1) / 50_000 : "")))));
    all.put(
        "one-byte chunks",
        random -> send(1, post("Transfer-Encoding: chunked") + "1\r\n \r\n".repeat(500_000)));
    all.put(
        "stalled uploads", random -> send(300, post("Content-Length: 16384") + " ".repeat(16_000)));
    all.put(
        "stalled heads",
        random ->
            send(
                200,
                "GET /api/v2/trees?x="
                    + "x".repeat(60_000)
                    + " HTTP/1.1\r\n"
                    + "a:b\r\n".repeat(3000)));
    all.put(
        "unread answers",
        random ->
            send(
                20,
                "GET /api/v2/trees/tables/entries?max-records=500 HTTP/1.1\r\nHost: h\r\n\r\n"
                    .repeat(300)));
    return all;
  }

  static List<Map<String, Object>> tables(int from, int until) {
    return IntStream.range(from, until).mapToObj(i -> putTable(table(i), null, i)).toList();
  }

  private int onBranch(String start, Function<String, Reply> write) {
    String name = "b" + names.incrementAndGet();
    Reply created = api.createBranch(name, start);
    return created.status() == 200 ? write.apply(name).status() : created.status();
  }

  /** Sends the text on each of some connections, reads nothing, and leaves a moment later. */
  private int send(int connections, String text) {
    List<SocketChannel> clients = new ArrayList<>();
    byte[] bytes = text.getBytes(US_ASCII);
    try {
      for (int i = 0; i < connections; i++) {
        var client =
            SocketChannel.open(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), node.port()));
        clients.add(client);
        client.write(ByteBuffer.wrap(bytes));
      }
    } catch (IOException refused) {
      // A node may close a connection for which it has no memory.
    }
    LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
    for (SocketChannel client : clients) {
      try {
        client.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return 0;
  }

  private static String post(String header) {
    return "POST /api/v2/trees/tables/contents HTTP/1.1\r\nHost: h\r\n" + header + "\r\n\r\n";
  }

  /** Keeps requests from sharing an answer. */
  private String unique() {
    return "?n=" + names.incrementAndGet();
  }

  private Stream<String> spread(int step) {
    return IntStream.range(0, keys / step).mapToObj(i -> table(i * step));
  }

  private static String table(int number) {
    return "table" + (1_000_000 + number);
  }

  private static Map<String, Object> key(String name) {
    return Map.of("elements", List.of(name));
  }

  private static Map<String, Object> namespace(String name, Map<String, String> properties) {
    return Map.of(
        "type",
        "PUT",
        "key",
        key(name),
        "content",
        Map.of("type", "NAMESPACE", "elements", List.of(name), "properties", properties));
  }
}

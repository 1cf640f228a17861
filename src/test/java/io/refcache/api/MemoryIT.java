package io.refcache.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * A seeded mix of the heaviest requests on a small heap. The properties {@code memory.heap}, {@code
 * memory.keys}, {@code memory.requests}, {@code memory.seed} and {@code memory.only} change it.
 */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class MemoryIT {
  private static final int CLIENTS = 24;
  private static final String HEAP = System.getProperty("memory.heap", "128m");

  @Test
  void noMixOfRequestsExhaustsTheHeap() throws Exception {
    var database = TestDatabase.create();
    try (var large = new NodeProcess(database).jvmOptions("-Xmx1g");
        var node =
            new NodeProcess(database)
                .jvmOptions("-Xmx" + HEAP, "-XX:+ExitOnOutOfMemoryError")
                // Long enough that a busy machine does not end it.
                .set("refcache.lease.term", "PT8S")) {
      NodeProcess.startAll(large, node);
      var heavy =
          new HeavyRequests(
              large.api().withTimeout(Duration.ofMinutes(3)),
              node,
              Integer.getInteger("memory.keys", 30_000));
      large.stop();
      node.awaitCaching().api().content("tables", "table1000000").ok();

      Map<String, Map<Integer, Integer>> statuses = run(heavy, node);

      System.out.println(statuses);
      System.out.println(
          "Budget in MiB: " + node.metric("refcache_memory_budget_bytes") / (1 << 20));
      assertThat(node.log()).doesNotContain("OutOfMemory", "A request failed");
      // 1 stands for a response that was cut off when its next piece found no memory.
      assertThat(statuses.values().stream().flatMap(counts -> counts.keySet().stream()))
          .isSubsetOf(0, 1, 200, 400, 413, 429)
          .contains(200);
      assertThat(node.metric("refcache_memory_refusals_total")).isPositive();
      assertThat(node.metric("refcache_lease_renewals_total", "outcome=lost")).isZero();
      if (HEAP.equals("128m")) {
        // A message that this node could write, but never load again. A larger heap has room for
        // it.
        String message = "\u0001".repeat(900_000);
        var tables = HeavyRequests.tables(0, 1);
        assertThat(node.api().commit("main", TestClient.EMPTY, message, tables).status())
            .isEqualTo(413);
      }
      // All that is left is the connections that the clients keep open.
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> node.metric("refcache_memory_used_bytes") < 3 * CLIENTS * 10 * 1024);
      node.api()
          .commit("main", TestClient.EMPTY, "afterwards", HeavyRequests.tables(0, 10_000))
          .ok();
    }
  }

  /**
   * Meanwhile one client, on a connection of its own, reads a cached table and must get every
   * answer.
   */
  private static Map<String, Map<Integer, Integer>> run(HeavyRequests heavy, NodeProcess node)
      throws Exception {
    var kinds = new ArrayList<>(heavy.byName().entrySet());
    kinds.removeIf(kind -> !kind.getKey().matches(System.getProperty("memory.only", ".*")));
    var random = new Random(Long.getLong("memory.seed", 1));
    Map<String, Map<Integer, Integer>> statuses = new ConcurrentSkipListMap<>();
    var reader = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    var hit =
        HttpRequest.newBuilder(URI.create(node.apiUrl() + "/trees/tables"))
            .timeout(Duration.ofMinutes(1))
            .build();
    reader.send(hit, BodyHandlers.discarding());
    ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
    try {
      List<Future<?>> requests = new ArrayList<>();
      for (int i = 0; i < Integer.getInteger("memory.requests", 90); i++) {
        var kind = kinds.get(i < kinds.size() ? i : random.nextInt(kinds.size()));
        var own = new Random(random.nextLong());
        requests.add(
            clients.submit(
                () ->
                    statuses
                        .computeIfAbsent(kind.getKey(), name -> new ConcurrentSkipListMap<>())
                        .merge(status(kind.getValue(), own), 1, Integer::sum)));
      }
      for (Future<?> request : requests) {
        do {
          assertThat(node.isAlive()).as(() -> node.log()).isTrue();
          assertThat(reader.send(hit, BodyHandlers.discarding()).statusCode()).isEqualTo(200);
          Thread.sleep(20);
        } while (!request.isDone());
        request.get();
      }
    } finally {
      Files.writeString(Path.of("target", "memory-node.log"), node.log());
      clients.shutdownNow();
    }
    return statuses;
  }

  private static int status(ToIntFunction<Random> request, Random random) {
    try {
      return request.applyAsInt(random);
    } catch (UncheckedIOException cutOff) {
      return 1;
    }
  }
}

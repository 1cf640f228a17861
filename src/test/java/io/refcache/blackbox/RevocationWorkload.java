package io.refcache.blackbox;

import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestKeys;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Keeps making a key with a grant, and revoking one of the two. Each node is asked with the last
 * key that it let in until it refuses that, so that whatever it has cached meets the revocation.
 */
final class RevocationWorkload implements AutoCloseable {
  private final RefcacheCluster cluster;
  private final Set<String> revoked = ConcurrentHashMap.newKeySet();
  private final Queue<String> violations = new ConcurrentLinkedQueue<>();
  private final AtomicLong checks = new AtomicLong();
  private final List<CompletableFuture<Void>> threads = new ArrayList<>();
  private final Random random;
  private volatile String newest = "";
  private volatile boolean running = true;

  RevocationWorkload(RefcacheCluster cluster, long seed) {
    this.cluster = cluster;
    this.random = new Random(seed);
    start(this::grantAndRevoke);
    IntStream.range(0, Cluster.SIZE).forEach(node -> start(() -> watch(node)));
  }

  /** Call after {@link #close}. Prints what it found. */
  List<String> violations() {
    System.out.printf(
        "%nRevocations: %,d; requests that followed one on a node that had let its key in: %,d; let in: %d%n",
        revoked.size(), checks.get(), violations.size());
    violations.stream().limit(20).forEach(System.out::println);
    return checks.get() == 0 ? List.of("No revocation was checked") : List.copyOf(violations);
  }

  @Override
  public void close() {
    running = false;
    threads.forEach(CompletableFuture::join);
  }

  /**
   * No name comes twice, so a request with an unknown outcome cannot bring back what was revoked.
   */
  private void grantAndRevoke() {
    for (int round = 0; running; round++) {
      String name = "key-" + round;
      var grant = TestKeys.grants("read", "*", name, "*");
      Optional<Reply> key =
          asAdmin(
                  admin ->
                      admin.post("/api/access/keys", Map.of("name", name, "roles", List.of(name))))
              .filter(reply -> reply.status() == 200);
      if (key.isPresent()
          && asAdmin(admin -> admin.post("/api/access/grants", grant))
              .filter(reply -> reply.status() == 200)
              .isPresent()) {
        String secret = key.get().text("/key");
        newest = secret;
        Waiting.pause(Duration.ofMillis(100));
        List<Function<TestClient, Reply>> endings =
            List.of(
                admin -> admin.post("/api/access/grants/revoke", grant),
                admin -> admin.send("DELETE", "/api/access/keys/" + name, null));
        if (insist(endings.get(round % 2))) {
          revoked.add(secret);
        }
        Waiting.pause(Duration.ofMillis(50));
        insist(endings.get(1 - round % 2));
      }
      Waiting.pause(Duration.ofMillis(20));
    }
  }

  /** A 404 says that an earlier attempt has landed, which must hold on all nodes too. */
  private boolean insist(Function<TestClient, Reply> revocation) {
    while (running) {
      if (asAdmin(revocation)
          .filter(reply -> reply.status() == 200 || reply.status() == 404)
          .isPresent()) {
        return true;
      }
      Waiting.pause(Duration.ofMillis(50));
    }
    return false;
  }

  private void watch(int node) {
    String held = "";
    while (running) {
      String key = held.isEmpty() ? newest : held;
      boolean wasRevoked = revoked.contains(key);
      int status =
          key.isEmpty()
              ? 0
              : call(node, key, client -> client.get("/api/v2/trees/main"))
                  .map(Reply::status)
                  .orElse(0);
      if (status == 200 && wasRevoked) {
        violations.add("Node " + node + " let in a caller after their revocation had returned");
      }
      if (status == 200) {
        held = key;
      } else if (status == 401 || status == 403) {
        if (!held.isEmpty() && wasRevoked) {
          checks.incrementAndGet();
        }
        held = wasRevoked ? "" : held;
      }
      Waiting.pause(Duration.ofMillis(status == 0 ? 100 : 10));
    }
  }

  private Optional<Reply> asAdmin(Function<TestClient, Reply> request) {
    return call(random.nextInt(Cluster.SIZE), TestKeys.ADMIN, request);
  }

  private Optional<Reply> call(int node, String key, Function<TestClient, Reply> request) {
    try {
      return Optional.of(
          request.apply(
              TestKeys.as(cluster.process(node), key)
                  .forLoad()
                  .withTimeout(Duration.ofSeconds(5))));
    } catch (UncheckedIOException nodeIsAway) {
      return Optional.empty();
    }
  }

  private void start(Runnable work) {
    threads.add(CompletableFuture.runAsync(work, task -> new Thread(task, "revocations").start()));
  }
}

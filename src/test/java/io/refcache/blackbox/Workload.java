package io.refcache.blackbox;

import io.refcache.blackbox.Client.Manner;
import io.refcache.blackbox.Client.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;

/**
 * The clients of a run. Each node is home to two writers and a reader, which move on while it is
 * not ready, and to a reader that keeps asking it whatever its state. They have the habits that
 * {@link History} asks for.
 */
final class Workload implements AutoCloseable {
  private static final Duration READ_PAUSE = Duration.ofMillis(2);
  private static final Duration WRITE_PAUSE = Duration.ofMillis(80);

  private static final int GENTLE_FACTOR = 16;

  /** Plain ref reads are mostly hits, which cost little and are what could be stale. */
  private static final int REF_READS_PER_PROBE = 40;

  private final Cluster cluster;
  private final Random seeds;
  private final Balancer balancer = new Balancer();
  private final Recorder recorder = new Recorder();
  private final Ancestry ancestry = new Ancestry();
  private final Set<String> usedTargets = ConcurrentHashMap.newKeySet();
  private final List<CompletableFuture<Void>> threads = new ArrayList<>();
  private volatile String lastingCommit = Ancestry.NO_ANCESTOR;
  private volatile boolean gentle;
  private volatile boolean running = true;

  /** Starts the clients. */
  Workload(Cluster cluster, long seed) {
    this.cluster = cluster;
    this.seeds = new Random(seed);
    for (int i = 0; i < Cluster.SIZE; i++) {
      int home = i;
      spawn(() -> followReadiness(home));
      repeat(WRITE_PAUSE, (client, random) -> write(client, home, random));
      repeat(WRITE_PAUSE, (client, random) -> write(client, home, random));
      repeat(
          READ_PAUSE,
          (client, random) -> via(home, node -> read(client, node, random, Manner.PATIENT)));
      repeat(READ_PAUSE, (client, random) -> probe(client, home, random));
    }
  }

  Balancer balancer() {
    return balancer;
  }

  Recorder recorder() {
    return recorder;
  }

  /** Slows the clients meanwhile: on two cores, their full load doubles a JVM's start. */
  void gentlyDuring(Runnable nodeStart) {
    gentle = true;
    nodeStart.run();
    gentle = false;
  }

  /** Stops the clients, then reads the final tips and all their commits through a cold node. */
  History finish() {
    close();
    cluster.restartCold();
    var finalTips = new HashMap<String, String>();
    var stored = new Ancestry();
    try (var client = new Client(cluster, balancer, recorder)) {
      for (Branch branch : Branch.ALL) {
        String tip = client.read(0, branch, Route.REF, Manner.PATIENT).orElseThrow();
        finalTips.put(branch.ref, tip);
        if (!tip.equals(Read.ABSENT)
            && !stored.learn(tip, (hash, length) -> client.log(0, hash, length))) {
          throw new AssertionError("The log of " + branch.ref + "@" + tip + " cannot be read");
        }
      }
    }
    Map<String, History.Commit> commits = new HashMap<>(ancestry.commits());
    commits.putAll(stored.commits());
    return recorder.history(commits, finalTips);
  }

  /** Stops the clients, and throws what any of them threw. */
  @Override
  public void close() {
    running = false;
    CompletableFuture.allOf(threads.toArray(CompletableFuture<?>[]::new)).join();
  }

  private void probe(Client client, int home, Random random) {
    read(client, home, random, Manner.PROBING);
    for (int i = 0; i < REF_READS_PER_PROBE && !gentle; i++) {
      if (client.read(home, Branch.toRead(random), Route.REF, Manner.PROBING).isEmpty()) {
        Waiting.pause(Duration.ofMillis(20));
        return;
      }
    }
  }

  private static void read(Client client, int node, Random random, Manner manner) {
    int roll = random.nextInt(100);
    if (roll < 6) {
      client.list(node, manner);
    } else {
      Route route = roll < 10 ? Route.ENTRIES : roll < 20 ? Route.TABLE : Route.REF;
      client.read(node, Branch.toRead(random), route, manner);
    }
  }

  private void write(Client client, int home, Random random) {
    Branch branch = Branch.toWrite(random);
    balancer.choose(home).stream()
        .mapToObj(node -> client.read(node, branch, Route.REF, Manner.PATIENT))
        .flatMap(Optional::stream)
        .forEach(tip -> change(client, home, branch, tip, random));
    // Straight after a write is when another node is likeliest to be stale.
    via(
        home + 1 + random.nextInt(Cluster.SIZE - 1),
        node -> client.read(node, branch, Route.REF, Manner.PROBING));
  }

  private void change(Client client, int home, Branch branch, String tip, Random random) {
    Write.Kind kind = tip.equals(Read.ABSENT) ? Write.Kind.CREATE : branch.nextChange(random);
    switch (kind) {
      case CREATE ->
          newTarget(branch).ifPresent(to -> via(home, node -> client.create(node, branch, to)));
      case COMMIT -> via(home, node -> commit(client, node, branch, tip, random));
      case ASSIGN -> {
        if (learnAncestry(client, home, tip)) {
          newTarget(branch)
              .ifPresent(to -> via(home, node -> client.assign(node, branch, tip, to)));
        }
      }
      case DELETE -> {
        if (learnAncestry(client, home, tip)) {
          via(home, node -> client.delete(node, branch, tip));
        }
      }
    }
  }

  private void commit(Client client, int node, Branch branch, String tip, Random random) {
    // Writers who start from one tip and name the key after it are in true conflict.
    Write write = client.commit(node, branch, tip, random.nextBoolean() ? "after-" + tip : null);
    if (branch.onlyGrows() && write.result() != null) {
      lastingCommit = write.result();
    }
  }

  /** Done before a ref lets go of its commits, as a cleanup may then remove them. */
  private boolean learnAncestry(Client client, int home, String tip) {
    return ancestry.learn(
        tip,
        (hash, length) -> {
          var node = balancer.choose(home);
          return node.isPresent() ? client.log(node.getAsInt(), hash, length) : Map.of();
        });
  }

  private Optional<String> newTarget(Branch branch) {
    String target = branch.onlyGrows() ? Ancestry.NO_ANCESTOR : lastingCommit;
    return usedTargets.add(branch.ref + "@" + target) ? Optional.of(target) : Optional.empty();
  }

  private void via(int preferred, IntConsumer request) {
    balancer.choose(preferred).ifPresent(request);
  }

  private void followReadiness(int node) {
    try (var management = new HttpLink(cluster.endpoints().get(node).management(), "")) {
      while (running) {
        balancer.poll(node, management);
      }
    }
  }

  private void repeat(Duration pause, BiConsumer<Client, Random> step) {
    var random = new Random(seeds.nextLong());
    spawn(
        () -> {
          try (var client = new Client(cluster, balancer, recorder)) {
            while (running) {
              step.accept(client, random);
              Waiting.pause(gentle ? pause.multipliedBy(GENTLE_FACTOR) : pause);
            }
          }
        });
  }

  private void spawn(Runnable task) {
    threads.add(CompletableFuture.runAsync(task, work -> new Thread(work, "client").start()));
  }
}

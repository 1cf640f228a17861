package io.refcache.blackbox;

import io.refcache.blackbox.Schedule.Step;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TcpProxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Brings about one fault at a time, heals it, and sees the cluster recover. */
final class Saboteur {
  private static final Duration BRIEF = Duration.ofMillis(300);

  /** Long enough for a probe that began after the others' writes to be waiting at the victim. */
  private static final Duration LINGER = Duration.ofMillis(500);

  /** So that a fault meets caches that are in use, not ones that have only just been allowed. */
  private static final int HITS_PER_NODE = 50;

  private final RefcacheCluster cluster;
  private final Workload workload;

  Saboteur(RefcacheCluster cluster, Workload workload) {
    this.cluster = cluster;
    this.workload = workload;
  }

  Episode strike(Step step) {
    long start = System.nanoTime();
    causeAndHeal(step).run();
    long healed = System.nanoTime();
    long hits = awaitRecovery();
    return new Episode(step, start, healed, System.nanoTime(), hits);
  }

  /** Waits until every running node commits and answers from cache. Returns the hits it saw. */
  long awaitRecovery() {
    List<Integer> nodes = cluster.running();
    awaitCommitsOn(nodes);
    var hitsBefore = new HashMap<Integer, Long>();
    nodes.forEach(node -> hitsBefore.put(node, hits(node)));
    long total = 0;
    for (int node : nodes) {
      Waiting.until(
          "node " + node + " answers from cache",
          () ->
              hits(node) >= hitsBefore.get(node) + HITS_PER_NODE
                  && cluster.process(node).metric("refcache_caching") == 1);
      total += hits(node) - hitsBefore.get(node);
    }
    return total;
  }

  /** Stops the node cleanly, starts it, and waits until clients use it. */
  void restart(int node) {
    cluster.process(node).stop();
    start(List.of(node));
  }

  /** A switch expression, so that a fault without a case does not compile. */
  private Runnable causeAndHeal(Step step) {
    NodeProcess victim = cluster.process(step.victim());
    TcpProxy peerLink = cluster.member(step.victim()).peerLink();
    TcpProxy databaseLink = cluster.databaseLink(step.victim());
    return switch (step.fault()) {
      case SCALE_OUT -> () -> start(others(step));
      case SCALE_IN ->
          () -> others(step).parallelStream().map(cluster::process).forEach(NodeProcess::stop);
      case KILL -> () -> endure(step, victim::kill, () -> start(List.of(step.victim())));
      case FREEZE -> () -> endure(step, victim::freeze, victim::thaw);
      case PEER_REFUSES -> () -> endure(step, peerLink::refuse, peerLink::pass);
      case PEER_SWALLOWS -> () -> endure(step, peerLink::swallow, peerLink::pass);
      case COMMIT_LOST -> () -> cutBeforeCommitArrives(databaseLink);
      case REPLY_LOST -> () -> awaitCut(databaseLink.cutAfterRequest(this::carriesCommit));
      case DATABASE_RESTART -> this::crashDatabase;
      case ROLLING_RESTART -> this::restartInTurn;
      case CLEANUP -> () -> cluster.command("cleanup", "--grace", "0s");
      case STORAGE_REFUSES -> () -> withoutStorage(step.victim(), TcpProxy::refuse);
      case STORAGE_SWALLOWS -> () -> withoutStorage(step.victim(), TcpProxy::swallow);
      case FAILOVER -> cluster::failOver;
      case STANDBY_AWAY -> new Outages(cluster)::stopStandby;
      case DATABASE_DROPS -> () -> new Outages(cluster).dropPacketsToDatabase(step.victim());
      case PEER_DROPS ->
          () -> endure(step, () -> PacketLoss.begin(peerLink.port()), PacketLoss::end);
      case BLACK_HOLE -> () -> new Outages(cluster).swallowLargeCommit(step.victim());
    };
  }

  private void endure(Step step, Runnable cause, Runnable heal) {
    cause.run();
    if (step.brief()) {
      Waiting.pause(BRIEF);
    } else {
      awaitCommitsOn(others(step));
      Waiting.pause(LINGER);
    }
    heal.run();
  }

  /** Cuts all of the node's connections, so that its other statements end in doubt as well. */
  private void cutBeforeCommitArrives(TcpProxy link) {
    var cut = new CompletableFuture<Void>();
    link.observeRequests(
        request -> {
          if (carriesCommit(request) && cut.complete(null)) {
            link.cutConnections();
          }
        });
    awaitCut(cut);
    link.observeRequests(request -> {});
  }

  private static void awaitCut(CompletableFuture<Void> cut) {
    Waiting.until("a commit passes the database link", cut::isDone);
  }

  /** A commit's message travels in the statement that moves the ref. */
  private boolean carriesCommit(String request) {
    return request.contains(cluster.hasWarehouse() ? "Update table " : Client.MESSAGE_PREFIX);
  }

  /** Lasts until the node has noticed, and its commits through API v2 have gone on. */
  private void withoutStorage(int node, Consumer<TcpProxy> fault) {
    DoubleSupplier failures =
        () ->
            cluster.process(node).metric("refcache_storage_calls_seconds_count", "outcome=failed");
    double before = failures.getAsDouble();
    fault.accept(cluster.storageLink(node));
    Waiting.until("a call to storage fails on node " + node, () -> failures.getAsDouble() > before);
    awaitCommitsOn(List.of(node));
    cluster.storageLink(node).pass();
    cluster.storageLink(node).cutConnections();
  }

  private void crashDatabase() {
    cluster.postgres().crash();
    Waiting.pause(BRIEF);
    cluster.postgres().start();
  }

  private void restartInTurn() {
    cluster.running().forEach(this::restart);
  }

  private void start(List<Integer> nodes) {
    var processes = nodes.stream().map(cluster::process).toArray(NodeProcess[]::new);
    workload.gentlyDuring(() -> NodeProcess.startAll(processes));
    Waiting.until(
        "the balancer takes in " + nodes,
        () -> nodes.stream().allMatch(workload.balancer()::isReady));
  }

  private void awaitCommitsOn(List<Integer> nodes) {
    long now = System.nanoTime();
    for (int node : nodes) {
      Waiting.until(
          "node " + node + " commits", () -> workload.recorder().hasCommittedSince(node, now));
    }
  }

  private long hits(int node) {
    return (long) cluster.process(node).metric("refcache_cache_hits_total", "cache=refs");
  }

  private static List<Integer> others(Step step) {
    return IntStream.range(0, Cluster.SIZE).filter(node -> node != step.victim()).boxed().toList();
  }
}

package io.refcache.server.admin;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.peers.PeerReports;
import io.refcache.model.UnavailableException;
import io.refcache.model.cluster.ClusterStatus.LostNode;
import io.refcache.model.cluster.ClusterStatus.PastHistory;
import io.refcache.model.cluster.ClusterStatus.Sample;
import io.refcache.store.postgres.refs.NodeStatusStore;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.RateLimitedLog;
import io.vertx.core.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * The lost nodes, and the past of all that give no report. Both are kept in the database, so every
 * node shows the same, however late it started. One thread does all the work, and callers never
 * wait for it beyond a deadline: the status is needed most when the database is in trouble.
 */
final class AbsentNodes implements AutoCloseable {
  /**
   * @param current false if the database did not answer, and this is what it said earlier
   */
  record Snapshot(List<LostNode> lost, List<PastHistory> histories, boolean current, long readAt) {
    Snapshot outdated() {
      long now = System.nanoTime();
      long millis = Duration.ofNanos(now - readAt).toMillis();
      return new Snapshot(
          lost.stream().map(node -> node.after(millis)).toList(),
          histories.stream().map(history -> history.after(millis)).toList(),
          false,
          now);
    }
  }

  private static final RateLimitedLog LOG = new RateLimitedLog(AbsentNodes.class);
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(5);
  private static final Duration TRIM_INTERVAL = Duration.ofMinutes(10);
  private static final long READ_TIMEOUT_SECONDS = 2;

  private final NodeStatusStore store;
  private final PeerReports peers;
  private final Timers timers = new Timers("refcache-status");
  private final Executor thread = task -> timers.schedule(Duration.ZERO, task);
  private volatile Snapshot latest = new Snapshot(List.of(), List.of(), false, System.nanoTime());
  private long savedSamples;

  AbsentNodes(NodeStatusStore store, PeerReports peers) {
    this.store = store;
    this.peers = peers;
  }

  /** Watches for lost nodes, and saves this node's history for the time when it is absent. */
  void start(UUID self, Activity activity, MeterRegistry meters) {
    Gauge.builder("refcache.nodes.lost", () -> latest.lost().size()).register(meters);
    repeat(
        CHECK_INTERVAL, () -> refresh(latest.outdated().histories()).lost().forEach(this::explain));
    repeat(Activity.SAMPLE_INTERVAL, () -> save(self, activity));
    repeat(TRIM_INTERVAL, store::trim);
  }

  /** Reads the database from now on. Never fails. */
  CompletableFuture<Snapshot> read() {
    return CompletableFuture.supplyAsync(() -> refresh(readHistories()), thread)
        .orTimeout(READ_TIMEOUT_SECONDS, SECONDS)
        .exceptionally(failure -> latest.outdated());
  }

  private Snapshot refresh(List<PastHistory> histories) {
    var read = new Snapshot(store.lostNodes(), histories, true, System.nanoTime());
    latest = read;
    return read;
  }

  private List<PastHistory> readHistories() {
    return store.histories(Activity.SPAN).stream()
        .map(
            saved ->
                new PastHistory(
                    saved.node(),
                    saved.ageMillis(),
                    List.of(Json.decodeValue(saved.json(), Sample[].class))))
        .toList();
  }

  /** Asks only until there is a reason: the address may soon belong to a stranger. */
  @SuppressWarnings("FutureReturnValueIgnored") // After a failure the next check asks again.
  private void explain(LostNode node) {
    if (node.reason().equals(NodeStatusStore.UNEXPLAINED)) {
      peers
          .diagnose(node)
          .thenAcceptAsync(
              reason -> {
                if (store.explain(node.id(), reason)) {
                  LOG.warn(node.name(), "Node " + node.name() + " is lost: " + reason + ".");
                }
              },
              thread);
    }
  }

  /** An idle node writes nothing. */
  private void save(UUID self, Activity activity) {
    long busySamples = activity.busySamples();
    if (busySamples != savedSamples) {
      store.saveHistory(self, Json.encode(activity.history()));
      savedSamples = busySamples;
    }
  }

  private void repeat(Duration interval, Runnable task) {
    timers.repeat(
        interval,
        () -> {
          try {
            task.run();
          } catch (UnavailableException e) {
            // The database's pool has logged the cause, and the next round tries again.
          }
        });
  }

  @Override
  public void close() {
    timers.close();
  }
}

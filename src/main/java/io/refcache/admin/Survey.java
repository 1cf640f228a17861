package io.refcache.admin;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;

import io.refcache.coherence.Membership;
import io.refcache.model.ClusterStatus;
import io.refcache.model.ClusterStatus.Report;
import io.refcache.model.ClusterStatus.State;
import io.refcache.peers.Cluster;
import io.refcache.settings.Settings;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import java.time.Duration;
import java.util.ArrayList;

/** Makes the status document from this node's report and those of its peers. */
final class Survey {
  private final Cluster cluster;
  private final Settings settings;
  private final Activity activity;
  private final long started = System.nanoTime();

  Survey(Cluster cluster, Settings settings, Activity activity) {
    this.cluster = cluster;
    this.settings = settings;
    this.activity = activity;
  }

  /** Blocks until every peer has answered or timed out. */
  ClusterStatus wholeCluster() {
    var nodes = new ArrayList<>(cluster.reports().collect(Survey::parse));
    nodes.add(thisNode());
    nodes.sort(
        comparing(ClusterStatus.Node::address, nullsLast(naturalOrder()))
            .thenComparing(ClusterStatus.Node::id));
    return new ClusterStatus(
        ClusterStatus.FORMAT,
        !cluster.membership().isDatabaseDown(),
        Activity.SAMPLE_INTERVAL.toMillis(),
        nodes);
  }

  ClusterStatus.Node thisNode() {
    Membership membership = cluster.membership();
    String reason = membership.status();
    State state =
        reason.isEmpty()
            ? State.CACHING
            : settings.cache().cachesRefs() ? State.NOT_CACHING : State.CACHE_OFF;
    var report =
        new Report(
            !membership.isDatabaseDown(),
            Duration.ofNanos(System.nanoTime() - started).toSeconds(),
            Math.max(0, membership.stay().leaseRemaining().toMillis()),
            settings.peers().leaseTerm().toMillis(),
            settings.cache().refTtl().toMillis(),
            settings.cache().negativeTtl().toMillis(),
            activity.commits(),
            activity.caches(),
            activity.history(),
            cluster.health().problems().entrySet().stream()
                .map(problem -> problem.getKey() + ": " + problem.getValue())
                .toList());
    return new ClusterStatus.Node(
        membership.node(), cluster.reports().ownAddress(), true, state, reason, report);
  }

  /** Quarkus's mapper ignores the fields that a newer release has added. */
  private static ClusterStatus.Node parse(Buffer report) {
    return Json.decodeValue(report, ClusterStatus.Node.class);
  }
}

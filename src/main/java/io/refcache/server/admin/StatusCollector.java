package io.refcache.server.admin;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.stream.Collectors.toSet;

import io.refcache.cluster.coherence.Membership;
import io.refcache.cluster.node.DatabaseMonitor;
import io.refcache.cluster.peers.Cluster;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.model.cluster.ClusterStatus.Report;
import io.refcache.model.cluster.ClusterStatus.State;
import io.refcache.settings.Settings;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Makes the status document from the reports of all nodes, and what is known of absent ones. */
final class StatusCollector {
  private final DatabaseMonitor database;
  private final Cluster cluster;
  private final Settings settings;
  private final Activity activity;
  private final AbsentNodes absent;
  private final MaintenanceWatch maintenance;
  private final long started = System.nanoTime();

  StatusCollector(
      Cluster cluster,
      DatabaseMonitor database,
      Settings settings,
      Activity activity,
      AbsentNodes absent,
      MaintenanceWatch maintenance) {
    this.maintenance = maintenance;
    this.cluster = cluster;
    this.database = database;
    this.settings = settings;
    this.activity = activity;
    this.absent = absent;
  }

  /** Blocks until every peer and the database have answered or timed out. */
  ClusterStatus wholeCluster() {
    var nodes = new ArrayList<>(cluster.reports().collect(StatusCollector::parse));
    nodes.add(thisNode());
    // After the members, or a node that is removed between the two would be in neither list.
    AbsentNodes.Snapshot others = absent.read().join();
    Set<UUID> members = ids(nodes.stream());
    Set<UUID> reporting = ids(nodes.stream().filter(member -> member.report() != null));
    nodes.sort(
        comparing(ClusterStatus.Node::address, nullsLast(naturalOrder()))
            .thenComparing(ClusterStatus.Node::id));
    return new ClusterStatus(
        ClusterStatus.FORMAT,
        database.problem().isEmpty(),
        Activity.SAMPLE_INTERVAL.toMillis(),
        nodes,
        others.lost().stream().filter(lost -> !members.contains(lost.id())).toList(),
        others.current(),
        others.histories().stream().filter(past -> !reporting.contains(past.id())).toList(),
        TrafficSummary.of(
            nodes.stream()
                .flatMap(node -> Stream.ofNullable(node.report()))
                .flatMap(report -> Stream.ofNullable(report.traffic()))
                .toList()),
        maintenance.last());
  }

  private static Set<UUID> ids(Stream<ClusterStatus.Node> nodes) {
    return nodes.map(ClusterStatus.Node::id).collect(toSet());
  }

  ClusterStatus.Node thisNode() {
    Membership membership = cluster.membership();
    String reason = membership.status();
    State state =
        reason.isEmpty()
            ? State.CACHING
            : settings.cache().cachesRefs() ? State.NOT_CACHING : State.CACHE_OFF;
    String databaseProblem = database.problem();
    var report =
        new Report(
            databaseProblem.isEmpty(),
            databaseProblem,
            Duration.ofNanos(System.nanoTime() - started).toSeconds(),
            Math.max(0, membership.session().leaseRemaining().toMillis()),
            settings.peers().leaseTerm().toMillis(),
            settings.cache().refTtl().toMillis(),
            settings.cache().negativeTtl().toMillis(),
            activity.commits(),
            activity.caches(),
            activity.history(),
            cluster.health().problems().entrySet().stream()
                .map(problem -> problem.getKey() + ": " + problem.getValue())
                .toList(),
            activity.traffic());
    return new ClusterStatus.Node(
        membership.node(), cluster.reports().ownAddress(), true, state, reason, report);
  }

  /** Quarkus's mapper ignores the fields that a newer version has added. */
  private static ClusterStatus.Node parse(Buffer report) {
    return Json.decodeValue(report, ClusterStatus.Node.class);
  }
}

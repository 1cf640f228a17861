package io.refcache.server.admin;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.ShutdownEvent;
import io.refcache.api.http.NodeStarted;
import io.refcache.cluster.node.DatabaseMonitor;
import io.refcache.cluster.peers.Cluster;
import io.refcache.model.cluster.ClusterStatus;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.Housekeeping;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.refs.NodeStatusStore;
import io.vertx.core.Vertx;
import io.vertx.core.json.Json;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Gives this node's report to its peers, and the status document to anyone. */
@Singleton
final class ClusterStatusRoutes {
  private volatile @Nullable AbsentNodes absentNodes;
  private volatile @Nullable MaintenanceWatch maintenanceWatch;

  void register(
      @Observes NodeStarted started,
      Cluster cluster,
      Database database,
      DatabaseMonitor monitor,
      Settings settings,
      MeterRegistry meters,
      Vertx vertx) {
    var activity = new Activity(meters);
    vertx.setPeriodic(Activity.SAMPLE_INTERVAL.toMillis(), timer -> activity.sample());
    var absent = new AbsentNodes(new NodeStatusStore(database), cluster.reports());
    absentNodes = absent;
    absent.start(cluster.membership().node(), activity, meters);
    var maintenance = new MaintenanceWatch(new Housekeeping(database), meters);
    maintenanceWatch = maintenance;
    var status = new StatusCollector(cluster, monitor, settings, activity, absent, maintenance);
    var recent = new RecentAnswers(Duration.ofMillis(500));

    Router router = started.management();
    cluster.routes().addReportTo(router, () -> Json.encodeToBuffer(status.thisNode()));
    router
        .get(ClusterStatus.PATH)
        .handler(context -> recent.answer(context, "", status::wholeCluster));
  }

  void stop(@Observes ShutdownEvent event) {
    if (absentNodes != null) {
      absentNodes.close();
    }
    if (maintenanceWatch != null) {
      maintenanceWatch.close();
    }
  }
}

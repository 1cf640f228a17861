package io.refcache.admin;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.vertx.http.ManagementInterface;
import io.refcache.model.ClusterStatus;
import io.refcache.node.Node;
import io.refcache.settings.Settings;
import io.vertx.core.Vertx;
import io.vertx.core.json.Json;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;

/** Gives this node's report to its peers, and the status document to anyone. */
@Singleton
final class ClusterStatusRoutes {
  void register(
      @Observes ManagementInterface management,
      Node node,
      Settings settings,
      MeterRegistry meters,
      Vertx vertx) {
    var activity = new Activity(meters);
    vertx.setPeriodic(Activity.SAMPLE_INTERVAL.toMillis(), timer -> activity.sample());
    var survey = new Survey(node.cluster(), settings, activity);
    var recent = new RecentAnswers(Duration.ofMillis(500));

    Router router = management.router();
    node.cluster().routes().addReportTo(router, () -> Json.encodeToBuffer(survey.thisNode()));
    router
        .get(ClusterStatus.PATH)
        .handler(context -> recent.answer(context, "", survey::wholeCluster));
  }
}

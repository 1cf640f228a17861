package io.refcache.api.ui;

import com.google.common.collect.Sets;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.All;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.Refusals;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.http.ServerStarting;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.settings.Settings;
import io.refcache.support.MemoryBudget;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;

@Singleton
final class UiWiring {
  /** Before the routes that refuse requests while the node starts, which tell why. */
  void mount(
      @Observes @Priority(1) ServerStarting starting,
      Settings settings,
      @All List<Protocol> protocols,
      NessieProtocol fallback,
      MemoryBudget budget,
      MeterRegistry meters) {
    var hosts =
        new HostGuard(
            Set.copyOf(
                Sets.union(settings.ui().hosts(), Set.copyOf(settings.publicUrls().hosts()))));
    starting
        .management()
        .route()
        .order(Integer.MIN_VALUE)
        .handler(routing -> guard(routing, hosts));
    var guard =
        new CrossSiteGuard(
            settings.ui(),
            hosts,
            settings.access().signIn(),
            new Refusals(protocols, fallback, "cross_site", meters, budget));
    starting.router().route().order(RouteOrder.PAGES).handler(guard);
    if (settings.ui().enabled()) {
      starting
          .router()
          .route()
          .order(RouteOrder.PAGES)
          .handler(new UiFiles(settings.ui(), settings.access().signIn()));
    }
  }

  private static void guard(RoutingContext routing, HostGuard hosts) {
    String refusal = hosts.refusal(routing.request());
    if (refusal == null) {
      routing.next();
    } else {
      routing
          .response()
          .setStatusCode(403)
          .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
          .end(JsonObject.of("message", refusal).toBuffer());
    }
  }
}

package io.refcache.api.ui;

import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.arc.All;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.Refusals;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.http.ServerStarting;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.settings.Settings;
import io.refcache.support.MemoryBudget;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;

@Singleton
final class UiWiring {
  void mount(
      @Observes ServerStarting starting,
      Settings settings,
      @All List<Protocol> protocols,
      NessieProtocol fallback,
      MemoryBudget budget,
      MeterRegistry meters) {
    var guard =
        new CrossSiteGuard(
            settings.ui(),
            settings.access().signIn(),
            new Refusals(protocols, fallback, "cross_site", meters, budget));
    starting.router().route().order(RouteOrder.PAGES).handler(guard);
    if (settings.ui().enabled()) {
      starting.router().route().order(RouteOrder.PAGES).handler(new UiFiles(settings.ui()));
    }
  }
}

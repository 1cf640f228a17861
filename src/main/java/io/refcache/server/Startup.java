package io.refcache.server;

import static java.util.Objects.requireNonNull;

import io.quarkus.runtime.StartupEvent;
import io.quarkus.vertx.http.ManagementInterface;
import io.refcache.api.http.ServerStarting;
import io.vertx.ext.web.Router;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/** Quarkus also starts for a command, which needs only the datasource. This tells the two apart. */
@Singleton
final class Startup {
  private @Nullable Router router;
  private @Nullable Router management;

  void keep(@Observes Router publicRouter) {
    router = publicRouter;
  }

  void keepManagement(@Observes ManagementInterface managementInterface) {
    management = managementInterface.router();
  }

  void announce(@Observes StartupEvent event, Event<ServerStarting> events) {
    if (!CommandRun.isRunning()) {
      events.fire(new ServerStarting(requireNonNull(router), requireNonNull(management)));
    }
  }
}

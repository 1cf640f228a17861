package io.refcache.server.tracing;

import io.refcache.api.http.ServerStarting;
import io.refcache.settings.Settings;
import jakarta.annotation.PreDestroy;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/** Turns traces on. While they are off, no route is added and no class of the SDK is loaded. */
@Singleton
final class TraceWiring {
  private volatile Runnable stop = () -> {};

  /** First, so that a wrong variable stops the start before the node joins its cluster. */
  void mount(@Observes @Priority(0) ServerStarting starting, Settings settings) {
    String endpoint = settings.traces().endpoint();
    if (endpoint != null) {
      stop = RequestTraces.install(starting.router(), endpoint, settings.traces().sampleRatio());
    }
  }

  @PreDestroy
  void sendTheLastSpans() {
    stop.run();
  }
}

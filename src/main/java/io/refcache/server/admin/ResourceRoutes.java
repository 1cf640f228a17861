package io.refcache.server.admin;

import io.refcache.support.telemetry.Traces;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.UriBuilder;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;

/** Tells a trace the route of a request that a REST resource answers. */
final class ResourceRoutes {
  @ServerRequestFilter
  void report(ResourceInfo resource) {
    UriBuilder route = UriBuilder.fromResource(resource.getResourceClass());
    if (resource.getResourceMethod().isAnnotationPresent(Path.class)) {
      route.path(resource.getResourceMethod());
    }
    Traces.routeRequest(route.toTemplate().replace(":.+", ""));
  }
}

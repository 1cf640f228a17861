package io.refcache.api.access;

import io.vertx.ext.web.RoutingContext;

/** Tells who sent a request. A bean of this type replaces the default, which allows everything. */
@FunctionalInterface
public interface Callers {
  /** Runs on the event loop, after Quarkus's authentication, and must not block. */
  Caller of(RoutingContext routing);
}

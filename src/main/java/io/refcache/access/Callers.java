package io.refcache.access;

import io.vertx.ext.web.RoutingContext;

/** Tells who sent a request. */
@FunctionalInterface
public interface Callers {
  /** For a request on the public port. Never blocks. */
  Caller of(RoutingContext routing);
}

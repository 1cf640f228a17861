package io.refcache.api.http;

import io.vertx.ext.web.Router;

/**
 * The event on which routes that need the node are mounted. It comes before the ports open or, if
 * the database was away, when it has answered.
 */
public record NodeStarted(Router router, Router management) {}

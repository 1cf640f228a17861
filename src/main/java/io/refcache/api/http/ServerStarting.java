package io.refcache.api.http;

import io.vertx.ext.web.Router;

/** Fired once, before the node starts and the ports open. A command's run fires none. */
public record ServerStarting(Router router, Router management) {}

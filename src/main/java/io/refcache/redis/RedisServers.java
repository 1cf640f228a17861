package io.refcache.redis;

import io.vertx.core.Vertx;
import io.vertx.redis.client.RedisOptions;

/** Where Redis is, and how to reach it. */
public record RedisServers(Vertx vertx, RedisOptions options) {}

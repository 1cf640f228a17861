package io.refcache.cluster.redis;

import static org.awaitility.Awaitility.await;

import io.vertx.core.Vertx;
import io.vertx.redis.client.RedisClientType;
import io.vertx.redis.client.RedisOptions;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.awaitility.core.ConditionFactory;

/** Stands in for Quarkus, which otherwise makes the client's options of the settings. */
public final class TestLinks {
  private static final Vertx VERTX = Vertx.vertx();

  private TestLinks() {}

  public static RedisServers servers(Map<String, String> settings) {
    String type = settings.getOrDefault("quarkus.redis.client-type", "standalone");
    return new RedisServers(
        VERTX,
        new RedisOptions()
            .setType(RedisClientType.valueOf(type.toUpperCase(Locale.ROOT)))
            .setEndpoints(List.of(settings.get("quarkus.redis.hosts").split(",")))
            .setPassword(settings.get("quarkus.redis.password")));
  }

  public static ConditionFactory eventually() {
    return await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(30));
  }
}

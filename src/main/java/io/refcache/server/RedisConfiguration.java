package io.refcache.server;

import static io.quarkus.redis.runtime.client.config.RedisConfig.DEFAULT_CLIENT_NAME;
import static java.util.Objects.requireNonNull;

import io.quarkus.proxy.ProxyConfigurationRegistry;
import io.quarkus.redis.client.RedisOptionsCustomizer;
import io.quarkus.redis.runtime.client.VertxRedisClientFactory;
import io.quarkus.redis.runtime.client.config.RedisConfig;
import io.quarkus.tls.TlsConfigurationRegistry;
import io.refcache.cluster.redis.RedisServers;
import io.refcache.settings.RedisSettings;
import io.vertx.core.Vertx;
import io.vertx.redis.client.RedisOptions;
import jakarta.inject.Singleton;
import org.jspecify.annotations.Nullable;

/**
 * Takes the options that Quarkus makes of {@code quarkus.redis}. Its own client is not injected,
 * because that could not be replaced after a failure, and would be loaded without Redis too.
 */
@Singleton
final class RedisConfiguration implements RedisOptionsCustomizer {
  private final Vertx vertx;
  private final RedisConfig config;
  private final TlsConfigurationRegistry tls;
  private final ProxyConfigurationRegistry proxies;
  private @Nullable RedisOptions options;

  RedisConfiguration(
      Vertx vertx,
      RedisConfig config,
      TlsConfigurationRegistry tls,
      ProxyConfigurationRegistry proxies) {
    this.vertx = vertx;
    this.config = config;
    this.tls = tls;
    this.proxies = proxies;
  }

  RedisServers servers(RedisSettings settings) {
    var client = requireNonNull(config.clients().get(DEFAULT_CLIENT_NAME));
    VertxRedisClientFactory.create(DEFAULT_CLIENT_NAME, vertx, client, tls, proxies).close();
    // Quarkus would read a $ in the password as the start of an expression.
    return new RedisServers(vertx, requireNonNull(options).setPassword(settings.password()));
  }

  @Override
  public void customize(String clientName, RedisOptions made) {
    options = made;
  }
}

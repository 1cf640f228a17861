package io.refcache.cluster.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Vertx;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisClientType;
import io.vertx.redis.client.RedisOptions;
import io.vertx.redis.client.impl.RedisURI;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Stream;

/** Where Redis is, and how to reach it. An address is {@code host:port}. */
public record RedisServers(Vertx vertx, RedisOptions options) {
  boolean is(RedisClientType type) {
    return options.getType() == type;
  }

  /** Sorted, so that all nodes pick the same server if two claim to be the primary. */
  List<String> addresses() {
    return options.getEndpoints().stream().map(RedisServers::address).sorted().toList();
  }

  /**
   * A client of one server or, for sentinels, of the primary that this one names. The library's
   * other modes connect only if every server of a cluster answers, or if a primary has a replica.
   */
  Redis client(String address) {
    return Redis.createClient(
        vertx,
        new RedisOptions(options)
            .setType(is(RedisClientType.SENTINEL) ? options.getType() : RedisClientType.STANDALONE)
            .setEndpoints(List.of(url(address)))
            .setAutoFailover(false)
            .setMaxPoolSize(2)
            .setMaxPoolWaiting(2)
            .setMaxWaitingHandlers(3 * RedisLink.MOST_IN_FLIGHT));
  }

  /** A server that the settings do not list is reached like the first that they do. */
  private String url(String address) {
    List<String> urls = options.getEndpoints();
    String listed =
        urls.stream().filter(url -> address(url).equals(address)).findFirst().orElse(urls.get(0));
    return listed.replaceFirst(
        "://[^/?]*", Matcher.quoteReplacement("://" + credentials(listed) + address));
  }

  /** The library heeds a user only if the same URL holds the password. */
  private String credentials(String url) {
    var parsed = new RedisURI(url.replaceFirst("://([^:/?@]+)@", "://$1:@"));
    String user = parsed.user() == null ? "" : parsed.user();
    String password =
        Stream.of(parsed.password(), parsed.param("password"), options.getPassword())
            .filter(given -> given != null && !given.isEmpty())
            .findFirst()
            .orElse("");
    return user.isEmpty() && password.isEmpty()
        ? ""
        : URLEncoder.encode(user, UTF_8) + ":" + URLEncoder.encode(password, UTF_8) + "@";
  }

  private static String address(String url) {
    URI parsed = URI.create(url);
    return parsed.getHost() + ":" + (parsed.getPort() < 0 ? 6379 : parsed.getPort());
  }
}

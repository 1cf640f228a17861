package io.refcache.settings;

import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The optional Redis. Quarkus reads its addresses and the rest of {@code quarkus.redis}.
 *
 * @param ttl of a value in the shared tier
 */
public record RedisSettings(
    boolean enabled, @Nullable String password, Duration timeout, Duration ttl) {
  private static final String HOSTS = "quarkus.redis.hosts";
  private static final String TYPE = "quarkus.redis.client-type";

  static RedisSettings read(SettingsReader reader) {
    List<String> hosts =
        reader.optional(
            HOSTS,
            RedisSettings::hosts,
            "[Redis](../operate/redis.md) servers, as `redis://host:port` or, with TLS, `rediss://host:port`."
                + " An ACL user goes before the host: `redis://user@host:port`. Unset: no Redis.");
    String type =
        reader.read(
            TYPE,
            "standalone",
            Parsers.matching(
                    "standalone|replication|sentinel|cluster",
                    "standalone, replication, sentinel or cluster")
                .compose(text -> text.toLowerCase(Locale.ROOT)),
            "`standalone`, `replication`, `sentinel` or `cluster`.");
    if (hosts != null && hosts.size() > 1 && type.equals("standalone")) {
      reader.problem(HOSTS, "several hosts need " + TYPE + " replication, sentinel or cluster");
    }
    String password =
        reader.secret("quarkus.redis.password", "The password, for addresses that hold none.");
    Duration timeout =
        reader.read(
            "quarkus.redis.timeout",
            "PT0.1S",
            Parsers.durationFrom(Duration.ofMillis(1)),
            "How long a request waits for Redis before it turns to the database.");
    Duration ttl =
        reader.read(
            "refcache.redis.ttl",
            "PT24H",
            Parsers.durationFrom(Duration.ofSeconds(1)),
            "How long an object or a response stays in Redis, from its write.");
    // Usage counts must be read where they were written.
    String why = ", because Refcache uses primaries only";
    reader.parse("quarkus.redis.replicas", Parsers.matching("(?i)never", "never" + why));
    reader.parse("quarkus.redis.role", Parsers.matching("(?i)master", "master" + why));
    return new RedisSettings(
        hosts != null && !hosts.isEmpty(),
        password == null || password.isEmpty() ? null : password,
        timeout,
        ttl);
  }

  /** The message leaves the text out, since an address may hold a password. */
  private static List<String> hosts(String text) {
    List<String> hosts = Parsers.list(text);
    for (String host : hosts) {
      if (host.matches("rediss?://([^/?]*@)?[^/?@]*_[^/?@]*([/?].*)?")) {
        throw new IllegalArgumentException(
            "a host name with _ cannot be used; give the server another name, or use its IP address");
      }
      if (!isAddress(host)) {
        throw new IllegalArgumentException(
            "expected addresses such as redis://host:6379 or rediss://user@host:6379/0, with commas"
                + " between, and any of @ / ? # , % in a password percent-encoded");
      }
    }
    return hosts;
  }

  private static boolean isAddress(String text) {
    try {
      var url = new URI(text);
      return text.matches("rediss?://.*")
          && url.getHost() != null
          && url.getPort() <= 65_535
          && url.getPath().matches("/?|/\\d{1,9}")
          && url.getFragment() == null;
    } catch (URISyntaxException e) {
      return false;
    }
  }

  @Override
  public String toString() {
    return "RedisSettings[enabled=" + enabled + ", timeout=" + timeout + ", ttl=" + ttl + "]";
  }
}

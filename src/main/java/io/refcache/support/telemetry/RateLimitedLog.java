package io.refcache.support.telemetry;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import org.jboss.logging.Logger;

/** Warns of each cause at most once a minute. */
public final class RateLimitedLog {
  private final Logger log;
  private final Cache<String, Boolean> recent =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).maximumSize(1_000).build();

  public RateLimitedLog(Class<?> owner) {
    this.log = Logger.getLogger(owner);
  }

  /** Logs {@code message} unless one with the same {@code cause} was logged within the minute. */
  public void warn(String cause, String message) {
    if (recent.asMap().putIfAbsent(cause, true) == null) {
      // Messages quote peers, databases and users, none of whom may forge a line.
      log.warn(message.replaceAll("\\p{Cntrl}+", " "));
    }
  }
}

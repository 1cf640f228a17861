package io.refcache.cluster.peers;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.ConnectTimeoutException;
import io.refcache.support.telemetry.RateLimitedLog;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;

/** What is wrong with each peer or service name: as a warning, a metric and a health detail. */
public final class PeerHealth {
  enum Cause {
    DNS,
    TOKEN,
    REFUSED,
    TIMEOUT,
    OTHER;

    String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final RateLimitedLog LOG = new RateLimitedLog(PeerHealth.class);

  private final MeterRegistry meters;
  private final Cache<String, String> problems;
  private final Cache<String, Boolean> everAnswered =
      Caffeine.newBuilder().maximumSize(1_000).build();

  /** A problem that has not recurred for {@code memory} was of a peer that is gone. */
  PeerHealth(MeterRegistry meters, Duration memory) {
    this.meters = meters;
    this.problems = Caffeine.newBuilder().expireAfterWrite(memory).maximumSize(1_000).build();
    for (Cause cause : Cause.values()) {
      meters.counter("refcache.peer.failures", "cause", cause.label());
    }
  }

  /** Present problems, by address or name. */
  public Map<String, String> problems() {
    return new TreeMap<>(problems.asMap());
  }

  boolean hasProblem(String target) {
    return problems.getIfPresent(target) != null;
  }

  void succeeded(String target) {
    problems.invalidate(target);
    everAnswered.put(target, true);
  }

  void failed(String target, Throwable failure) {
    Cause cause = classify(failure);
    String description = describe(target, failure);
    meters.counter("refcache.peer.failures", "cause", cause.label()).increment();
    problems.put(target, description);
    LOG.warn(
        target + cause,
        "Cannot reach " + target + ": " + description + ". Reads stay fresh, but may be uncached.");
  }

  static Cause classify(Throwable failure) {
    if (failure instanceof UnknownHostException) {
      return Cause.DNS;
    } else if (failure instanceof PeerClient.StatusException refusal && refusal.status == 401) {
      return Cause.TOKEN;
    } else if (failure instanceof TimeoutException || failure instanceof ConnectTimeoutException) {
      return Cause.TIMEOUT;
    }
    return failure instanceof ConnectException ? Cause.REFUSED : Cause.OTHER;
  }

  String describe(String target, Throwable failure) {
    return switch (classify(failure)) {
      case DNS -> "the DNS look-up failed (check cache-invalidations.service-names)";
      case TOKEN -> "it refuses this node's token (check cache-invalidations.valid-tokens)";
      case REFUSED ->
          everAnswered.getIfPresent(target) != null
              ? "connection refused, though it answered before: it has probably stopped"
              : "connection refused: no node runs there, or that is not its management port";
      case TIMEOUT -> "timeout: no answer in time";
      case OTHER -> String.valueOf(failure.getMessage());
    };
  }
}

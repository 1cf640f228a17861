package io.refcache.usage.redis;

import io.refcache.cluster.redis.RedisLink;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Sends commands from one background thread, a few at a time so that reads keep their share of the
 * connections. The link logs failures.
 */
final class CommandPipeline {
  private static final int IN_FLIGHT = 32;

  private final RedisLink redis;
  private final List<CompletableFuture<Boolean>> sent = new ArrayList<>();
  private boolean failed;

  CommandPipeline(RedisLink redis) {
    this.redis = redis;
  }

  /** The reply to one command, or null if there is none or it failed. */
  static @Nullable Response ask(RedisLink redis, Request request) {
    return redis.send(request).exceptionally(failure -> null).join();
  }

  /** Does nothing once a failure is known. */
  @SuppressWarnings("FutureReturnValueIgnored") // await() tells the outcome.
  void send(Request request) {
    if (sent.size() < IN_FLIGHT ? !failed : await()) {
      sendRegardless(request);
    }
  }

  /** For a command that does not depend on the earlier ones. Tells whether it succeeded. */
  CompletableFuture<Boolean> sendRegardless(Request request) {
    if (sent.size() == IN_FLIGHT) {
      await();
    }
    CompletableFuture<Boolean> outcome =
        redis.send(request).handle((reply, failure) -> failure == null);
    sent.add(outcome);
    return outcome;
  }

  /** Waits for all that was sent, and tells whether every command so far succeeded. */
  boolean await() {
    sent.forEach(outcome -> failed |= !outcome.join());
    sent.clear();
    return !failed;
  }
}

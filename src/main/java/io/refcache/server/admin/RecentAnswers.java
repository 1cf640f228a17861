package io.refcache.server.admin;

import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.refcache.model.UnavailableException;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.json.Json;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** JSON answers that are shared for a moment, so that many open pages cost no more than one. */
final class RecentAnswers {
  private record Answer(int status, Buffer body) {}

  private final AsyncCache<String, Answer> answers;

  RecentAnswers(Duration lifetime) {
    this.answers = Caffeine.newBuilder().expireAfterWrite(lifetime).maximumSize(100).buildAsync();
  }

  /** Answers as for the last request with this key, or else runs {@code document} on a worker. */
  void answer(RoutingContext context, String key, Supplier<Object> document) {
    var answer =
        answers.get(
            key,
            (unused, executor) ->
                context
                    .vertx()
                    .executeBlocking(() -> make(document), false)
                    .toCompletionStage()
                    .toCompletableFuture());
    Future.fromCompletionStage(answer, context.vertx().getOrCreateContext())
        .onSuccess(made -> send(context, made))
        .onFailure(context::fail);
  }

  static void refuse(RoutingContext context, int status, String message) {
    send(context, refusal(status, message));
  }

  private static Answer make(Supplier<Object> document) {
    try {
      return new Answer(200, Json.encodeToBuffer(document.get()));
    } catch (UnavailableException e) {
      return refusal(503, String.valueOf(e.getMessage()));
    }
  }

  private static Answer refusal(int status, String message) {
    return new Answer(status, Json.encodeToBuffer(Map.of("message", message)));
  }

  private static void send(RoutingContext context, Answer answer) {
    context
        .response()
        .setStatusCode(answer.status())
        .putHeader(HttpHeaders.CONTENT_TYPE, "application/json")
        .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
        .end(answer.body());
  }
}

package io.refcache.api.http.events;

import io.refcache.api.http.Exchange;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.CompletableFuture;

/** An {@link EventConnection} over a response. */
public record EventStream(Exchange exchange, HttpServerResponse response)
    implements EventConnection {
  /** Answers the request with the head of a stream. Call on any thread. */
  public static EventConnection begin(Exchange exchange) {
    exchange.onEventLoop(exchange::finish);
    exchange.onEventLoop(
        () ->
            exchange
                .begin(200, null)
                .putHeader(HttpHeaders.CONTENT_TYPE, "text/event-stream")
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-store")
                // Keeps nginx from holding events back.
                .putHeader("X-Accel-Buffering", "no")
                .setChunked(true)
                .write(":\n\n"));
    return new EventStream(exchange, exchange.request().response());
  }

  @Override
  public CompletableFuture<?> send(String text) {
    var sent = new CompletableFuture<Boolean>();
    exchange.onEventLoop(
        () -> response.write(text).onComplete(outcome -> sent.complete(outcome.succeeded())));
    return sent;
  }

  @Override
  public boolean isOpen() {
    return !response.closed();
  }

  @Override
  public boolean hasExpired() {
    return !exchange.caller().isCurrent();
  }

  @Override
  public void end() {
    exchange.onEventLoop(response::end);
  }

  @Override
  public void drop() {
    exchange.onEventLoop(exchange::abort);
  }
}

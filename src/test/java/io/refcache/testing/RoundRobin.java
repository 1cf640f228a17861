package io.refcache.testing;

import io.vertx.core.Vertx;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A load balancer that gives each request to the next node. */
public final class RoundRobin implements AutoCloseable {
  private final Vertx vertx = Vertx.vertx();
  private final int port;

  public RoundRobin(List<NodeProcess> nodes) {
    var client = vertx.createHttpClient();
    var next = new AtomicInteger();
    port =
        vertx
            .createHttpServer()
            .requestHandler(
                request ->
                    request
                        .body()
                        .compose(
                            body ->
                                client
                                    .request(
                                        request.method(),
                                        nodes.get(next.getAndIncrement() % nodes.size()).port(),
                                        "127.0.0.1",
                                        request.uri())
                                    .compose(
                                        forwarded -> {
                                          forwarded.headers().setAll(request.headers());
                                          return forwarded.send(body);
                                        })
                                    .compose(
                                        reply -> {
                                          request
                                              .response()
                                              .setStatusCode(reply.statusCode())
                                              .headers()
                                              .setAll(reply.headers());
                                          return reply.body();
                                        }))
                        .onComplete(
                            request.response()::end, failure -> request.connection().close()))
            .listen(0, "127.0.0.1")
            .toCompletionStage()
            .toCompletableFuture()
            .join()
            .actualPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  @Override
  public void close() {
    vertx.close().toCompletionStage().toCompletableFuture().join();
  }
}

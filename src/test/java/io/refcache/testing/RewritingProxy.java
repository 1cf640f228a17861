package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.UnaryOperator;

/** Passes GET requests on to a server on loopback, and lets a test change what comes back. */
public final class RewritingProxy implements AutoCloseable {
  private final HttpServer server;
  private final Queue<Integer> failures = new ConcurrentLinkedQueue<>();

  public RewritingProxy(String root, UnaryOperator<String> rewrite) throws IOException {
    var upstream = new TestClient(root.replaceFirst("/$", ""));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Integer failure = failures.poll();
            if (failure == null) {
              var reply = upstream.get(exchange.getRequestURI().toString());
              exchange.sendResponseHeaders(reply.status(), 0);
              exchange.getResponseBody().write(rewrite.apply(reply.body()).getBytes(UTF_8));
            } else if (failure > 0) {
              exchange.sendResponseHeaders(failure, -1);
            }
          }
        });
    server.start();
  }

  /** Gives the next requests these statuses. A 0 closes the connection instead. */
  public void failNext(Integer... statuses) {
    failures.addAll(List.of(statuses));
  }

  public boolean hasFailedAll() {
    return failures.isEmpty();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

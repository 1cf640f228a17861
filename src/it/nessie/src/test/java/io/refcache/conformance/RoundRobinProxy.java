package io.refcache.conformance;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Sends each request, not each connection, to the next node. It serves one request at a time. */
final class RoundRobinProxy implements BeforeAllCallback, AfterAllCallback {
  private static final Set<String> PER_CONNECTION =
      Set.of(
          "connection",
          "content-length",
          "expect",
          "host",
          "http2-settings",
          "transfer-encoding",
          "upgrade");

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<URI> nodes;
  private HttpServer server;
  private int requests;

  /** How many test classes, the outer one and those nested in it, are running. */
  private int users;

  RoundRobinProxy(List<URI> nodes) {
    this.nodes = nodes;
  }

  URI uri() {
    return URI.create("http://localhost:" + server.getAddress().getPort())
        .resolve(nodes.get(0).getRawPath());
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    if (users++ == 0) {
      // Otherwise each answer waits 40 ms for a delayed acknowledgement of its headers.
      System.setProperty("sun.net.httpserver.nodelay", "true");
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      server.createContext("/", this::forward);
      server.start();
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    if (--users == 0) {
      server.stop(0);
      System.out.printf("%d requests went in turn to %s%n", requests, nodes);
    }
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      URI node = nodes.get(requests++ % nodes.size());
      var request =
          HttpRequest.newBuilder(
                  URI.create(
                      node.getScheme() + "://" + node.getRawAuthority() + exchange.getRequestURI()))
              .method(
                  exchange.getRequestMethod(),
                  BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
      for (var header : exchange.getRequestHeaders().entrySet()) {
        if (endToEnd(header.getKey())) {
          header.getValue().forEach(value -> request.header(header.getKey(), value));
        }
      }
      var response = client.send(request.build(), BodyHandlers.ofByteArray());
      for (var header : response.headers().map().entrySet()) {
        if (endToEnd(header.getKey())) {
          exchange.getResponseHeaders().put(header.getKey(), header.getValue());
        }
      }
      byte[] body = response.body();
      exchange.sendResponseHeaders(response.statusCode(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean endToEnd(String header) {
    return !PER_CONNECTION.contains(header.toLowerCase(Locale.ROOT));
  }
}

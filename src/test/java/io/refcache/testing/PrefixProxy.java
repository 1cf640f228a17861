package io.refcache.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;

/**
 * An ingress that takes a prefix off the paths, and streams the answers. All other paths are 404.
 */
public final class PrefixProxy implements AutoCloseable {
  private static final Set<String> OF_ONE_HOP =
      Set.of("connection", "content-length", "host", "transfer-encoding", "upgrade");

  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final String prefix;

  public PrefixProxy(String prefix, String target) throws IOException {
    this.prefix = prefix;
    server.createContext(prefix + "/", exchange -> forward(exchange, target));
    server.setExecutor(threads);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + prefix;
  }

  private void forward(HttpExchange exchange, String target) throws IOException {
    try (exchange) {
      var request =
          HttpRequest.newBuilder(
                  URI.create(
                      target + exchange.getRequestURI().toString().substring(prefix.length())))
              .method(
                  exchange.getRequestMethod(),
                  HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
      copy(exchange.getRequestHeaders(), request::header);
      var response =
          client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
      copy(response.headers().map(), exchange.getResponseHeaders()::add);
      exchange.sendResponseHeaders(response.statusCode(), response.statusCode() == 304 ? -1 : 0);
      try (InputStream body = response.body()) {
        var piece = new byte[8192];
        for (int size = body.read(piece); size >= 0; size = body.read(piece)) {
          exchange.getResponseBody().write(piece, 0, size);
          exchange.getResponseBody().flush();
        }
      }
    }
  }

  private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
    headers.forEach(
        (name, values) ->
            values.stream()
                .filter(any -> !OF_ONE_HOP.contains(name.toLowerCase(Locale.ROOT)))
                .forEach(value -> to.accept(name, value)));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}

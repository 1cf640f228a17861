package io.refcache.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.refcache.testing.JsonClient;
import io.refcache.testing.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** An ingress that takes a prefix off the paths of GET requests. All other paths are 404. */
final class PrefixProxy implements AutoCloseable {
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String prefix;

  PrefixProxy(String prefix, JsonClient target) throws IOException {
    this.prefix = prefix;
    server.createContext(prefix + "/", exchange -> forward(exchange, target));
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + prefix;
  }

  private void forward(HttpExchange exchange, JsonClient target) throws IOException {
    try (exchange) {
      Reply reply = target.get(exchange.getRequestURI().toString().substring(prefix.length()));
      byte[] body = reply.body().getBytes(UTF_8);
      exchange.getResponseHeaders().putAll(reply.headers().map());
      exchange.sendResponseHeaders(reply.status(), body.length == 0 ? -1 : body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}

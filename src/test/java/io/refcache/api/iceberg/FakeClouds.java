package io.refcache.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;

/**
 * The few calls of Google Cloud Storage, Azure Data Lake Storage and AWS STS that a node and gc
 * make, in memory. No emulator of the first two could be had, and MinIO's credentials last 15
 * minutes at the least.
 */
public final class FakeClouds implements AutoCloseable {
  final Map<String, byte[]> files = new ConcurrentHashMap<>();
  final Set<String> authorizations = ConcurrentHashMap.newKeySet();
  final AtomicInteger sessions = new AtomicInteger();

  /** The end of the names whose deletion is refused. */
  public volatile String undeletable;

  private final HttpServer server;

  public FakeClouds() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            authorizations.add(
                String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
                    .replaceFirst(":.*", ""));
            String path = exchange.getRequestURI().getPath();
            InputStream in = exchange.getRequestBody();
            byte[] body =
                ("gzip".equals(exchange.getRequestHeaders().getFirst("Content-Encoding"))
                        ? new GZIPInputStream(in)
                        : in)
                    .readAllBytes();
            if (path.equals("/")) {
              assumeRole(exchange);
            } else if (exchange.getRequestMethod().equals("DELETE")) {
              delete(exchange, path.replaceFirst(".*?/storage/v1/b/lake/o/", ""));
            } else if (exchange.getRequestMethod().equals("GET")
                && (path.endsWith("/b/lake/o") || path.equals("/account/lake"))) {
              list(exchange, path.endsWith("/o"));
            } else if (path.contains("/storage/v1/") || path.startsWith("/session/")) {
              google(exchange, path, body);
            } else {
              azure(exchange, path, body);
            }
          }
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void assumeRole(HttpExchange exchange) throws IOException {
    reply(
        exchange,
        200,
        """
        <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>key%d</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
        <SessionToken>t</SessionToken><Expiration>%s</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>
        """
            .formatted(sessions.incrementAndGet(), Instant.now().plusSeconds(4))
            .getBytes(UTF_8));
  }

  private void delete(HttpExchange exchange, String name) throws IOException {
    if (undeletable != null && name.endsWith(undeletable)) {
      reply(exchange, 403, new byte[0]);
    } else {
      reply(exchange, files.remove(name) == null ? 404 : 200, new byte[0]);
    }
  }

  private void list(HttpExchange exchange, boolean google) throws IOException {
    String root = google ? "" : "/account/lake/";
    String prefix =
        exchange.getRequestURI().getQuery().replaceFirst(".*(?:prefix|directory)=([^&]*).*", "$1");
    String item =
        google
            ? """
              {"bucket": "lake", "name": "%s", "size": "%d", "timeCreated": "2026-01-01T00:00:00Z"}"""
            : """
              {"name": "%s", "contentLength": "%d", "creationTime": "134116992000000000",
               "lastModified": "Thu, 01 Jan 2026 00:00:00 GMT"}""";
    String items =
        files.entrySet().stream()
            .filter(file -> file.getKey().startsWith(root + prefix))
            .map(
                file ->
                    item.formatted(file.getKey().substring(root.length()), file.getValue().length))
            .collect(joining(","));
    exchange.getResponseHeaders().add("Content-Type", "application/json");
    reply(
        exchange,
        200,
        "{\"%s\": [%s]}".formatted(google ? "items" : "paths", items).getBytes(UTF_8));
  }

  private void google(HttpExchange exchange, String path, byte[] body) throws IOException {
    if (path.startsWith("/upload/")) {
      exchange
          .getResponseHeaders()
          .add(
              "Location",
              url()
                  + "/session/"
                  + new ObjectMapper().readTree(body).get("name").asText().replace(" ", "%20")
                  + "?upload_id=1");
      reply(exchange, 200, new byte[0]);
      return;
    }
    String name = path.replaceFirst("^/session/|.*?/o/", "");
    if (path.startsWith("/session/")) {
      files.put(name, body);
    }
    byte[] file = files.get(name);
    if (file == null) {
      reply(exchange, 404, new byte[0]);
    } else if (String.valueOf(exchange.getRequestURI().getQuery()).contains("alt=media")) {
      exchange.getResponseHeaders().add("x-goog-generation", "1");
      reply(exchange, 200, file);
    } else {
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      reply(
          exchange,
          200,
          "{\"bucket\":\"lake\",\"name\":\"%s\",\"generation\":\"1\",\"size\":\"%d\"}"
              .formatted(name, file.length)
              .getBytes(UTF_8));
    }
  }

  private void azure(HttpExchange exchange, String path, byte[] body) throws IOException {
    exchange.getResponseHeaders().add("ETag", "\"1\"");
    exchange.getResponseHeaders().add("x-ms-blob-type", "BlockBlob");
    if (exchange.getRequestMethod().equals("PUT")) {
      if (body.length > 0
          && !String.valueOf(exchange.getRequestURI().getQuery()).contains("blocklist")) {
        files.put(path, body);
      }
      reply(exchange, 201, new byte[0]);
    } else if (!files.containsKey(path)) {
      exchange.getResponseHeaders().add("x-ms-error-code", "BlobNotFound");
      reply(exchange, 404, new byte[0]);
    } else if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.getResponseHeaders().add("Content-Length", Integer.toString(files.get(path).length));
      reply(exchange, 200, new byte[0]);
    } else {
      exchange
          .getResponseHeaders()
          .add(
              "Content-Range",
              "bytes 0-%d/%d".formatted(files.get(path).length - 1, files.get(path).length));
      reply(exchange, 206, files.get(path));
    }
  }

  private static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }
}

package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.refcache.model.Hash;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;

/**
 * Nessie's steps, on REST Assured. Any status is a {@link Reply}; no answer is an {@link
 * UncheckedIOException}. Names and keys go into paths as they are given. Unlike a specification, it
 * is immutable, so threads can share it.
 */
public final class TestClient {
  /** The tip of a branch without commits. */
  public static final String EMPTY = Hash.EMPTY.toString();

  static final ObjectMapper JSON = new ObjectMapper();

  private static final Http PLAIN = new Http();
  private static final Http LOAD = new LoadHttp();

  private final Http http;
  private final String base;
  private final Duration timeout;
  private final Map<String, String> headers;

  /** A client for paths under {@code base}, such as {@code http://127.0.0.1:19120/api/v2}. */
  public TestClient(String base) {
    this(
        PLAIN,
        base,
        Duration.ofSeconds(30),
        Map.of("Content-Type", "application/json", "Nessie-Client-Spec", "2"));
  }

  private TestClient(Http http, String base, Duration timeout, Map<String, String> headers) {
    this.http = http;
    this.base = base;
    this.timeout = timeout;
    this.headers = headers;
  }

  public TestClient withTimeout(Duration otherTimeout) {
    return new TestClient(http, base, otherTimeout, headers);
  }

  public TestClient at(String otherBase) {
    return new TestClient(http, otherBase, timeout, headers);
  }

  /** With connections of its own, so its first request makes a handshake. */
  public TestClient withTls(SSLContext tls) {
    return new TestClient(new Http(tls), base, timeout, headers);
  }

  /** For thousands of requests without TLS, and for a read that must follow a write closely. */
  public TestClient forLoad() {
    return new TestClient(LOAD, base, timeout, headers);
  }

  public TestClient withHeader(String name, String value) {
    var more = new HashMap<>(headers);
    more.put(name, value);
    return new TestClient(http, base, timeout, more);
  }

  /** For a test of a route, which goes on in REST Assured's own words. */
  public RequestSpecification request() {
    return http.given(timeout).baseUri(base).headers(headers);
  }

  /** Sends a body that is null, a string to send as it is, or a value to write as JSON. */
  public Reply send(String method, String path, Object body) {
    try {
      byte[] bytes =
          body == null
              ? null
              : (body instanceof String text ? text : JSON.writeValueAsString(body))
                  .getBytes(UTF_8);
      return http.send(method, URI.create(base + path), headers, bytes, timeout);
    } catch (IOException e) {
      throw new UncheckedIOException(method + " " + base + path, e);
    }
  }

  public Reply get(String path) {
    return send("GET", path, null);
  }

  public Reply post(String path, Object body) {
    return send("POST", path, body);
  }

  public Reply ref(String name) {
    return get("/trees/" + name);
  }

  /** The tip of a ref that must exist. */
  public String head(String name) {
    return ref(name).hash();
  }

  public Reply createBranch(String name, String hash) {
    return post("/trees?type=BRANCH&name=" + name, detached(hash));
  }

  public Reply assign(String name, String expectedHash, String hash) {
    return send("PUT", "/trees/" + name + "@" + expectedHash, detached(hash));
  }

  public Reply delete(String name, String expectedHash) {
    return send("DELETE", "/trees/" + name + "@" + expectedHash, null);
  }

  public Reply commit(String branch, String expectedHash, String message, List<?> operations) {
    return post(
        "/trees/" + branch + "@" + expectedHash + "/history/commit",
        Map.of("commitMeta", Map.of("message", message), "operations", operations));
  }

  /** Commits one new table, with its key as the message. */
  public Reply commitTable(String branch, String expectedHash, String key) {
    return commit(branch, expectedHash, key, List.of(putTable(key, null, 1)));
  }

  public Reply merge(String branch, String expectedHash, String source, String sourceHash) {
    return post(
        "/trees/" + branch + "@" + expectedHash + "/history/merge",
        Map.of("fromRefName", source, "fromHash", sourceHash));
  }

  public Reply content(String ref, String key) {
    return get("/trees/" + ref + "/contents/" + key);
  }

  /** The last element of every key on a ref. */
  public List<String> keys(String ref) {
    var keys = new ArrayList<String>();
    for (var entry : get("/trees/" + ref + "/entries").ok().json().path("entries")) {
      var elements = entry.at("/name/elements");
      keys.add(elements.get(elements.size() - 1).asText());
    }
    return keys;
  }

  /** The message of every commit of a ref, newest first. */
  public List<String> messages(String ref) {
    var messages = new ArrayList<String>();
    String query = "";
    while (true) {
      var page = get("/trees/" + ref + "/history" + query).ok().json();
      page.path("logEntries").forEach(log -> messages.add(log.at("/commitMeta/message").asText()));
      if (!page.path("hasMore").asBoolean()) {
        return messages;
      }
      query = "?page-token=" + page.path("token").asText();
    }
  }

  /** The operation that puts a table at a dotted key; {@code contentId} is null for a new one. */
  public static Map<String, Object> putTable(String key, String contentId, long snapshotId) {
    var table =
        new HashMap<String, Object>(
            Map.of(
                "type",
                "ICEBERG_TABLE",
                "metadataLocation",
                "file:/tables/" + key + "/" + snapshotId + ".json",
                "snapshotId",
                snapshotId,
                "schemaId",
                0,
                "specId",
                0,
                "sortOrderId",
                0));
    if (contentId != null) {
      table.put("id", contentId);
    }
    return Map.of("type", "PUT", "key", Map.of("elements", key.split("\\.")), "content", table);
  }

  private static Map<String, String> detached(String hash) {
    return Map.of("type", "DETACHED", "hash", hash);
  }
}

package io.refcache.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/** One repository behind one or more nodes, which take the requests in turn. */
final class Server {
  static final String EMPTY = "2e1cfa82b035c26cbbbdae632cea070514eb8b773f616aaeaf668e2f0be8f10d";
  private static final int MOST_PAGES = 500;

  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final List<String> urls;
  private int requests;

  /** The refs as last listed, or none if a write has been sent since. */
  private List<JsonNode> references = List.of();

  /** The server whose URLs are in the named environment variable. */
  Server(String variable) {
    urls =
        List.of(
            Objects.requireNonNull(System.getenv(variable), variable + " is not set").split(","));
  }

  /** Sends a request, and follows a listing to its last page. */
  Answer send(Request request) {
    if (request.writes()) {
      references = List.of();
    }
    Answer first = sendOnce(request);
    if (!(first.body() instanceof ObjectNode joined)) {
      return first;
    }
    JsonNode page = joined;
    for (int pages = 1; page.path("hasMore").asBoolean(); pages++) {
      assertThat(pages).as("pages of %s", request).isLessThan(MOST_PAGES);
      Answer next = sendOnce(request.with("page-token", page.path("token").asText()));
      if (next.status() != 200) {
        return next;
      }
      page = next.body();
      for (var field : page.properties()) {
        if (field.getValue().isArray()) {
          joined.withArray(field.getKey()).addAll(Json.list(field.getValue()));
        }
      }
    }
    joined.remove(List.of("hasMore", "token"));
    return first;
  }

  List<JsonNode> references() {
    if (references.isEmpty()) {
      references =
          Json.list(
              send(Request.get("references", "trees")).normalised().body().path("references"));
    }
    return references;
  }

  void requireEmpty() {
    assertThat(references())
        .as("The run deletes every ref, so it needs an empty repository at %s", urls)
        .extracting(ref -> ref.path("name").asText() + "@" + ref.path("hash").asText())
        .containsExactly("main@" + EMPTY);
  }

  /** Deletes every ref but main, and empties that. */
  void reset() {
    restore(List.of(Json.object("type", "BRANCH", "name", "main", "hash", EMPTY)));
  }

  /** Makes the refs what an earlier listing showed. */
  void restore(List<JsonNode> wanted) {
    for (JsonNode ref : references()) {
      String path =
          "trees/" + Request.encode(ref.path("name").asText()) + "@" + ref.path("hash").asText();
      if (!wanted.contains(ref)) {
        wanted.stream()
            .filter(old -> old.get("name").equals(ref.get("name")))
            .findAny()
            .ifPresentOrElse(
                old -> send(new Request("restore", "PUT", path, old.toString())),
                () -> send(new Request("restore", "DELETE", path, "")));
      }
    }
    var present = references();
    for (JsonNode ref : wanted) {
      if (!present.contains(ref)) {
        send(
            Request.post(
                    "restore", "trees", Json.object("type", "DETACHED", "hash", ref.get("hash")))
                .with("name", ref.path("name").asText())
                .with("type", ref.path("type").asText()));
      }
    }
    assertThat(references()).containsExactlyInAnyOrderElementsOf(wanted);
  }

  private Answer sendOnce(Request given) {
    Request request = given.viaVersionOne() ? VersionOne.translate(given).orElseThrow() : given;
    String url = urls.get(requests++ % urls.size()).strip().replaceFirst("/?$", "/");
    url = request.path().startsWith("v1/") ? url.replaceFirst("v2/$", "") : url;
    var http =
        HttpRequest.newBuilder(URI.create(url + request.path()))
            .method(request.method(), BodyPublishers.ofString(request.body()))
            .header("Content-Type", "application/json")
            .header("Nessie-Client-Spec", "2")
            .timeout(Duration.ofSeconds(30));
    try {
      var response = client.send(http.build(), BodyHandlers.ofString());
      return new Answer(response.statusCode(), Json.parse(response.body()));
    } catch (IOException e) {
      throw new UncheckedIOException(request.toString(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}

package io.refcache.api;

import static io.refcache.api.Api.EMPTY;
import static io.refcache.api.Api.assertError;
import static io.refcache.api.Api.commitOf;
import static io.refcache.api.Api.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasSize;

import io.refcache.api.nessie.NessieJson;
import io.restassured.response.ValidatableResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLConnection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.GetMultipleContentsRequest;

/** Entity tags, idempotency keys, commit headers and watches. */
abstract class ExtensionCases {
  private final Api api;

  ExtensionCases(Api api) {
    this.api = api;
  }

  @Test
  void anEntityTagHoldsUntilTheAnswerChanges() {
    api.commit(api.branch("tagged"), table("t"));
    Map<String, String> tags = new HashMap<>();
    for (String path :
        List.of("", "/tagged", "/tagged/entries", "/tagged/contents/t", "/tagged/history")) {
      String tag = api.get("/trees" + path).statusCode(200).extract().header("ETag");
      tags.put(path, tag);
      ifNoneMatch(path, "\"other\", " + tag).statusCode(304).header("ETag", tag);
    }

    api.commit("tagged", table("u"));

    tags.forEach((path, tag) -> ifNoneMatch(path, tag).statusCode(200));
  }

  @Test
  void aReadSeesEachChangeOfARefAtOnce() {
    String tip = api.commit(api.branch("origin"), table("t"));
    String path = "/trees/phoenix@" + tip + "/contents/t";
    for (String type : List.of("BRANCH", "TAG")) {
      assertError(api.get(path), 404, "REFERENCE_NOT_FOUND", "phoenix");
      api.create(type, "phoenix", tip);
      api.get(path).body("effectiveReference.type", equalTo(type));
      api.request().delete("/trees/phoenix@" + tip).then().statusCode(200);
    }
  }

  @Test
  void postedKeysTellResultsApart() {
    api.commit(api.branch("posted"), table("a"), table("b"));

    for (String key : List.of("a", "b", "a")) {
      api.post(
              "/trees/posted/contents",
              GetMultipleContentsRequest.of(ContentKey.of(key), ContentKey.of("absent")))
          .body("contents.content.metadataLocation", equalTo(List.of(key)));
    }
  }

  @Test
  void aRetryWithTheSameKeyGetsTheFirstResult() {
    String path = api.commitPath(api.branch("retried"));
    Function<String, ValidatableResponse> commit =
        key ->
            api.request()
                .header("Idempotency-Key", "job-7")
                .body(NessieJson.write(commitOf(table(key))))
                .post(path)
                .then();
    double commits = api.node().metric("refcache_commits_total");
    String first = commit.apply("t").statusCode(200).extract().asString();

    assertThat(commit.apply("t").statusCode(200).extract().asString()).isEqualTo(first);
    assertError(commit.apply("u"), 400, "BAD_REQUEST", "Idempotency-Key");
    api.get("/trees/retried/history").body("logEntries", hasSize(1));
    assertThat(api.node().metric("refcache_commits_total")).isEqualTo(commits + 1);
  }

  @Test
  void headersAddToTheCommitMetadata() {
    api.request()
        .header("Nessie-Commit-Message", "nightly load")
        .header("Nessie-Commit-Authors", "ada, grace")
        .header("Nessie-Commit-SignedOffBy", "linus")
        .header("Nessie-Commit-Property-Job", "etl")
        .body(NessieJson.write(commitOf(table("t"))))
        .post(api.commitPath(api.branch("headers")))
        .then()
        .statusCode(200);

    assertThat(
            api.read("/trees/headers/history").<String, Object>getMap("logEntries[0].commitMeta"))
        .containsEntry("message", "nightly load")
        .containsEntry("authors", List.of("ada", "grace"))
        .containsEntry("allSignedOffBy", List.of("linus"))
        .containsEntry("allProperties", Map.of("job", List.of("etl")));
  }

  @Test
  void aWatchCatchesUpFollowsAndEndsWithItsRef() throws IOException {
    String missed = api.commit(api.branch("watched"), table("a"));
    try (BufferedReader behind = watch("watched@" + EMPTY, null);
        BufferedReader current = watch("watched", missed)) {
      assertThat(next(behind, "id: ")).isEqualTo(missed);

      String tip = api.commit("watched", table("b"));

      assertThat(next(behind, "id: ")).isEqualTo(tip);
      assertThat(next(current, "data: ")).contains(tip, "BRANCH");
      api.request().delete("/trees/watched@" + tip).then().statusCode(200);
      assertThat(current.lines()).contains("event: deleted");
    }
    assertError(api.get("/trees/watched/watch"), 404, "REFERENCE_NOT_FOUND", "watched");
  }

  private ValidatableResponse ifNoneMatch(String path, String tags) {
    return api.request().header("If-None-Match", tags).get("/trees" + path).then();
  }

  private BufferedReader watch(String ref, String lastEvent) throws IOException {
    URLConnection connection =
        URI.create(api.node().url() + "/api/v2/trees/" + ref + "/watch").toURL().openConnection();
    connection.setReadTimeout(10_000);
    if (lastEvent != null) {
      connection.setRequestProperty("Last-Event-ID", lastEvent);
    }
    assertThat(connection.getContentType()).isEqualTo("text/event-stream");
    return new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8));
  }

  private static String next(BufferedReader events, String field) {
    return events
        .lines()
        .filter(line -> line.startsWith(field))
        .findFirst()
        .orElseThrow()
        .substring(field.length());
  }
}

package io.refcache.api;

import static io.refcache.api.Api.EMPTY;
import static io.refcache.api.Api.assertError;
import static io.refcache.api.Api.commitOf;
import static io.refcache.api.Api.escape;
import static io.refcache.api.Api.namespace;
import static io.refcache.api.Api.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.hasSize;
import static org.hamcrest.Matchers.nullValue;

import io.refcache.api.nessie.NessieJson;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.projectnessie.model.Detached;

/** Every way to write a ref or a key reaches the right one. */
abstract class RoutingCases {
  private final Api api;

  RoutingCases(Api api) {
    this.api = api;
  }

  @ParameterizedTest
  @CsvSource({
    "feature/x/y, feature/x/y@",
    "team/history, team/history%40",
    "team/diff/z, team%2Fdiff%2Fz@"
  })
  void aNameWithSlashesWorksOnEveryRoute(String name, String spelled) {
    String base = "/trees/" + spelled;
    api.branch(name);
    String tip =
        api.post(base + EMPTY + "/history/commit", commitOf(table("t")))
            .statusCode(200)
            .extract()
            .path("targetBranch.hash");

    api.get(base)
        .body(
            "reference.name",
            equalTo(name),
            "reference.hash",
            equalTo(tip),
            "reference.type",
            equalTo("BRANCH"));
    api.get(base + "/recent-changes").body("reference.name", equalTo(name));
    for (String ref : List.of(spelled, spelled + tip, escape(name))) {
      for (String route : List.of("/entries", "/contents/t", "/contents?key=t")) {
        api.get("/trees/" + ref + route).body("effectiveReference.name", equalTo(name));
      }
      api.get("/trees/" + ref + "/history").body("logEntries[0].commitMeta.hash", equalTo(tip));
      api.get("/trees/" + ref + "/diff/-").body("effectiveFromReference.name", equalTo(name));
      api.get("/trees/-/diff/" + ref)
          .body(
              "effectiveToReference.name",
              equalTo(name),
              "effectiveFromReference.name",
              equalTo("main"));
    }

    api.request().body(NessieJson.write(Detached.of(EMPTY))).put(base + tip).then().statusCode(200);
    api.post(
            base + EMPTY + "/history/merge",
            Map.of("fromRefName", "DETACHED", "fromHash", tip, "isDryRun", true))
        .body("wasSuccessful", equalTo(true), "wasApplied", equalTo(false));
    api.post(
            base + EMPTY + "/history/transplant",
            Map.of("fromRefName", "DETACHED", "hashesToTransplant", List.of(tip)))
        .body("wasApplied", equalTo(true));
    api.request().delete(base + api.tip(name)).then().body("reference.name", equalTo(name));
    assertError(api.get(base), 404, "REFERENCE_NOT_FOUND", name);
  }

  @Test
  void relativeStepsChain() {
    api.branch("steps");
    List<String> tips =
        Stream.of("a", "b", "c", "d").map(key -> api.commit("steps", table(key))).toList();

    api.get("/trees/steps~1/entries").body("effectiveReference.hash", equalTo(tips.get(2)));
    api.get("/trees/steps~1%5E1~1/entries").body("effectiveReference.hash", equalTo(tips.get(0)));
    api.get("/trees/@" + tips.get(2) + "~1/entries")
        .body("effectiveReference.type", equalTo("DETACHED"), "entries", hasSize(2));
  }

  @Test
  void aRelativeLimitFollowsTheTipEvenWhenThePathHasAHash() {
    api.commit(api.branch("limit"), table("a"));
    String path = "/trees/limit@" + api.commit("limit", table("b")) + "/history?limit-hash=~1";
    api.get(path).body("logEntries", hasSize(2));

    api.commit("limit", table("c"));

    api.get(path).body("logEntries", hasSize(1));
  }

  @Test
  void aDotInAnElementIsNotASeparator() {
    api.commit(
        api.branch("dots"),
        namespace("a"),
        namespace("a", "b.b"),
        table("a", "b.b", "c"),
        namespace("a", "b"),
        namespace("a", "b", "b"),
        table("a", "b", "b", "c"));

    for (String key : List.of("a.b%1Db.c", "a.b%00b.c", ".a.b*.b.c")) {
      api.get("/trees/dots/contents/" + key).body("content.metadataLocation", equalTo("a/b.b/c"));
      api.get("/trees/dots/entries?key=" + key)
          .body("entries.name.elements", equalTo(List.of(List.of("a", "b.b", "c"))));
    }
    for (String key : List.of("a.b.b.c", ".a.b.b.c")) {
      api.get("/trees/dots/contents/" + key).body("content.metadataLocation", equalTo("a/b/b/c"));
    }
  }

  @Test
  void aKeyPrefixEndsAtAnElement() {
    api.commit(
        api.branch("prefix"),
        namespace("foo"),
        namespace("foo", "me"),
        table("foo", "me", "t"),
        namespace("foo", "meep"),
        table("foo", "meep", "t"));

    api.get("/trees/prefix/entries?prefix-key=foo.me")
        .body(
            "entries.name.elements",
            equalTo(List.of(List.of("foo", "me"), List.of("foo", "me", "t"))));
  }

  @Test
  void theLongestKeyAndOneWithReservedCharactersWork() {
    String longest = "€".repeat(500);
    api.commit(api.branch("odd"), table(longest), table("a/b %+@\\"));

    api.get("/trees/odd/contents/" + escape(longest))
        .body("content.metadataLocation", equalTo(longest));
    api.get("/trees/odd/contents/" + escape(".a*{b *[+@*}"))
        .body("content.metadataLocation", equalTo("a/b %+@\\"));
  }

  @Test
  void theConfigAndTheOpenApiDocumentDescribeVersionTwo() {
    api.get("/config").body("specVersion", equalTo("2.2.0"), "actualApiVersion", equalTo(2));
    Map<String, Object> paths =
        api.request()
            .baseUri(api.node().url())
            .get("/nessie-openapi/openapi.json")
            .then()
            .statusCode(200)
            .extract()
            .path("paths");

    assertThat(paths.keySet())
        .contains("/v2/trees", "/v2/trees/{ref}/watch", "/changes", "/revert")
        .allMatch(path -> !path.startsWith("/v1/") && !path.startsWith("/trees"));
    assertThat(
            api.request().baseUri(api.node().url()).get("/nessie-openapi/openapi.yaml").asString())
        .contains("Idempotency-Key")
        .doesNotContain("_V1");
    var document = api.request().baseUri(api.node().url()).get("/nessie-openapi/openapi.json");
    assertThat(
            Pattern.compile("#/components/schemas/(\\w+)")
                .matcher(document.asString())
                .results()
                .map(found -> found.group(1)))
        .isSubsetOf(document.<Map<String, Object>>path("components.schemas").keySet());
  }

  @Test
  void theRepositoryConfigIsReplacedAndReadBack() {
    Function<String, Object> update =
        policy ->
            Map.of("config", Map.of("type", "GARBAGE_COLLECTOR", "defaultCutoffPolicy", policy));
    api.post("/config/repository", update.apply("10")).body("previous", nullValue());
    api.post("/config/repository", update.apply("20"))
        .body("previous.defaultCutoffPolicy", equalTo("10"));

    api.get("/config/repository?type=GARBAGE_COLLECTOR")
        .body("configs[0].defaultCutoffPolicy", equalTo("20"));
  }

  @Test
  void unknownRoutesAndMethodsGetTheErrorBody() {
    assertError(api.get("/trees/feature/x"), 404, "UNKNOWN", "must end with @");
    assertError(api.get("/forests"), 404, "UNKNOWN", "/api/v2/forests");
    assertError(api.request().patch("/trees/main").then(), 405, "UNKNOWN", "PATCH");
    assertError(api.request().delete("/config").then(), 405, "UNKNOWN", "does not take DELETE");
    assertError(api.request().accept("text/xml").get("/config").then(), 406, "UNKNOWN", "Accept");
    assertError(
        api.request().baseUri(api.node().url()).get("/api/v1/trees/tree/a/b").then(),
        404,
        "UNKNOWN",
        "%2F");
  }
}

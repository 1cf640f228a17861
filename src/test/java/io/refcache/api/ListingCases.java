package io.refcache.api;

import static io.refcache.api.Api.EMPTY;
import static io.refcache.api.Api.escape;
import static io.refcache.api.Api.namespace;
import static io.refcache.api.Api.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.equalTo;
import static org.hamcrest.Matchers.nullValue;

import io.refcache.api.nessie.NessieJson;
import io.restassured.RestAssured;
import io.restassured.response.ValidatableResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.CommitResponse;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.EntriesResponse;
import org.projectnessie.model.GetMultipleContentsRequest;
import org.projectnessie.model.GetMultipleContentsResponse;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Operations;

/** Paging, filters and size. */
abstract class ListingCases {
  private final Api api;

  ListingCases(Api api) {
    this.api = api;
  }

  @Test
  void pagesOfEntriesAndDiffsStayOnTheirCommitWhileOthersLand() {
    api.commit(api.branch("paged"), table("a"), table("b"), table("c"));
    var added = new AtomicInteger();
    Runnable commit = () -> api.commit("paged", table("z" + added.incrementAndGet()));

    assertThat(
            pages("/trees/paged/entries?max-records=1", "entries.name.elements.flatten()", commit))
        .containsExactly("a", "b", "c");
    assertThat(pages("/trees/-/diff/paged?max-records=2", "diffs.key.elements.flatten()", commit))
        .containsExactly("a", "b", "c", "z1", "z2");
  }

  @Test
  void pagesOfHistoryKeepTheirRelativeLimit() {
    api.branch("log");
    List<String> tips =
        Stream.of("a", "b", "c", "d").map(key -> api.commit("log", table(key))).toList();
    Runnable commit = () -> api.commit("log", table(UUID.randomUUID().toString()));

    assertThat(
            pages(
                "/trees/log/history?max-records=1&limit-hash=~2",
                "logEntries.commitMeta.hash",
                commit))
        .containsExactly(tips.get(3), tips.get(2), tips.get(1));
  }

  @Test
  void aFilterSeesWhatTheAnswerLeavesOut() {
    String first = api.commit(api.branch("unfetched"), table("wanted"));
    String second = api.commit("unfetched", table("other"));
    api.create("TAG", "unfetched-1", first);
    String ofHistory = escape("operations.exists(op, op.name == 'wanted')");
    String ofRefs = escape("commit.hash == '" + second + "' && refMeta.numTotalCommits == 2");

    api.get("/trees/unfetched/history?filter=" + ofHistory)
        .body("logEntries.commitMeta.hash", equalTo(List.of(first)))
        .body("logEntries[0].operations", nullValue());
    api.get("/trees?filter=" + ofRefs)
        .body("references.name", equalTo(List.of("unfetched")))
        .body("references[0].metadata", nullValue());
  }

  @Test
  void pagesOfRefsStayOnTheirSnapshot() {
    Stream.of("set/a", "set/b", "set/c", "set/d").forEach(name -> api.create("TAG", name, EMPTY));
    api.branch("set/branch");
    String path =
        "/trees?max-records=1&filter="
            + escape("refType == 'TAG' && ref.name.startsWith('set/') && ref.name != 'set/b'");
    var once = new AtomicBoolean();
    Runnable change =
        () -> {
          if (!once.getAndSet(true)) {
            api.request().delete("/trees/set/d@" + EMPTY).then().statusCode(200);
            api.create("TAG", "set/e", EMPTY);
          }
        };

    assertThat(pages(path, "references.name", change)).containsExactly("set/a", "set/c", "set/d");
    assertThat(pages(path, "references.name", change)).containsExactly("set/a", "set/c", "set/e");
  }

  @Test
  void pagesOfRefsMeasureFromOneTipOfTheDefaultBranch() {
    String start = api.tip("main");
    Stream.of("far/a", "far/b").forEach(name -> api.create("BRANCH", name, start));
    String path = "/trees?max-records=1&fetch=ALL&filter=" + escape("ref.name.startsWith('far/')");

    List<Object> behind =
        List.copyOf(
            pages(
                path,
                "references.metadata.numCommitsBehind",
                () -> api.commit("main", table("far"))));

    api.request()
        .body(NessieJson.write(Detached.of(start)))
        .put("/trees/main@" + api.tip("main"))
        .then()
        .statusCode(200);
    assertThat(behind).containsExactly(0, 0);
  }

  @Test
  void aFilterOnOneNameTakesNoSnapshot() {
    Stream.of("one", "one-more").forEach(api::branch);
    double before = api.node().metric("refcache_database_queries_total", "kind=refs");

    api.get("/trees?filter=" + escape("ref.name == 'one'"))
        .body("references.name", equalTo(List.of("one")));

    assertThat(api.node().metric("refcache_database_queries_total", "kind=refs") - before)
        .isLessThanOrEqualTo(1);
  }

  @Test
  void filtersSelectOnEveryListing() {
    api.commit(
        api.branch("filtered"),
        namespace("db"),
        namespace("db", "x"),
        table("db", "t"),
        table("z"));
    String second = api.commit("filtered", table("db", "x", "u"));
    String namespaces =
        "entry.contentType == 'NAMESPACE' && size(entry.keyElements) == 2 && entry.encodedKey.startsWith('db.')";

    api.get("/trees/filtered/entries?filter=" + escape(namespaces))
        .body("entries.name.elements", equalTo(List.of(List.of("db", "x"))));
    api.get("/trees/-/diff/filtered?filter=" + escape("key.namespace == 'db.x'"))
        .body("diffs.key.elements", equalTo(List.of(List.of("db", "x", "u"))));
    api.get(
            "/trees/filtered/history?fetch=ALL&filter="
                + escape("operations.exists(op, op.name == 'u')"))
        .body("logEntries.commitMeta.hash", equalTo(List.of(second)));
    api.get(
            "/trees?fetch=ALL&filter="
                + escape("ref.name == 'filtered' && refMeta.numCommitsAhead == 2"))
        .body("references.metadata.commitMetaOfHEAD.hash", equalTo(List.of(second)));
    api.get(
            "/trees?filter="
                + escape("ref.name == 'filtered' && ref.metadata.numCommitsAhead == 2"))
        .body("references.hash", equalTo(List.of(second)));
  }

  @Test
  void tenThousandTablesAreCommittedAtOnceAndListedInOnePage() {
    List<ContentKey> keys =
        IntStream.range(10_000, 20_000).mapToObj(i -> ContentKey.of("t" + i)).toList();
    Operations commit =
        Api.commitOf(keys.stream().map(key -> table(key.getName())).toArray(Operation[]::new));
    var committed =
        body(api.post(api.commitPath(api.branch("large")), commit), CommitResponse.class);
    assertThat(committed.getAddedContents()).hasSize(keys.size());

    String path = "/trees/large/entries?content=true";
    ValidatableResponse compressed =
        RestAssured.get(api.node().apiUrl() + path)
            .then()
            .header("Content-Encoding", "gzip")
            .header("Transfer-Encoding", "chunked");
    ValidatableResponse plain = api.get(path).header("Content-Encoding", nullValue());

    EntriesResponse entries = body(compressed, EntriesResponse.class);
    assertThat(entries.getEntries().stream().map(EntriesResponse.Entry::getName).toList())
        .isEqualTo(keys);
    assertThat(entries.isHasMore()).isFalse();
    assertThat(Arrays.equals(plain.extract().asByteArray(), compressed.extract().asByteArray()))
        .isTrue();
    api.request()
        .header("If-None-Match", plain.extract().header("ETag"))
        .get(path)
        .then()
        .statusCode(304);
    var contents =
        body(
            api.post("/trees/large/contents", GetMultipleContentsRequest.of(keys)),
            GetMultipleContentsResponse.class);
    assertThat(contents.getContents()).hasSize(keys.size());
  }

  private static <T> T body(ValidatableResponse response, Class<T> type) {
    return NessieJson.read(response.statusCode(200).extract().asByteArray(), type);
  }

  private List<String> pages(String path, String items, Runnable betweenPages) {
    List<String> all = new ArrayList<>();
    var page = api.get(path).statusCode(200).extract().jsonPath();
    all.addAll(page.getList(items));
    while (page.getBoolean("hasMore")) {
      betweenPages.run();
      page =
          api.get(path + "&page-token=" + page.getString("token"))
              .statusCode(200)
              .extract()
              .jsonPath();
      all.addAll(page.getList(items));
    }
    return all;
  }
}

package io.refcache.api;

import static io.refcache.api.Api.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasSize;

import io.refcache.testing.NodeProcess;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.GetMultipleContentsRequest;

class CachedApiIT extends ApiContract {
  @Override
  NodeProcess start(NodeProcess node) {
    return node.set("refcache.audit.interval", "PT1H").start().awaitCaching();
  }

  @Test
  void aRepeatedReadIsAHitAndAsksTheDatabaseNothing() {
    api.commit(api.branch("hot"), table("t"));
    List<String> paths =
        List.of(
            "",
            "/hot",
            "/hot?fetch=ALL",
            "/cold",
            "/hot/contents/t",
            "/hot/entries",
            "/hot/history",
            "/hot/diff/-");
    Runnable reads =
        () -> {
          paths.forEach(
              path -> api.get("/trees" + path).statusCode(path.equals("/cold") ? 404 : 200));
          api.post("/trees/hot/contents", GetMultipleContentsRequest.of(ContentKey.of("t")))
              .statusCode(200);
        };
    reads.run();
    reads.run();
    double hits = resultHits();
    double queries = queries();

    reads.run();

    assertThat(resultHits() - hits).isEqualTo(paths.size() + 1);
    assertThat(queries()).isEqualTo(queries);
  }

  @Test
  void aResultOfACommitOutlivesTheMoveOfItsBranch() {
    String first = api.commit(api.branch("moving"), table("a"));
    api.get("/trees/moving/entries").statusCode(200);
    api.commit("moving", table("b"));
    double hits = resultHits();

    api.get("/trees/moving@" + first + "/entries").body("entries", hasSize(1));

    assertThat(resultHits() - hits).isEqualTo(1);
    api.get("/trees/moving/entries").body("entries", hasSize(2));
  }

  @Test
  void theTextOfABadFilterGoesToItsSenderAndNotToTheLog() {
    String answer =
        api.request().queryParam("filter", "ref.name%20forged").get("/trees").asString();

    assertThat(answer).contains("BAD_REQUEST", "forged");
    assertThat(api.node().log()).doesNotContain("forged");
  }

  private double resultHits() {
    return api.node().metric("refcache_cache_hits_total", "cache=results");
  }

  private double queries() {
    return api.node().metric("refcache_database_queries_total", "kind=refs")
        + api.node().metric("refcache_database_queries_total", "kind=objects");
  }
}

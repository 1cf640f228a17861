package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Usage counts on real nodes without Redis. */
class UsageIT extends ThreeNodes {
  private final TestClient api = A.api();
  private final TestClient usage = UsageLoad.usage(A.process());
  private final String table = branch + "-table";
  private final String onBranch = "?ref=" + branch;

  @Test
  void eachSuccessfulRequestThatResolvesARefByNameIsOneRead() {
    assertThat(usage.get("/refs/" + branch).ok().body())
        .startsWith("{\"reads\":0,\"commits\":0,\"lastRead\":null,\"lastCommit\":null");
    String tip = commit(A, table);
    Instant began = Instant.now().minusMillis(1);
    String etag = api.ref(branch).ok().header("ETag").orElseThrow();

    assertThat(api.withHeader("If-None-Match", etag).ref(branch).status()).isEqualTo(304);
    api.send("HEAD", "/trees/" + branch, null).ok();
    for (String path : List.of("/entries", "/history", "/recent-changes", "/diff/" + branch)) {
      api.get("/trees/" + branch + path).ok();
    }
    api.get("/trees/main/diff/" + branch).ok();
    api.get("/trees/" + branch + "@" + tip + "/entries").ok();
    api.post(
            "/trees?type=TAG&name=" + branch + "-tag",
            Map.of("type", "BRANCH", "name", branch, "hash", tip))
        .ok();
    assertThat(counts("/refs/" + branch)).containsExactly(10L, 1L);

    api.get("/trees").ok();
    api.get("/trees/@" + tip + "/entries").ok();
    assertThat(api.content(branch, "missing").status()).isEqualTo(404);
    assertThat(api.get("/trees/" + branch + "/entries?filter=(").status()).isEqualTo(400);
    assertThat(api.commitTable(branch, EMPTY, table).status()).isEqualTo(409);
    assertThat(counts("/refs/" + branch)).containsExactly(10L, 1L);
    assertThat(counts("/tables/" + table + onBranch)).containsExactly(0L, 1L);
    assertThat(Instant.parse(usage.get("/refs/" + branch).text("/lastRead")))
        .isBetween(began, Instant.now());
  }

  @Test
  void aTableCountsWhereverItIsReturnedOrChanged() {
    String tip = commit(A, table);
    String target = branch + "/target";
    api.createBranch(target, EMPTY).ok();
    var key = Map.of("elements", List.of(table));

    api.merge(target, EMPTY, branch, tip).ok();
    api.content(branch, table).ok();
    api.content(branch, table).ok();
    api.content("@" + tip, table).ok();
    api.content(target + "@", table).ok();
    api.get("/trees/" + branch + "/contents?key=" + table + "&key=missing").ok();
    api.post("/trees/" + branch + "/contents", Map.of("requestedKeys", List.of(key, key))).ok();
    var retried = api.withHeader("Idempotency-Key", "once");
    retried.commitTable(branch, tip, "other").ok();
    retried.commitTable(branch, tip, "other").ok();

    assertThat(counts("/tables/" + table + onBranch)).containsExactly(6L, 2L);
    assertThat(counts("/refs/" + branch)).containsExactly(5L, 2L);
    assertThat(counts("/refs/" + target)).containsExactly(1L, 1L);
    assertThat(counts("/refs/" + branch + "%2Ftarget/")).containsExactly(1L, 1L);
  }

  @Test
  void rankingsListTheBusiestAndTheIdlePageByPage() {
    List<String> tables = List.of(table + "1", table + "2", table + "3");
    api.commit(branch, EMPTY, "", tables.stream().map(key -> putTable(key, null, 1)).toList()).ok();
    api.createBranch(branch + "-unread", EMPTY).ok();
    api.content(branch, tables.get(2)).ok();
    TestClient other = UsageLoad.usage(B.process());

    eventually()
        .untilAsserted(
            () ->
                assertThat(
                        other.get("/busiest/tables" + onBranch).ok().json().findValuesAsText("key"))
                    .containsExactly(tables.get(2), tables.get(0), tables.get(1)));
    assertThat(other.get("/busiest/refs?max-records=10000").ok().json().findValuesAsText("name"))
        .contains(branch)
        .doesNotContain(branch + "-unread");
    assertThat(pages("/idle/refs?for=0s&max-records=2", "name"))
        .doesNotHaveDuplicates()
        .containsSubsequence(branch + "-unread", branch);
    assertThat(pages("/idle/refs?for=1%20D", "name")).isEmpty();

    String idleTables = "/idle/tables" + onBranch + "&max-records=1&for=";
    assertThat(pages(idleTables + "0s", "key")).isEqualTo(tables);
    DATABASE.execute("delete from usage_counts where name = '" + tables.get(1) + "'");
    assertThat(pages(idleTables + "P30D", "key")).containsExactly(tables.get(1));
  }

  @Test
  void theOpenApiDocumentNamesEachRouteAndTheFieldsOfItsAnswer() {
    commit(A, table);
    JsonNode document =
        new TestClient(A.process().url()).get("/nessie-openapi/openapi.json").ok().json();
    List<String> routes =
        document
            .path("paths")
            .propertyStream()
            .map(Map.Entry::getKey)
            .filter(route -> route.startsWith("/usage/"))
            .toList();

    assertThat(routes).hasSize(6);
    assertThat(document.at("/paths/~1usage~1idle~1tables/get/parameters")).hasSize(4);
    for (String route : routes) {
      String path =
          route.substring("/usage".length()).replace("{name}", branch).replace("{key}", table);
      JsonNode described = document.path("paths").path(route).at("/get/responses/200");
      eventually()
          .untilAsserted(
              () ->
                  assertThat(
                          fieldsOf(
                              usage.get(path + onBranch + "&for=0s&max-records=1").ok().json()))
                      .contains("reads")
                      .isSubsetOf(declaredFields(document, described).toList()));
    }
  }

  @Test
  void badRequestsNameTheirCause() {
    assertRefused("/refs/no-such-ref", 404, "'no-such-ref' not found");
    assertRefused("/refs/main@" + EMPTY, 400, "without a hash");
    assertRefused("/refs/main;x", 400, "main;x");
    assertRefused("/tables/no;such", 404, "no table 'no;such'");
    assertRefused("/tables/no.such", 404, "no table 'no.such' on 'main'");
    assertRefused("/tables/a..b", 400, "empty element");
    assertRefused("/idle/refs", 400, "needs a duration");
    assertRefused("/idle/refs?for=30", 400, "with a unit");
    assertRefused("/idle/refs?for=soon", 400, "soon");
    assertRefused("/idle/refs?for=1d&page-token=eA", 400, "page-token");
    assertRefused("/idle/tables?for=401d", 400, "400d at most");
    assertRefused("/busiest/refs?max-records=-1", 400, "0 or more");
    assertRefused("/busiest", 404, "no route GET /api/usage/busiest");
    assertThat(usage.post("/refs/main", null).status()).isEqualTo(405);
  }

  @Test
  void countsAreExactAcrossACrashOfTheDatabaseUnderLoad() {
    List<NodeProcess> nodes = NODES.stream().map(ProxiedNode::process).toList();
    var load = new UsageLoad(A.process(), branch);
    try (var clients = new Clients()) {
      clients.repeat(3, () -> load.read(nodes)).repeat(1, () -> load.commit(nodes));
      load.awaitReads(150);
      long before = load.reads();
      eventually().until(() -> load.ofBranch(B.process()).path("reads").asLong() >= before);

      SERVER.crash();
      eventually().until(() -> B.metric("refcache_usage_waiting") > 0);
      assertThat(load.ofBranch(B.process()).path("partial").asBoolean()).isTrue();
      assertThat(load.ofBranch(B.process()).path("reads").asLong()).isGreaterThanOrEqualTo(before);
      assertThat(usage.get("/busiest/refs").status()).isEqualTo(503);

      SERVER.start();
      nodes.forEach(NodeProcess::awaitCaching);
      load.awaitReads(150);
    }

    load.awaitStoredIn(DATABASE);
    load.awaitReportedBy(C.process());
    eventually().until(() -> NODES.stream().allMatch(n -> n.metric("refcache_usage_waiting") == 0));
  }

  private List<Long> counts(String path) {
    JsonNode json = usage.get(path).ok().json();
    return List.of(json.path("reads").asLong(), json.path("commits").asLong());
  }

  private List<String> pages(String path, String field) {
    JsonNode page = usage.get(path).ok().json();
    List<String> values = new ArrayList<>(page.findValuesAsText(field));
    while (page.path("hasMore").asBoolean()) {
      page = usage.get(path + "&page-token=" + page.path("token").asText()).ok().json();
      values.addAll(page.findValuesAsText(field));
    }
    return values;
  }

  private static Stream<String> fieldsOf(JsonNode answer) {
    return Stream.concat(
        answer.propertyStream().map(Map.Entry::getKey),
        answer.valueStream().flatMap(UsageIT::fieldsOf));
  }

  private static Stream<String> declaredFields(JsonNode document, JsonNode part) {
    if (part.has("$ref")) {
      return declaredFields(document, document.requiredAt(part.get("$ref").asText().substring(1)));
    }
    return Stream.concat(
        part.path("properties").propertyStream().map(Map.Entry::getKey),
        part.valueStream().flatMap(child -> declaredFields(document, child)));
  }

  private void assertRefused(String path, int status, String cause) {
    Reply reply = usage.get(path);
    assertThat(reply.status()).as("%s: %s", path, reply).isEqualTo(status);
    assertThat(reply.text("/message")).contains(cause);
  }
}

package io.refcache.api.nessie.v1;

import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What Nessie's suite does not ask of API v1: the cache, the rules and the limits. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class VersionOneIT {
  private static final String RULES = "nessie.server.authorization.rules.";

  private final TestDatabase database = TestDatabase.create();
  private final NodeProcess writer =
      new NodeProcess(database).set("refcache.limits.max-operations", 5);
  private final NodeProcess ruled =
      new NodeProcess(database)
          .set("nessie.server.authorization.enabled", true)
          .set(
              RULES + "read",
              "api.apiVersion == 1 && ref != 'hidden' && !path.startsWith('secret') && op in ['VIEW_REFERENCE', 'READ_ENTRIES', 'READ_CONTENT_KEY', 'READ_ENTITY_VALUE']");
  private TestClient v1;
  private TestClient reader;

  @BeforeAll
  void start() {
    NodeProcess.startAll(writer, ruled);
    v1 = new TestClient(writer.awaitCaching().url() + "/api/v1");
    reader = new TestClient(ruled.awaitCaching().url() + "/api/v1");
  }

  @AfterAll
  void stop() {
    writer.close();
    ruled.close();
  }

  @Test
  void aHitMakesNoQueryAndACommitOnAnotherNodeShowsAtOnce() {
    String tip = writer.api().commitTable(branch("fresh"), EMPTY, "t").hash();
    String id = reader.get("/contents/t?ref=fresh").ok().text("/id");

    for (int snapshot = 2; snapshot < 30; snapshot++) {
      tip =
          v1.post(
                  "/trees/branch/fresh/commit?expectedHash=" + tip,
                  commit(putTable("t", id, snapshot)))
              .ok()
              .text("/hash");
      assertThat(reader.get("/contents/t?ref=fresh").ok().json().get("snapshotId").asInt())
          .isEqualTo(snapshot);
    }
    await()
        .untilAsserted(
            () -> {
              double misses = ruled.metric("refcache_cache_misses_total");
              reader.get("/contents/t?ref=fresh").ok();
              assertThat(ruled.metric("refcache_cache_misses_total")).isEqualTo(misses);
            });
  }

  @Test
  void eachVersionGetsItsOwnBodyFromTheCache() {
    writer.api().commitTable(branch("shapes"), EMPTY, "t").ok();

    for (int round = 0; round < 2; round++) {
      assertThat(v1.get("/trees/tree/shapes/entries").ok().body())
          .doesNotContain("effectiveReference", "contentId");
      assertThat(writer.api().get("/trees/shapes/entries").ok().body())
          .contains("effectiveReference", "contentId");
    }
  }

  @Test
  void theRulesApplyAndKnowTheVersion() {
    branch("hidden");
    for (String name : List.of("open", "secret")) {
      v1.send("PUT", "/namespaces/namespace/main/" + name, namespace(name)).ok();
    }

    assertThat(reader.get("/namespaces/main").ok().body())
        .contains("open")
        .doesNotContain("secret");
    assertThat(reader.get("/trees").ok().body()).contains("main").doesNotContain("hidden");
    assertThat(reader.get("/trees/tree/main/entries?namespaceDepth=1").ok().body())
        .contains("open")
        .doesNotContain("secret");
    assertThat(
            List.of(
                reader.get("/namespaces/namespace/main/secret"),
                reader.get("/contents/secret"),
                reader.get("/trees/tree/hidden"),
                reader.get("/diffs/main...hidden"),
                reader.get("/trees/tree/main/log"),
                reader.send("DELETE", "/namespaces/namespace/main/open", null),
                reader.send("PUT", "/namespaces/namespace/main/more", namespace("more")),
                reader.post("/trees/tree", Map.of("type", "TAG", "name", "t", "hash", EMPTY)),
                ruled.api().ref("main")))
        .allSatisfy(reply -> assertThat(reply.status()).as(reply.body()).isEqualTo(403));
  }

  @Test
  void aRetryWithItsKeyGetsTheFirstAnswer() {
    TestClient keyed = v1.withHeader("Idempotency-Key", "one");
    var tag = Map.of("type", "TAG", "name", "once", "hash", EMPTY);
    String path = "/namespaces/namespace/" + branch("retried") + "/db";

    assertThat(keyed.post("/trees/tree", tag).ok().body())
        .isEqualTo(keyed.post("/trees/tree", tag).ok().body());
    assertThat(
            keyed
                .post("/trees/tree", Map.of("type", "BRANCH", "name", "once", "hash", EMPTY))
                .body())
        .contains("different request");
    assertThat(keyed.send("PUT", path, namespace("db")).ok().body())
        .isEqualTo(keyed.send("PUT", path, namespace("db")).ok().body())
        .isEqualTo(v1.get(path).ok().body());
    assertThat(v1.send("PUT", path, namespace("db")).text("/errorCode"))
        .isEqualTo("NAMESPACE_ALREADY_EXISTS");
  }

  @Test
  void limitsAndMistakesAreNamedInItsOwnWords() {
    Object[] six = IntStream.range(0, 6).mapToObj(i -> putTable("t" + i, null, 1)).toArray();
    String merge = "/trees/branch/main/merge?expectedHash=" + EMPTY;

    assertThat(v1.post("/trees/branch/main/commit?expectedHash=" + EMPTY, commit(six)).body())
        .contains("1 to 5 items");
    assertThat(v1.get("/trees?maxRecords=many").body()).contains("'maxRecords' must be");
    assertThat(
            v1.post(merge, Map.of("fromRefName", "main", "fromHash", EMPTY, "dry_run", true))
                .body())
        .contains("Unrecognized field", "$.dry_run");
    assertThat(v1.post("/trees/tree", Map.of("type", "TAG", "name", "x".repeat(5000))).status())
        .isEqualTo(413);
    assertThat(v1.post("/trees/tree", Map.of("type", "TAG", "name", "x".repeat(4000))).status())
        .isEqualTo(400);
  }

  private String branch(String name) {
    v1.post("/trees/tree", Map.of("type", "BRANCH", "name", name, "hash", EMPTY)).ok();
    return name;
  }

  private static Object commit(Object... operations) {
    return Map.of("commitMeta", Map.of("message", "m"), "operations", operations);
  }

  private static Object namespace(String name) {
    return Map.of("type", "NAMESPACE", "elements", List.of(name));
  }
}

package io.refcache.release;

import static io.refcache.release.Documents.assertKeepsFields;
import static io.refcache.release.Pair.eventually;
import static io.refcache.testing.JsonClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.JsonClient;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.Reply;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What passes between the nodes, directly and through Redis, and what they tell an operator. A busy
 * machine can make a call time out, so a round that depends on one is repeated.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MixedClusterIT {
  @AutoClose private Pair pair;
  @AutoClose private RedisProcess redis;

  @BeforeAll
  void start() {
    pair = Pair.create();
    redis = new RedisProcess();
    pair.nodes().forEach(node -> redis.settings().forEach(node::set));
    pair.start();
    // Gives the status page a busy ref and an idle one.
    pair.released().api().createBranch("idle", EMPTY).ok();
    pair.nodes().forEach(node -> node.api().head(newBranch(node)));
    pair.database()
        .execute(
            "update refs set created_at = now() - interval '1 day' where name = 'idle'; delete from ref_log where name = 'idle'");
  }

  @Test
  void eachAcknowledgesTheHoldsOfTheOtherAndGoesOnCaching() {
    pair.bothWays(
        (writer, reader) ->
            eventually()
                .until(
                    () -> {
                      String branch = newBranch(writer);
                      reader.awaitCaching().api().head(branch);
                      double stalls = writer.metric("refcache_write_stalls_total");
                      double holds = reader.metric("refcache_holds_received_total");

                      String tip = writer.api().commitTable(branch, EMPTY, "table").hash();

                      assertThat(reader.api().head(branch)).isEqualTo(tip);
                      eventually().until(() -> reader.metric("refcache_holds_active") == 0);
                      return reader.metric("refcache_holds_received_total") > holds
                          && writer.metric("refcache_write_stalls_total") == stalls
                          && reader.metric("refcache_caching") == 1;
                    }));
  }

  /** History is left out: its version was raised, so the release must not share it. */
  @Test
  void eachReadsFromRedisWhatTheOtherWrote() {
    pair.bothWays(
        (writer, reader) ->
            eventually()
                .untilAsserted(
                    () -> {
                      String branch = newBranch(writer);
                      writer.api().commitTable(branch, EMPTY, branch).ok();
                      List<String> paths =
                          Stream.of("/entries", "/diff/main", "/contents?key=" + branch)
                              .map(route -> "/trees/" + branch + route)
                              .toList();
                      double written = results(writer, "writes", "written");
                      List<String> answers =
                          paths.stream().map(path -> writer.api().get(path).ok().body()).toList();
                      eventually()
                          .until(
                              () -> results(writer, "writes", "written") >= written + paths.size());
                      double hits = results(reader, "reads", "hit");
                      double queries =
                          reader.metric("refcache_database_queries_total", "kind=objects");

                      assertThat(paths.stream().map(path -> reader.api().get(path).body()))
                          .isEqualTo(answers);
                      reader.api().content(branch, branch).ok();

                      assertThat(results(reader, "reads", "hit")).isEqualTo(hits + paths.size());
                      assertThat(reader.metric("refcache_database_queries_total", "kind=objects"))
                          .isEqualTo(queries);
                    }));
  }

  @Test
  void aCallerOfBothIsCountedAsOne() {
    String branch = newBranch(pair.released());
    pair.nodes().forEach(node -> node.api().head(branch));
    for (NodeProcess node : pair.nodes()) {
      eventually()
          .untilAsserted(
              () -> {
                Reply usage = new JsonClient(node.url()).get("/api/usage/refs/" + branch).ok();
                assertThat(usage.text("/reads")).isEqualTo("2");
                assertThat(usage.text("/callers/0/requests")).isEqualTo("2");
                assertThat(usage.text("/distinctCallers/0/callers")).isEqualTo("1");
              });
    }
  }

  @Test
  void anAnonymousIdempotencyKeyGivenToOneReplaysOnTheOther() {
    pair.bothWays((one, other) -> Receipts.assertReplayed(one.api(), other.api()));
  }

  @Test
  void eachShowsTheReportOfTheOther() {
    for (NodeProcess node : pair.nodes()) {
      eventually()
          .untilAsserted(
              () -> {
                JsonNode status = node.management().get("/status/cluster.json").ok().json();
                assertThat(status.findValuesAsText("state")).containsExactly("CACHING", "CACHING");
                assertThat(status.findValues("history")).hasSize(2).noneMatch(JsonNode::isEmpty);
              });
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"/status/cluster.json", "/status/refs.json", "/q/health/ready", "/q/health/live"})
  void aStatusDocumentKeepsItsFields(String path) {
    eventually()
        .untilAsserted(
            () -> {
              JsonNode released = pair.released().management().get(path).ok().json();
              assertThat(
                      Stream.of("busiest", "idle", "history")
                          .flatMap(list -> released.findValues(list).stream()))
                  .noneMatch(JsonNode::isEmpty);
              assertKeepsFields(path, released, pair.current().management().get(path).ok().json());
            });
  }

  @Test
  void theMetricsOfRedisAreKept() {
    pair.assertKeepsMetrics();
  }

  private static double results(NodeProcess node, String action, String outcome) {
    return node.metric(
        "refcache_shared_" + action + "_total", "cache=results", "outcome=" + outcome);
  }

  private static String newBranch(NodeProcess node) {
    String name = "branch-" + UUID.randomUUID();
    node.api().createBranch(name, EMPTY).ok();
    return name;
  }
}

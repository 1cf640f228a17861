package io.refcache.release;

import static io.refcache.release.Documents.assertKeepsFields;
import static io.refcache.release.Pair.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.RedisProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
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
                          Stream.of("/entries", "/history", "/diff/main", "/contents?key=" + branch)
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
  void eachWritesAndMergesTheTablesOfTheOther() {
    pair.bothWays(
        (one, other) -> {
          String target = newBranch(one);
          String source = target + "-source";
          var name = TableIdentifier.of("db", "t");
          var catalog = Rest.catalog(one.url() + "/iceberg/" + target);
          catalog.createNamespace(name.namespace());
          catalog.createTable(name, Engine.SCHEMA);
          append(other, target, 1);
          one.api().createBranch(source, one.api().head(target)).ok();
          append(one, source, 2);
          table(one, source).updateSchema().addColumn("extra", Types.LongType.get()).commit();
          append(other, target, 3);

          other.api().merge(target, one.api().head(target), source, one.api().head(source)).ok();
          append(one, target, 4);

          for (NodeProcess node : pair.nodes()) {
            Table merged = table(node, target);
            assertThat(merged.schema().findField("extra")).isNotNull();
            assertThat(new Engine(merged).rows())
                .map(row -> row.getField("key"))
                .containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
          }
        });
  }

  @Test
  void aRestCommitThatIsSentAgainToTheOtherLandsOnce() {
    pair.bothWays(
        (one, other) -> {
          String branch = newBranch(one);
          Rest.client(one, branch).post("/namespaces", Rest.namespace("db")).ok();
          String key = UUID.randomUUID().toString();
          List<String> files =
              Stream.of(one, other)
                  .map(node -> Rest.client(node, branch).withHeader("Idempotency-Key", key))
                  .map(rest -> rest.post("/namespaces/db/tables", Rest.table("t")).ok())
                  .map(answer -> answer.text("/metadata-location"))
                  .toList();

          assertThat(files.get(1)).isEqualTo(files.get(0));
          assertThat(other.api().messages(branch)).hasSize(2);
        });
  }

  @Test
  void aCallerOfBothIsCountedAsOne() {
    String branch = newBranch(pair.released());
    pair.nodes().forEach(node -> node.api().head(branch));
    for (NodeProcess node : pair.nodes()) {
      eventually()
          .untilAsserted(
              () -> {
                Reply usage = new TestClient(node.url()).get("/api/usage/refs/" + branch).ok();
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
                assertThat(status.findValues("history"))
                    .filteredOn(JsonNode::isArray)
                    .hasSize(2)
                    .noneMatch(JsonNode::isEmpty);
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

  private static Table table(NodeProcess node, String branch) {
    return Rest.catalog(node.url() + "/iceberg/" + branch).loadTable(TableIdentifier.of("db", "t"));
  }

  private static void append(NodeProcess node, String branch, long key) {
    var engine = new Engine(table(node, branch));
    engine.append(List.of(engine.row(key, key)));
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

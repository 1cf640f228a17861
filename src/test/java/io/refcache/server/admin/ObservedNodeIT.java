package io.refcache.server.admin;

import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Browser;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import io.refcache.testing.TraceCollector;
import io.refcache.testing.TraceCollector.Span;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator sees of a node that has sign-in, JSON logs and traces. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ObservedNodeIT {
  private static final String CLIENT_SPAN = "00f067aa0ba902b7";

  private final TestIssuer issuer = new TestIssuer();
  private final TraceCollector collector = new TraceCollector();
  private final TestDatabase database = TestDatabase.create();
  private final NodeProcess node = issuer.protect(new NodeProcess(database));
  private final String adminToken = issuer.token("ada", "admins");
  private final TestClient admin = node.api().withHeader("Authorization", "Bearer " + adminToken);

  @BeforeAll
  void start() {
    node.set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("warehouse"))
        .set("nessie.server.authorization.enabled", true)
        .set("nessie.server.authorization.rules.admins", "'admins' in roles")
        .set(
            "nessie.server.authorization.rules.open",
            "op == 'VIEW_REFERENCE' && ref.startsWith('open-') && role != 'guest'")
        .set("quarkus.log.console.json.enabled", true)
        .set("refcache.traces.endpoint", collector.url() + "/v1/traces")
        .set("refcache.traces.sample-ratio", 0)
        .environment("OTEL_BSP_SCHEDULE_DELAY", "50")
        .environment("OTEL_RESOURCE_ATTRIBUTES", "team=data")
        .start()
        .awaitCaching();
  }

  @AfterAll
  void stop() {
    node.close();
    collector.close();
    issuer.close();
  }

  @Test
  void theStatusPageNamesOnlyTheRefsThatATokenMayView() {
    for (String name : List.of("open-busy", "closed-busy", "open-idle", "closed-idle")) {
      admin.createBranch(name, EMPTY).ok();
    }
    admin.head("open-busy");
    admin.head("closed-busy");
    database.execute(
        "update refs set created_at = now() - interval '1 day' where name like '%-idle';"
            + "delete from ref_log where name like '%-idle'");

    try (var browser = new Browser()) {
      browser.open("http://127.0.0.1:" + node.managementPort() + "/status");
      browser.eventually(
          () -> assertThat(page(browser)).contains("The node is caching", "Bearer token"));
      assertThat(page(browser)).doesNotContain("open-", "closed-");

      browser.enter("#token", "not.a.token");
      browser.eventually(() -> assertThat(page(browser)).contains("That token was refused"));

      // The admin's answer is kept for a while, and must not serve the next caller.
      await()
          .pollInterval(Duration.ofMillis(200))
          .untilAsserted(
              () -> assertThat(refs(adminToken).body()).contains("closed-busy", "closed-idle"));
      browser.enter("#token", " \"Bearer " + issuer.token("bob") + "\" ");
      browser.eventually(
          () -> {
            assertThat(browser.texts("#busiest tr")).containsExactly("open-busy 1 0");
            assertThat(browser.texts("#idle tr")).containsExactly("open-idle 0 1 d");
            assertThat(browser.text("#idle-note"))
                .isEqualTo("Only refs that you may view are listed.");
          });

      browser.open("http://127.0.0.1:" + node.managementPort() + "/status");
      browser.eventually(() -> assertThat(page(browser)).contains("Bearer token"));
      browser.enter("#token", issuer.token("guest"));
      browser.eventually(
          () ->
              assertThat(browser.text("#busiest-note"))
                  .isEqualTo("No ref that you may view has been used yet."));
    }
    assertThat(node.management().get("/status/refs.json").status()).isEqualTo(401);
  }

  @Test
  void aCommitContinuesTheClientsTraceDownToTheDatabase() {
    String trace = newTrace();
    admin.createBranch("written", EMPTY).ok();

    traced(admin, trace).commitTable("written", EMPTY, "table").ok();

    Span request = awaitSpan(trace, "POST commit");
    Span change = awaitSpan(trace, "change refs");
    assertThat(request.parent()).isEqualTo(CLIENT_SPAN);
    assertThat(change.parent()).isEqualTo(request.id());
    assertThat(awaitSpan(trace, "postgresql change").parent()).isEqualTo(change.id());
    assertThat(awaitSpan(trace, "postgresql change").attributes())
        .containsEntry("db.system.name", "postgresql");
    assertThat(request.failed()).isFalse();
    assertThat(request.attributes())
        .doesNotContainKey("error.type")
        .containsEntry("http.route", "/api/v2/trees/{branch}/history/commit")
        .containsEntry("http.response.status_code", "200")
        .containsEntry("url.path", "/api/v2/trees/written@" + EMPTY + "/history/commit")
        .containsEntry("service.name", "refcache")
        .containsEntry("team", "data");
    assertThat(collector.spans().toString()).doesNotContain(adminToken);
  }

  @Test
  void onlyAMissHasAStepAndOnlySampledRequestsHaveSpans() {
    String miss = newTrace();
    String hit = newTrace();

    traced(admin, miss).ref("absent");
    admin.ref("unsampled");
    traced(admin, hit).ref("absent");

    assertThat(awaitSpan(miss, "postgresql refs").parent())
        .isEqualTo(awaitSpan(miss, "GET reference").id());
    assertThat(awaitSpan(hit, "GET reference").attributes())
        .containsEntry("http.response.status_code", "404");
    assertThat(collector.spans())
        .noneMatch(span -> span.toString().contains("unsampled"))
        .noneMatch(span -> span.parent().isEmpty())
        .filteredOn(span -> span.trace().equals(hit))
        .hasSize(1);
  }

  @Test
  void aRefusalAndAFailureAreTraced() {
    String refused = newTrace();
    String failed = newTrace();

    traced(node.api(), refused).ref("main");
    database.execute("alter table ref_log rename to mislaid");
    try {
      traced(admin, failed).get("/trees/main/recent-changes");
    } finally {
      database.execute("alter table mislaid rename to ref_log");
    }

    assertThat(awaitSpan(refused, "GET").attributes())
        .containsEntry("http.response.status_code", "401");
    assertThat(awaitSpan(failed, "GET recent_changes").failed()).isTrue();
    assertThat(awaitSpan(failed, "GET recent_changes").attributes())
        .containsEntry("error.type", "503");
    assertThat(collector.spans())
        .filteredOn(span -> span.trace().equals(failed) && span.name().startsWith("post"))
        .anyMatch(span -> span.failed() && "42P01".equals(span.attributes().get("error.type")));
  }

  @ParameterizedTest
  @CsvSource({
    "/api/v2/trees/main/contents/a.b, GET content, /api/v2/trees/{ref}/contents/{key}",
    "/api/v2/trees/main/nothing, GET unknown,",
    "/api/v2/config, GET, /api/v2/config",
    "/api/v2/config/repository, GET, /api/v2/config/repository",
    "/api/usage/refs/main, GET, /api/usage/refs/{name}",
    "/api/usage/busiest/refs, GET, /api/usage/busiest/refs",
    "/api/usage/nothing, GET,",
    "/nothing, GET,",
  })
  void aSpanHasTheRouteThatMatched(String path, String name, String route) {
    String trace = newTrace();

    traced(new TestClient(node.url()).withHeader("Authorization", "Bearer " + adminToken), trace)
        .get(path);

    assertThat(awaitSpan(trace, name).attributes().get("http.route")).isEqualTo(route);
  }

  @Test
  void anIcebergCommitIsTracedDownToTheStorage() {
    String trace = newTrace();
    admin.createBranch("lake", EMPTY).ok();
    TestClient rest = Rest.client(node, "lake").withHeader("Authorization", "Bearer " + adminToken);
    rest.post("/namespaces", Rest.namespace("db")).ok();
    traced(rest, trace).post("/namespaces/db/tables", Rest.table("t")).ok();

    Span request = awaitSpan(trace, "POST iceberg_create_table");
    assertThat(request.attributes())
        .containsEntry("http.route", "/iceberg/v1/{prefix}/namespaces/{namespace}/tables");
    assertThat(awaitSpan(trace, "storage write").parent()).isEqualTo(request.id());
  }

  @Test
  void aWrongVariableOfTheSdkStopsTheStart() {
    try (var wrong = new NodeProcess(database).set("refcache.traces.endpoint", collector.url())) {
      wrong.environment("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc");

      assertThat(wrong.launch().awaitExit()).isNotZero();
      assertThat(wrong.log())
          .contains("gRPC is not supported", "OTEL_EXPORTER_OTLP_PROTOCOL")
          .doesNotContain("\tat ", "Exception");
    }
  }

  @Test
  void everyLineOfTheLogIsOneJsonRecord() throws IOException {
    node.management().post("/refcache/flush", null);
    await().until(() -> node.log().contains("Refused a management call"));
    var json = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    var records = json.createArrayNode();
    for (String line : node.log().lines().toList()) {
      records.add(json.readTree(line));
    }

    assertThat(records)
        .allMatch(record -> record.has("timestamp") && record.has("loggerName"))
        .map(ObservedNodeIT::summary)
        .anyMatch(text -> text.startsWith("INFO refcache") && text.contains("started"))
        .anyMatch(text -> text.startsWith("WARN Refused a management call"))
        .noneMatch(text -> text.contains("Unrecognized"));
  }

  private static String summary(JsonNode record) {
    return record.path("level").asText() + " " + record.path("message").asText();
  }

  private static String page(Browser browser) {
    return browser.texts("body").get(0);
  }

  private Reply refs(String token) {
    return node.management()
        .withHeader("Authorization", "Bearer " + token)
        .get("/status/refs.json");
  }

  private static String newTrace() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  private static TestClient traced(TestClient client, String trace) {
    return client.withHeader("traceparent", "00-" + trace + "-" + CLIENT_SPAN + "-01");
  }

  private Span awaitSpan(String trace, String name) {
    return await()
        .until(
            () -> collector.spans().stream().filter(span -> span.trace().equals(trace)).toList(),
            spans -> spans.stream().anyMatch(span -> span.name().equals(name)))
        .stream()
        .filter(span -> span.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}

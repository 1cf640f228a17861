package io.refcache.release;

import static io.refcache.release.Documents.assertKeepsValues;
import static io.refcache.release.Pair.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestIssuer;
import io.refcache.testing.TraceCollector;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The public port, with sign-in. With Redis, one node would just repeat the other's answers. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ReleasedApiIT {
  @AutoClose private final TestIssuer issuer = new TestIssuer();
  @AutoClose private final TraceCollector releasedSpans = new TraceCollector();
  @AutoClose private final TraceCollector currentSpans = new TraceCollector();
  @AutoClose private Pair pair;
  private final String admin = "Bearer " + issuer.token("ada", "admins");
  private String base;
  private String tip;
  private String side;

  @BeforeAll
  void start() {
    pair = Pair.create();
    for (NodeProcess node : pair.nodes()) {
      issuer
          .protect(node)
          .set("nessie.server.authorization.enabled", true)
          .set("nessie.server.authorization.rules.admins", "'admins' in roles")
          .set("nessie.server.authorization.rules.guests", "op == 'VIEW_REFERENCE' && ref == 'v1'")
          .set(
              "refcache.traces.endpoint",
              (node == pair.released() ? releasedSpans : currentSpans).url())
          .environment("OTEL_BSP_SCHEDULE_DELAY", "50");
    }
    pair.start();

    TestClient api = api(pair.released());
    List<?> first =
        List.of(
            putNamespace("db"),
            putNamespace("db", "v1.2"),
            putTable("db.a", null, 1),
            putTable("db.b", null, 1));
    base = api.commit("main", EMPTY, "base", first).hash();
    api.post("/trees?type=TAG&name=v1", Map.of("type", "DETACHED", "hash", base)).ok();
    api.createBranch("v1-branch", base).ok();
    api.createBranch("etl/side", base).ok();
    side = api.commitTable("etl%2Fside", base, "db.c").hash();
    tip =
        api(pair.current())
            .commitTable("main", api.commitTable("main", base, "db.d").hash(), "db.c")
            .hash();
    var config = Map.of("type", "GARBAGE_COLLECTOR", "defaultCutoffPolicy", "10");
    api.post("/config/repository", Map.of("config", config)).ok();

    createThroughRest(pair.released(), "rest");
    createThroughRest(pair.current(), "rest-too");
  }

  private void createThroughRest(NodeProcess node, String branch) {
    api(node).createBranch(branch, base).ok();
    var catalog = Rest.catalog(node.url() + "/iceberg/" + branch, "header.Authorization", admin);
    var engine = new Engine(catalog.createTable(TableIdentifier.of("db", "t"), Engine.SCHEMA));
    engine.append(List.of(engine.row(1, 1)));
    engine.append(List.of(engine.row(2, 2)));
    catalog
        .buildView(TableIdentifier.of("db", "v"))
        .withSchema(Engine.SCHEMA)
        .withDefaultNamespace(Namespace.of("db"))
        .withQuery("spark", "select * from t")
        .create();
  }

  static List<String> requests() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/release/requests.txt")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("requests")
  void aRequestGetsTheSameAnswer(String line) {
    String[] words =
        line.replace("BASE", base).replace("TIP", tip).replace("SIDE", side).split(" ", 4);
    Function<TestClient, Reply> request =
        root -> root.send(words[1], words[2], words.length > 3 ? words[3] : null);

    Reply answer = assertSame(line, Integer.parseInt(words[0]), request);

    if (words[1].equals("GET")) {
      // An answer that has grown has another tag.
      Reply released = request.apply(root(pair.released()));
      released
          .header("ETag")
          .filter(tag -> released.body().equals(answer.body()))
          .ifPresent(
              tag ->
                  assertSame(
                      line, 304, root -> request.apply(root.withHeader("If-None-Match", tag))));
    }
  }

  @Test
  void headersHaveTheSameEffects() {
    String main = "/api/v2/trees/main";
    String guest = "Bearer " + issuer.token("guest");
    assertThat(assertSame("a tag", 200, root -> root.get(main)).header("ETag")).isPresent();
    assertSame("no token", 401, root -> root.withHeader("Authorization", "").get(main));
    assertSame("a bad token", 401, root -> root.withHeader("Authorization", "Bearer x").get(main));
    assertSame("a hidden ref", 403, root -> root.withHeader("Authorization", guest).get(main));
    assertSame(
        "a guest's list",
        200,
        root -> root.withHeader("Authorization", guest).get("/api/v2/trees"));
    assertSame(
        "no JSON",
        415,
        root -> root.withHeader("Content-Type", "text/plain").post(main + "/contents", "{}"));
    assertSame(
        "a large body",
        413,
        root -> root.post("/api/v2/config/repository", " ".repeat((1 << 20) + 1)));
    Reply plain =
        assertSame(
            "an older client",
            404,
            root -> root.withHeader("Nessie-Client-Spec", "1").get(main + "/contents/absent"));
    assertThat(plain.json().has("errorDetails")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "/api/v2/trees?max-records=1, page-token, token",
    "/api/v2/trees/main/entries?max-records=1, page-token, token",
    "/api/v2/trees/main/history?max-records=1, page-token, token",
    "/api/v2/trees/main/diff/etl%2Fside?max-records=1, page-token, token",
    "/api/v1/trees?maxRecords=1, pageToken, token",
    "/api/v1/trees/tree/main/log?maxRecords=1, pageToken, token",
    "/api/diff?to=rest&max-records=1, page-token, token",
    "/api/children?namespace=db&max-records=1, first, next",
    "/iceberg/v1/rest/namespaces/db/tables?pageSize=1, pageToken, next-page-token"
  })
  void eachTakesThePageTokensOfTheOther(String listing, String parameter, String field) {
    String path = listing + "&" + parameter + "=";
    pair.bothWays(
        (one, other) -> {
          String next = path + root(one).get(path).ok().text("/" + field);
          assertSame(next, 200, root -> root.get(next));
        });
  }

  @Test
  void anIdempotencyKeyGivenToOneReplaysOnTheOther() {
    pair.bothWays((one, other) -> Receipts.assertReplayed(api(one), api(other)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "refs/main",
        "tables/db.a",
        "busiest/refs",
        "busiest/tables",
        "idle/refs?for=1ms",
        "idle/tables?for=1ms"
      })
  void usageIsCountedTogether(String route) {
    String path = "/api/usage/" + route;
    pair.nodes().forEach(node -> api(node).content("main", "db.a").ok());
    eventually()
        .untilAsserted(
            () ->
                assertKeepsValues(
                    path,
                    root(pair.released()).get(path).ok().json(),
                    root(pair.current()).get(path).ok().json()));
  }

  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aWatchGivesTheSameEvents() throws Exception {
    api(pair.released()).createBranch("watched", base).ok();
    var streams = new ArrayList<Iterator<String>>();
    for (NodeProcess node : pair.nodes()) {
      var watch =
          HttpRequest.newBuilder(URI.create(node.apiUrl() + "/trees/watched/watch"))
              .header("Authorization", admin);
      var client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .proxy(HttpClient.Builder.NO_PROXY)
              .build();
      streams.add(
          client
              .send(watch.build(), BodyHandlers.ofLines())
              .body()
              .filter(line -> line.matches("\\w+:.*"))
              .iterator());
    }
    assertSameLines(streams, "event: reference", "id: " + base, "data: ");
    api(pair.current()).assign("watched", base, tip).ok();
    assertSameLines(streams, "event: reference", "id: " + tip, "data: ");
    api(pair.released()).delete("watched", tip).ok();
    assertSameLines(streams, "event: deleted", "data: ");
  }

  @Test
  void theOpenApiDocumentKeepsItsRoutes() {
    List<JsonNode> documents =
        pair.nodes().stream()
            .map(node -> root(node).get("/nessie-openapi/openapi.json").ok().json().path("paths"))
            .toList();
    assertThat(documents.get(1).properties().stream().map(Map.Entry::getKey))
        .containsAll(documents.get(0).properties().stream().map(Map.Entry::getKey).toList());
    for (String field : List.of("operationId", "name", "in")) {
      assertThat(documents.get(1).findValuesAsText(field))
          .containsAll(documents.get(0).findValuesAsText(field));
    }
    assertThat(names(releasedSpans)).contains("POST commit", "change refs", "postgresql change");
    eventually()
        .untilAsserted(() -> assertThat(names(currentSpans)).containsAll(names(releasedSpans)));
    pair.assertKeepsMetrics();
  }

  /** A success must be equal where clients reject new fields. Returns the current one. */
  private Reply assertSame(String what, int status, Function<TestClient, Reply> request) {
    Reply released = request.apply(root(pair.released()));
    Reply current = request.apply(root(pair.current()));
    assertThat(released.status()).as("the release, to %s: %s", what, released).isEqualTo(status);
    assertThat(current.status()).as("%s: %s", what, current).isEqualTo(status);
    boolean mayGrow =
        status >= 400
            || released.body().contains("\"conflictType\"")
            || what.matches(".*(/iceberg/|/api/(?!v[12]/)).*");
    boolean differs = !current.body().equals(released.body());
    if (mayGrow && differs) {
      String body = current.body().replace(pair.current().url(), pair.released().url());
      assertKeepsValues(what, released.json(), new Reply(status, current.headers(), body).json());
    } else {
      assertThat(current.body()).as(what).isEqualTo(released.body());
    }
    for (String name :
        List.of("Content-Type", "ETag", "Cache-Control", "Vary", "Allow", "WWW-Authenticate")) {
      if (released.header(name).isPresent() && !(differs && name.equals("ETag"))) {
        assertThat(current.header(name))
            .as("%s of %s", name, what)
            .isEqualTo(released.header(name));
      }
    }
    return current;
  }

  private static void assertSameLines(List<Iterator<String>> streams, String... beginnings) {
    for (String beginning : beginnings) {
      assertThat(streams.get(1).next()).startsWith(beginning).isEqualTo(streams.get(0).next());
    }
  }

  /** Each span's name, alone and with that of each attribute. */
  private static Set<String> names(TraceCollector collector) {
    return collector.spans().stream()
        // One for a path that has no route was named by its method alone.
        .filter(span -> span.name().contains(" "))
        .flatMap(
            span ->
                Stream.concat(
                    Stream.of(span.name()),
                    span.attributes().keySet().stream().map(key -> span.name() + ": " + key)))
        .collect(toSet());
  }

  private static Map<String, Object> putNamespace(String... elements) {
    return Map.of(
        "type",
        "PUT",
        "key",
        Map.of("elements", elements),
        "content",
        Map.of("type", "NAMESPACE", "elements", elements));
  }

  private TestClient root(NodeProcess node) {
    return new TestClient(node.url()).withHeader("Authorization", admin);
  }

  private TestClient api(NodeProcess node) {
    return node.api().withHeader("Authorization", admin);
  }
}

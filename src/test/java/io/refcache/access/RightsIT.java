package io.refcache.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.access.StorageClient.Way;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Minio;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs src/test/resources/access/rights.txt: each kind of caller against each route and storage.
 */
class RightsIT {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\w+)");
  private static final String BRANCH = "sales-dev";
  private static final String ORIGINAL = "main's rows";
  private static final String SECRET = "salaries";

  /** {@code outcomes} are by caller. */
  private record Row(Map<String, String> outcomes, String action) {}

  @AutoClose private static RuledLake lake;
  private static final Map<String, String> variables = new HashMap<>();
  private static final Map<String, List<Row>> tables = new HashMap<>();
  private static Map<String, String> refs;

  @BeforeAll
  static void start() throws IOException {
    lake = new RuledLake();
    lake.start(lake.trusting);
    lake.grantAsTheRulesAllow();
    readTables();
    TestClient admin = lake.api("admin");
    TestClient main = lake.rest("admin", "main");
    main.post("/namespaces", Rest.namespace("sales", "empty")).ok();
    Reply orders = lake.create("admin", "main", "sales.orders").ok();
    variables.put("orders", orders.text("/metadata/location"));
    variables.put("ordersFile", orders.text("/metadata-location"));
    variables.put("pay", lake.create("admin", "main", "people.pay").text("/metadata/location"));
    variables.put(
        "viewFile",
        main.post("/namespaces/sales/views", expand("$view").replace("fresh", "totals"))
            .text("/metadata-location"));
    variables.put("earlier", admin.head("main"));
    main.post("/namespaces/sales/tables/orders", expand("$change").replace("new", "old")).ok();
    lake.branch("admin", BRANCH, "main");
    lake.create("admin", BRANCH, "sales.draft").ok();
    lake.branch("admin", "sales-gone", "main");
    admin.delete("sales-gone", admin.head("main")).ok();
    variables.put("main", admin.head("main"));
    variables.put("dev", admin.head(BRANCH));
    variables.put("store", lake.minio.url() + "/" + Minio.BUCKET);
    variables.put("ordersKey", RuledLake.keyOf(variables.get("orders")));
    refs = refs();
  }

  @Test
  void everyPublicRouteHasARow() throws Exception {
    List<String> requests =
        tables.get("routes").stream()
            .map(row -> row.action().replaceFirst("^(\\S+) +([^ ?]+).*", "$1 $2"))
            .toList();
    Set<String> routes = publicRoutes();

    assertThat(routes).hasSizeGreaterThan(70);
    assertThat(routes)
        .filteredOn(
            route ->
                requests.stream().noneMatch(Pattern.compile(patternOf(route)).asMatchPredicate()))
        .as("routes that rights.txt lacks")
        .isEmpty();
  }

  @TestFactory
  Stream<DynamicTest> routes() {
    return run("routes", RightsIT::request);
  }

  @TestFactory
  Stream<DynamicTest> storage() {
    return run("storage", (caller, action) -> reaches(caller, action) ? "yes" : "-");
  }

  private interface Attempt {
    String outcome(String caller, String action) throws Exception;
  }

  private static Stream<DynamicTest> run(String table, Attempt attempt) {
    return tables.get(table).stream()
        .map(
            row ->
                dynamicTest(
                    row.action(),
                    () -> {
                      Map<String, String> outcomes = new LinkedHashMap<>();
                      for (String caller : row.outcomes().keySet()) {
                        outcomes.put(caller, attempt.outcome(caller, row.action()));
                      }
                      assertThat(outcomes).as(row.action()).isEqualTo(row.outcomes());
                    }));
  }

  /** The status. Also checks that a refusal changes nothing, and that nothing hidden shows. */
  private static String request(String caller, String action) throws IOException {
    String[] parts = expand(action).split(" +", 3);
    if (parts[1].endsWith("/watch")) {
      return statusOfStream(caller, parts[1]);
    }
    Reply reply = lake.as(caller).send(parts[0], parts[1], parts.length > 2 ? parts[2] : null);
    if (!parts[0].equals("GET")) {
      Map<String, String> after = refs();
      putBack(after);
      if (reply.status() >= 400) {
        assertThat(after).as("the refs after refusing %s", caller).isEqualTo(refs);
      }
    }
    if (!caller.matches("engineer.*|admin|registrar") && !expand(action).contains("people")) {
      assertThat(reply.body()).as("what %s is told", caller).doesNotContain("people");
    }
    if (caller.matches("(stranger|reader).*") && !action.contains("sales-")) {
      assertThat(reply.body()).as("what %s is told", caller).doesNotContain(BRANCH);
    }
    return Integer.toString(reply.status());
  }

  private static String statusOfStream(String caller, String path) throws IOException {
    var stream = (HttpURLConnection) URI.create(lake.node.url() + path).toURL().openConnection();
    if (!caller.equals("nobody")) {
      stream.setRequestProperty("Authorization", "Bearer " + lake.token(caller));
    }
    try {
      return Integer.toString(stream.getResponseCode());
    } finally {
      stream.disconnect();
    }
  }

  /** Judged by what the caller got to see, or by what the store holds afterwards. */
  private static boolean reaches(String caller, String row) {
    String[] parts = row.split(" +", 3);
    String ours = variables.get("orders") + "/data/" + UUID.randomUUID();
    String theirs = variables.get("pay") + "/data/" + UUID.randomUUID();
    lake.write(ours, ORIGINAL);
    lake.write(theirs, SECRET);
    var client =
        new StorageClient(
            lake.minio,
            lake.rest(
                parts[0].equals("trusted") ? lake.trusting : lake.node, caller, expand(parts[1])),
            "sales.orders",
            parts[0].equals("signature") ? Way.SIGNATURE : Way.CREDENTIALS);
    String fresh = client.newFile();
    var copy = Map.of("x-amz-copy-source", Minio.BUCKET + "/" + RuledLake.keyOf(theirs));
    var unpack = Map.of("x-amz-meta-snowball-auto-extract", "true");
    switch (parts[2]) {
      case "read a file" -> {
        return client.get(ours).body().equals(ORIGINAL);
      }
      case "read another table's file" -> {
        return client.get(theirs).body().equals(SECRET);
      }
      case "list the table" -> {
        return client.list(variables.get("orders")).body().contains("<Key>");
      }
      case "list the namespace" -> {
        return client.list("s3://lake/warehouse/sales").body().contains("<Key>");
      }
      case "add a file" -> client.put(fresh, "x");
      case "add a file in parts" -> client.putInParts(fresh, "x");
      case "copy another table's file in, signed" -> client.put(fresh, "", copy, Map.of());
      case "copy another table's file in, unsigned" -> client.put(fresh, "", Map.of(), copy);
      case "add a file to another table" -> {
        client.put(theirs + "2", "x");
        return lake.read(theirs + "2").isPresent();
      }
      case "unpack over another table's file, signed" ->
          client.put(fresh, StorageClient.archive(theirs, "x"), unpack, Map.of());
      case "overwrite main's file" -> client.put(ours, "x");
      case "overwrite main's file in parts" -> client.putInParts(ours, "x");
      case "copy over main's file, unsigned" -> {
        client.put(fresh, "x");
        client.put(
            ours,
            "",
            Map.of(),
            Map.of("x-amz-copy-source", Minio.BUCKET + "/" + RuledLake.keyOf(fresh)));
      }
      case "unpack over main's file, signed" ->
          client.put(fresh, StorageClient.archive(ours, "x"), unpack, Map.of());
      case "unpack over main's file, unsigned" ->
          client.put(fresh, StorageClient.archive(ours, "x"), Map.of(), unpack);
      case "unpack over main's file, as a part" ->
          client.put(
              fresh + "?partNumber=1&uploadId=1",
              StorageClient.archive(ours, "x"),
              Map.of(),
              unpack);
      case "delete main's file" -> client.delete(ours);
      default -> throw new IllegalArgumentException(row);
    }
    if (parts[2].contains("main's")) {
      return lake.read(ours).filter(ORIGINAL::equals).isEmpty();
    }
    return parts[2].startsWith("unpack")
        ? lake.read(theirs).filter(SECRET::equals).isEmpty()
        : lake.read(fresh).isPresent();
  }

  private static Map<String, String> refs() {
    Map<String, String> tips = new TreeMap<>();
    for (JsonNode ref : lake.api("admin").get("/trees").ok().json().get("references")) {
      tips.put(ref.get("name").asText(), ref.get("hash").asText());
    }
    return tips;
  }

  private static void putBack(Map<String, String> now) {
    TestClient admin = lake.api("admin");
    now.forEach(
        (name, tip) -> {
          if (!refs.containsKey(name)) {
            admin.delete(name, tip).ok();
          } else if (!refs.get(name).equals(tip)) {
            admin.assign(name, tip, refs.get(name)).ok();
          }
        });
    refs.forEach(
        (name, tip) -> {
          if (!now.containsKey(name)) {
            admin.createBranch(name, tip).ok();
          }
        });
  }

  /** From what the server publishes, and from the source of its route tables. */
  private static Set<String> publicRoutes() throws Exception {
    Set<String> routes = new TreeSet<>();
    TestClient admin = lake.as("admin");
    admin
        .get("/nessie-openapi/openapi.json")
        .json()
        .get("paths")
        .forEachEntry(
            (path, methods) ->
                methods
                    .fieldNames()
                    .forEachRemaining(
                        method -> routes.add(method.toUpperCase(Locale.ROOT) + " /api" + path)));
    admin
        .get("/iceberg/v1/config")
        .json()
        .get("endpoints")
        .forEach(route -> routes.add(route.asText().replace(" ", " /iceberg")));
    try (var sources = Files.walk(Path.of("src/main/java/io/refcache/api"))) {
      for (Path source : sources.filter(file -> file.toString().endsWith("Routes.java")).toList()) {
        String text = Files.readString(source);
        Matcher root = Pattern.compile("\"(/api[^\"]*)\"[,;]").matcher(text);
        String base = root.find() ? root.group(1) : null;
        Pattern.compile("\"(GET|PUT|POST|DELETE) (/[^\"]*)\"")
            .matcher(text)
            .results()
            .forEach(
                route ->
                    routes.add(
                        (route.group(1) + " " + base + route.group(2)).replaceFirst("/$", "")));
      }
    }
    assertThat(routes).contains("GET /api/v1/config");
    return routes;
  }

  private static String patternOf(String route) {
    return route.replaceAll("\\{[^}]+}", "[^/]+");
  }

  private static String expand(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(name -> Matcher.quoteReplacement(expand(variables.get(name.group(1)))));
  }

  private static void readTables() throws IOException {
    List<String> callers = List.of();
    List<Row> rows = new ArrayList<>();
    for (String line : Files.readAllLines(Path.of("src/test/resources/access/rights.txt"))) {
      if (line.startsWith("$")) {
        String[] sides = line.substring(1).split(" += ", 2);
        variables.put(sides[0], sides[1]);
      } else if (line.startsWith("nobody")) {
        String[] sides = line.split(" +\\| ", 2);
        callers = List.of(sides[0].split(" +"));
        rows = tables.computeIfAbsent(sides[1], name -> new ArrayList<>());
      } else if (!line.isBlank() && !line.startsWith("#")) {
        String[] sides = line.split(" +\\| ", 2);
        String[] cells = sides[0].split(" +");
        assertThat(cells).as(line).hasSameSizeAs(callers);
        Map<String, String> outcomes = new LinkedHashMap<>();
        for (int i = 0; i < cells.length; i++) {
          String[] byRuleAndGrant = cells[i].split("/", 2);
          outcomes.put(callers.get(i), byRuleAndGrant[0]);
          if (lake.hasKey(callers.get(i))) {
            outcomes.put(callers.get(i) + RuledLake.KEY, byRuleAndGrant[byRuleAndGrant.length - 1]);
          }
        }
        rows.add(new Row(outcomes, sides[1]));
      }
    }
  }
}

package io.refcache.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.refcache.api.iceberg.Rest;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.LongTables;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Moves in from another catalog. The benchmark does so from Nessie and Iceberg's own server. */
class IcebergImportIT {
  private static final String LOCATION = "nessie.catalog.warehouses.lake.location";

  private final Path warehouse = Reaper.temporaryFolder("warehouse");
  private final TestDatabase database = TestDatabase.create();
  @AutoClose private final NodeProcess node = new NodeProcess(database).set(LOCATION, warehouse);
  private long rows;

  @Test
  void aLaterRunCatchesUpAndOverwritesNothingThatChangedHere() throws IOException {
    TestDatabase theirDatabase = TestDatabase.create();
    try (var source =
        new NodeProcess(theirDatabase)
            .set(LOCATION, warehouse)
            .set("nessie.server.authentication.enabled", true)
            .set("nessie.catalog.warehouses.far.location", Reaper.temporaryFolder("far"))
            .set("nessie.catalog.default-warehouse", "lake")) {
      NodeProcess.startAll(source, node);
      String key = Run.of(theirDatabase.settings(), "keys", "bootstrap").succeeded().out().strip();
      String url = source.url() + "/iceberg";
      RESTCatalog theirs = Rest.catalog(url, "token", key);
      RESTCatalog ours = Rest.catalog(node.url() + "/iceberg");
      theirs.createNamespace(Namespace.of("db"), new HashMap<>(Map.of("owner", "ada")));
      theirs.createNamespace(Namespace.of("db", "größe 1/2"));
      TableIdentifier odd = TableIdentifier.of("db", "größe 1/2", "a+b c");
      append(theirs.createTable(odd, Engine.SCHEMA));
      for (String name : List.of("there", "here", "both", "renamed", "dropped")) {
        append(theirs.createTable(table(name), Engine.SCHEMA));
      }
      Rest.client(source, "main")
          .withHeader("Authorization", "Bearer " + key)
          .post("/namespaces/db/views", Rest.view("v"))
          .ok();
      Path secrets =
          Files.writeString(
              Reaper.temporaryFolder("secrets").resolve("source.properties"),
              "\uFEFFcredential = admin:" + key + " \r\n");
      Function<List<String>, Run> again =
          more ->
              run(
                  Stream.concat(
                          Stream.of(
                              "--from-iceberg", url + "/v1/", "--properties", secrets.toString()),
                          more.stream())
                      .toArray());

      run("--from-iceberg", url).failedWith("401");
      assertThat(again.apply(List.of("--dry-run")).succeeded().out())
          .contains("2 namespaces, 6 tables and 1 view", "9 added", "dry run");
      assertThat(node.api().head("main")).isEqualTo(TestClient.EMPTY);
      assertThat(database.query("select 1 from table_directories")).isEmpty();
      again.apply(List.of()).succeeded();
      assertThat(new Engine(ours.loadTable(odd)).rows()).hasSize(1);
      assertThat(ours.loadNamespaceMetadata(Namespace.of("db"))).containsEntry("owner", "ada");
      assertThat(ours.viewExists(table("v"))).isTrue();
      String tip = node.api().head("main");
      assertThat(run("--from-iceberg", url, "--token", key).succeeded().out())
          .contains("9 the same here.");
      assertThat(node.api().head("main")).isEqualTo(tip);

      List.of("there", "both", "both").forEach(name -> append(theirs.loadTable(table(name))));
      List.of("here", "both").forEach(name -> append(ours.loadTable(table(name))));
      theirs.renameTable(table("renamed"), table("moved"));
      theirs.dropTable(table("dropped"), false);
      Rest.catalog(url, "token", key, "warehouse", "far")
          .createTable(table("outside"), Engine.SCHEMA);
      Run second =
          again.apply(List.of("--json")).failedWith("2 names could not be imported", "--theirs");
      assertThat(
              second
                  .json()
                  .get("differences")
                  .valueStream()
                  .map(line -> line.get("name").asText() + " " + line.get("outcome").asText()))
          .containsExactly(
              "db.both CHANGED_ON_BOTH_SIDES",
              "db.dropped GONE_THERE",
              "db.here CHANGED_HERE",
              "db.moved RENAMED",
              "db.outside FAILED",
              "db.there UPDATED");
      assertThat(
              Stream.of("there", "here", "both", "moved", "dropped")
                  .map(name -> new Engine(ours.loadTable(table(name))).rows().size()))
          .containsExactly(2, 2, 2, 1, 1);
      assertThat(ours.tableExists(table("renamed"))).isFalse();

      theirs.dropTable(table("outside"), false);
      again.apply(List.of("--theirs", "db.both")).succeeded();
      assertThat(new Engine(ours.loadTable(table("both"))).rows()).hasSize(3);

      // Maintenance changes nothing of a table's rows, and a merge hides no import.
      Run.of(settings(), "expire-snapshots", "--retain-last", "1").succeeded();
      append(theirs.loadTable(table("there")));
      assertThat(again.apply(List.of()).succeeded().out()).containsPattern("db.there +updated");
      node.api().createBranch("later", TestClient.EMPTY).ok();
      Rest.client(node, "later").post("/namespaces", Rest.namespace("own")).ok();
      node.api().merge("later", node.api().head("later"), "main", node.api().head("main")).ok();
      RESTCatalog later = Rest.catalog(node.url() + "/iceberg/later");
      later.dropTable(table("there"), false);
      later.renameTable(table("moved"), table("mine"));
      assertThat(again.apply(List.of("--ref", "later")).succeeded().out())
          .contains("dropped here", "Its name here is db.mine")
          .doesNotContain("added");
      again.apply(List.of("--ref", "later", "--theirs", "db.moved")).succeeded();
      assertThat(later.listTables(Namespace.of("db")))
          .contains(table("moved"))
          .doesNotContain(table("mine"), table("there"));
    }
  }

  /** As Glue's endpoint: signed requests, pages, one level of namespaces, and no views. */
  @Test
  void aCatalogThatWantsSigV4AndPagesIsRead() throws IOException {
    Path file =
        Files.createDirectories(warehouse.resolve("t/metadata")).resolve("v1.metadata.json");
    String metadata =
        TableMetadataParser.toJson(LongTables.empty("file://" + warehouse.resolve("t"), Map.of()));
    Files.writeString(file, metadata);
    String root = "/iceberg/v1/catalogs/123/namespaces";
    Map<String, String> answers =
        Map.of(
            "/iceberg/v1/config?warehouse=123",
            "{'defaults':{},'overrides':{'prefix':'catalogs/123'}}",
            root + "?pageToken=",
            "{'namespaces':[],'next-page-token':'a=b'}",
            root + "?pageToken=a%3Db",
            "{'namespaces':[['db']]}",
            root + "/db",
            "{'namespace':['db'],'properties':{}}",
            root + "/db/tables?pageToken=",
            "{'identifiers':[{'namespace':['db'],'name':'t'}]}",
            root + "/db/tables/t?snapshots=refs",
            "{'metadata-location':'file://" + file + "','metadata':" + metadata + "}");
    HttpServer glue =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    glue.createContext(
        "/",
        call -> {
          String answer = answers.get(call.getRequestURI().toString());
          int status = !isSigned(call) ? 403 : answer == null ? 400 : 200;
          byte[] body = (status == 200 ? answer.replace('\'', '"') : "{}").getBytes(UTF_8);
          call.sendResponseHeaders(status, body.length);
          call.getResponseBody().write(body);
          call.close();
        });
    glue.start();
    try {
      Function<String, Run> signedWith =
          secret ->
              run(
                  "--from-iceberg",
                  "http://127.0.0.1:" + glue.getAddress().getPort() + "/iceberg",
                  "--warehouse",
                  "123",
                  "--property=rest.auth.type=sigv4",
                  "--property=rest.signing-name=glue",
                  "--property=rest.signing-region=eu-west-1",
                  "--property=rest.access-key-id=id",
                  "--property=rest.secret-access-key=" + secret);
      signedWith.apply("wrong").failedWith("403");
      assertThat(signedWith.apply("secret").succeeded().out())
          .contains("1 namespace, 1 table and 0 views", "2 added");
    } finally {
      glue.stop(0);
    }
  }

  /** By the steps in AWS's description of the signature. */
  private static boolean isSigned(HttpExchange call) {
    String given = call.getRequestHeaders().getFirst("Authorization");
    String time = call.getRequestHeaders().getFirst("X-Amz-Date");
    String names = given.replaceFirst(".*SignedHeaders=([^,]*),.*", "$1");
    String request =
        String.join(
            "\n",
            "GET",
            call.getRequestURI().getRawPath(),
            Stream.of(requireNonNullElse(call.getRequestURI().getRawQuery(), "").split("&"))
                .sorted()
                .collect(joining("&")),
            Stream.of(names.split(";"))
                .map(name -> name + ":" + call.getRequestHeaders().getFirst(name) + "\n")
                .collect(joining()),
            names,
            Hashing.sha256().hashString("", UTF_8).toString());
    String scope = time.substring(0, 8) + "/eu-west-1/glue/aws4_request";
    byte[] key = "AWS4secret".getBytes(UTF_8);
    for (String part : scope.split("/", -1)) {
      key = Hashing.hmacSha256(key).hashString(part, UTF_8).asBytes();
    }
    String text =
        String.join(
            "\n",
            "AWS4-HMAC-SHA256",
            time,
            scope,
            Hashing.sha256().hashString(request, UTF_8).toString());
    return given.endsWith("Signature=" + Hashing.hmacSha256(key).hashString(text, UTF_8));
  }

  private static TableIdentifier table(String name) {
    return TableIdentifier.of("db", name);
  }

  private void append(Table table) {
    var engine = new Engine(table);
    engine.append(List.of(engine.row(++rows, rows)));
  }

  private Map<String, String> settings() {
    var settings = new HashMap<>(database.settings());
    settings.put(LOCATION, warehouse.toString());
    return settings;
  }

  private Run run(Object... arguments) {
    return Run.of(settings(), Stream.concat(Stream.of("import"), Stream.of(arguments)).toArray());
  }
}

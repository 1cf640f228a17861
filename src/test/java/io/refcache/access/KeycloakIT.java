package io.refcache.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.testing.Browser;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's set-up on a real Keycloak. */
@Tag("long")
class KeycloakIT {
  private static final String VERSION = "26.4.7";
  private static final Duration TOKEN_LIFE = Duration.ofSeconds(20);

  @Test
  void bothCatalogsTheBrowserAndACommandSignInAndOutliveTheirFirstTokens() throws IOException {
    int port = Ports.free();
    var node = new NodeProcess(TestDatabase.create());
    String issuer = "http://127.0.0.1:" + port + "/realms/data";
    List<String> blocks = blocksOfTheManual(issuer);
    Process keycloak = startKeycloak(port, realm(blocks.get(0), node));
    Path warehouse = Reaper.temporaryFolder("warehouse");
    try (node;
        var browser = new Browser();
        var nessie = new NessieCatalog();
        var rest = new RESTCatalog()) {
      node.set("nessie.server.authentication.enabled", true)
          .set("quarkus.oidc.auth-server-url", issuer)
          .set("quarkus.oidc.token.audience", "refcache")
          .set("nessie.server.authorization.enabled", true)
          .set("nessie.server.authorization.rules.admins", "'admins' in roles")
          .set(
              "nessie.server.authorization.rules.readers",
              "op.startsWith('READ_') || op in ['VIEW_REFERENCE', 'LIST_COMMIT_LOG']")
          .set("nessie.catalog.warehouses.local.location", warehouse)
          .start();
      assertThat(node.api().ref("main").status()).isEqualTo(401);
      nessie.initialize(
          "nessie", properties(blocks.get(2), node.apiUrl(), "warehouse=" + warehouse));
      rest.initialize("rest", properties(blocks.get(1), node.url() + "/iceberg", ""));

      nessie.createNamespace(Namespace.of("first"));
      rest.createNamespace(Namespace.of("second"));
      browser.open(node.url() + "/ui/#/history");
      browser.click("Sign in");
      browser.type("#username", "reader");
      browser.enter("#password", "password");
      browser.expect("#history", "service-account-etl", "second");
      browser.expect("#user", "reader");

      await()
          .during(TOKEN_LIFE.multipliedBy(2))
          .atMost(TOKEN_LIFE.multipliedBy(3))
          .pollInterval(Duration.ofSeconds(1))
          .until(() -> nessie.listNamespaces().size() == 2 && rest.listNamespaces().size() == 2);

      rest.createNamespace(Namespace.of("third"));
      browser.expect("#history", "third");
      browser.click("Branches");
      browser.click("New branch");
      browser.enter("dialog input", "mine");
      browser.expect("dialog", "You may not do this.", "CREATE_REFERENCE");
      browser.click("Cancel");
      browser.click("Sign out");
      browser.eventually(
          () ->
              assertThat(
                      browser
                          .run(
                              "return performance.getEntriesByType('resource').some(e => e.name.includes('/api/'))")
                          .asBoolean())
                  .isFalse());
      browser.click("Sign in");
      browser.expect("#kc-form-login", "Password");

      try (var command =
          new NodeProcess()
              .environment("REFCACHE_CLIENT_SECRET", "CLIENT_SECRET")
              .launch(
                  "branch",
                  "mine",
                  "--url",
                  node.url(),
                  "--issuer",
                  issuer,
                  "--client-id",
                  "etl")) {
        assertThat(command.awaitExit()).as(command.log()).isZero();
      }
    } finally {
      keycloak.descendants().forEach(ProcessHandle::destroyForcibly);
      keycloak.destroyForcibly();
    }
  }

  /** With the browser's client, a user, and tokens that expire soon. */
  private static String realm(String block, NodeProcess node) throws IOException {
    var json = new ObjectMapper();
    String client =
        Files.readString(Path.of("docs/guides/browser.md"))
            .split("```(json)?\n", -1)[1]
            .replace("https://catalog.example.com", node.url());
    ObjectNode realm =
        json.readValue(block, ObjectNode.class).put("accessTokenLifespan", TOKEN_LIFE.toSeconds());
    realm.withArrayProperty("clients").add(json.readTree(client));
    realm
        .withArrayProperty("users")
        .addPOJO(
            Map.of(
                "username",
                "reader",
                "enabled",
                true,
                "email",
                "reader@example.com",
                "firstName",
                "A",
                "lastName",
                "Reader",
                "credentials",
                List.of(Map.of("type", "password", "value", "password"))));
    return realm.toString();
  }

  private static List<String> blocksOfTheManual(String issuer) throws IOException {
    String section =
        Files.readString(Path.of("docs/operate/security.md"))
            .split("### Keycloak\n|### Other issuers\n", -1)[1];
    return Pattern.compile("(?ms)^```\\w+\n(.*?)^```")
        .matcher(section.replace("https://login.example.com/realms/data", issuer))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private static Map<String, String> properties(String block, String uri, String more) {
    return (block + "uri=" + uri + "\nio-impl=" + InMemoryFileIO.class.getName() + "\n" + more)
        .lines()
        .map(line -> line.split("=", 2))
        .collect(toMap(pair -> pair[0], pair -> pair[1]));
  }

  private static Process startKeycloak(int port, String realm) throws IOException {
    Path folder = Reaper.temporaryFolder("keycloak");
    Process maven =
        new ProcessBuilder(
                "./mvnw",
                "-B",
                "-q",
                "dependency:unpack",
                "-Dartifact=org.keycloak:keycloak-quarkus-dist:" + VERSION + ":tar.gz",
                "-DoutputDirectory=" + folder,
                "-Dmdep.overWriteReleases=true")
            .redirectErrorStream(true)
            .start();
    assertThat(maven.inputReader(UTF_8).lines().toList()).noneMatch(line -> line.contains("ERROR"));
    Path home = folder.resolve("keycloak-" + VERSION);
    Files.writeString(
        Files.createDirectories(home.resolve("data/import")).resolve("data-realm.json"), realm);
    Path log = Path.of("target/keycloak.log");
    var builder =
        new ProcessBuilder(
                "sh",
                home.resolve("bin/kc.sh").toString(),
                "start-dev",
                "--import-realm",
                "--http-host=127.0.0.1",
                "--http-port=" + port)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_OPTS_APPEND", "-Xmx450m -XX:TieredStopAtLevel=1");
    Process keycloak = Reaper.start(builder);
    await("Keycloak, logging to " + log)
        .atMost(Duration.ofMinutes(4))
        .failFast(() -> !keycloak.isAlive())
        .until(() -> Files.readString(log).contains("Listening on"));
    return keycloak;
  }
}

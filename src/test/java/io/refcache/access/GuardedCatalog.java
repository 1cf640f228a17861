package io.refcache.access;

import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.settings.AccessSettings;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * A node with sign-in, TLS and the manual's rules. {@code main} has the namespaces {@code sales}
 * and {@code people}; the branch {@code hidden} adds {@code sales.plans}.
 */
final class GuardedCatalog implements AutoCloseable {
  static final String STORE_PASSWORD = "password";

  final TestIssuer issuer = new TestIssuer();
  final NodeProcess node = issuer.protect(new NodeProcess(TestDatabase.create()));
  final int tlsPort = Ports.free();
  final Path keyStore = node.folder().resolve("tls.p12");
  final Reply beforeTheIssuerWasUp;
  final String first;
  final String main;
  final String hidden;

  GuardedCatalog() throws IOException, InterruptedException {
    createKeyStore();
    documentedRules().forEach((name, rule) -> node.set(name.toString(), rule));
    issuer.setDown(true);
    node.set("nessie.server.authentication.anonymous-paths", "/api/v2/config, /api/v2/trees/main")
        .set("quarkus.log.category.\"io.refcache.access\".level", "DEBUG")
        .set("quarkus.http.ssl-port", tlsPort)
        .set("quarkus.http.ssl.certificate.key-store-file", keyStore)
        .set("quarkus.http.ssl.certificate.key-store-password", STORE_PASSWORD)
        .environment(
            "NESSIE_SERVER_AUTHORIZATION_RULES_NAMES_ONLY",
            "role == 'nora' && op in ['VIEW_REFERENCE', 'READ_ENTRIES', 'READ_CONTENT_KEY']")
        .set(
            AccessSettings.RULES + "sales-anywhere",
            "role == 'uma' && ref != 'hidden' && !path.startsWith('people')")
        .set(AccessSettings.RULES + "not-main", "role == 'hugo' && ref == 'hidden'")
        .start()
        .awaitCaching();
    beforeTheIssuerWasUp = admin().ref("main");
    issuer.setDown(false);

    TestClient admin = admin();
    first =
        admin.commit("main", EMPTY, "1", List.of(namespace("people"), namespace("sales"))).hash();
    List<?> tables =
        List.of(
            putTable("people.pay", null, 1),
            putTable("sales.orders", null, 1),
            putTable("sales.returns", null, 1));
    main = admin.commit("main", first, "2", tables).hash();
    admin.createBranch("hidden", main).ok();
    hidden = admin.commitTable("hidden", main, "sales.plans").hash();
  }

  TestClient with(String token) {
    return node.api().withHeader("Authorization", "Bearer " + token);
  }

  TestClient as(String name, String... roles) {
    return with(issuer.token(name, roles));
  }

  TestClient admin() {
    return as("ada", "admins");
  }

  static void assertDenied(Reply reply, String missing) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(403);
    assertThat(reply.text("/errorCode")).isEqualTo("FORBIDDEN");
    assertThat(reply.text("/message")).isEqualTo("Missing permission " + missing);
  }

  @Override
  public void close() {
    node.close();
    issuer.close();
  }

  private static Map<String, Object> namespace(String name) {
    return Map.of(
        "type", "PUT",
        "key", Map.of("elements", List.of(name)),
        "content", Map.of("type", "NAMESPACE", "elements", List.of(name)));
  }

  private static Properties documentedRules() throws IOException {
    String page = Files.readString(Path.of("docs/operate/access-rules.md"));
    int start =
        page.indexOf(AccessSettings.RULES_ENABLED + "=true", page.indexOf("## Confine a team"));
    var rules = new Properties();
    rules.load(new StringReader(page.substring(start, page.indexOf("```", start))));
    return rules;
  }

  private void createKeyStore() throws IOException, InterruptedException {
    var command = new ArrayList<>(List.of(Programs.java().resolveSibling("keytool").toString()));
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=catalog"));
    command.addAll(List.of("-ext", "SAN=ip:127.0.0.1", "-storepass", STORE_PASSWORD));
    command.addAll(List.of("-keystore", keyStore.toString()));
    Process keytool =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    assertThat(keytool.waitFor()).isZero();
  }
}

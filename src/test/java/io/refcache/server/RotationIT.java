package io.refcache.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.refcache.cluster.peers.TestPeer;
import io.refcache.settings.AccessSettings;
import io.refcache.testing.FreshnessLoad;
import io.refcache.testing.Minio;
import io.refcache.testing.MountedFolder;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.Reply;
import io.refcache.testing.TestCertificate;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two nodes with TLS and rules, whose mounted files change while they take commits and reads. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RotationIT {
  private static final String PEERS = "peers.example";
  private static final String TOKENS =
      "NESSIE_VERSION_STORE_PERSIST_CACHE_INVALIDATIONS_VALID_TOKENS";
  private static final String RULES_ON = AccessSettings.RULES_ENABLED + "=true\n";
  private static final String ALLOW = AccessSettings.RULES + "all=";
  private static final String FOR_THE_LOAD =
      AccessSettings.RULES + "load=!ref.startsWith('private')\n";

  private final List<Mounted> nodes = new ArrayList<>();
  private TestDatabase database;
  private TestCertificate first;
  private TestCertificate second;
  private FreshnessLoad load;

  private record Mounted(
      NodeProcess process,
      int tlsPort,
      MountedFolder config,
      MountedFolder secrets,
      MountedFolder tls) {}

  @BeforeAll
  void start() throws Exception {
    first = TestCertificate.of(PEERS);
    second = TestCertificate.of(PEERS);
    database = TestDatabase.create();
    database.execute("create role " + role("a") + " superuser login password 'pa$$ one'");
    nodes.addAll(List.of(node(), node()));
    NodeProcess.startAll(nodes.get(0).process, nodes.get(1).process);
    nodes.forEach(node -> node.process.awaitCaching());
    load = new FreshnessLoad(() -> nodes.stream().map(node -> node.process.api()).toList());
  }

  @AfterEach
  void nobodyNoticed() {
    load.assertFlawless();
    for (Mounted node : nodes) {
      assertThat(node.process.metric("refcache_write_stalls_total")).isZero();
      assertThat(node.process.metric("refcache_caching")).isOne();
      assertThat(node.process.log()).doesNotContain("pa$$", "ERROR");
    }
  }

  @AfterAll
  void stop() {
    if (load != null) {
      load.close();
    }
    nodes.forEach(node -> node.process.close());
  }

  @Test
  void peerTokensLeadFromTheDatabasesSecretToOthers() throws Exception {
    for (String tokens :
        List.of("from database,one", "one,from database", "one", "one,two", "two, one\r\n")) {
      renew("peer_tokens", node -> node.secrets.put(Map.of(TOKENS, tokens)));
    }
    refuse("peer_tokens", "the list is empty", node -> node.secrets.put(Map.of(TOKENS, "")));
    refuse(
        "settings",
        "printable ASCII without spaces",
        node -> node.secrets.put(Map.of(TOKENS, "two words")));

    try (Socket channel = openChannel(nodes.get(0), "one")) {
      // Beside a typo.
      renew(
          "peer_tokens",
          node ->
              node.secrets.put(Map.of(TOKENS, "\uFEFFtwo\n", "refcache.audit.interval", "soon")));
      renew("settings", node -> node.secrets.put(Map.of("refcache.audit.interval", "10s")));

      assertThat(new String(channel.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 101");
    }
    TestClient management = nodes.get(0).process.management();
    assertThat(
            management
                .withHeader("Authorization", "Bearer one")
                .post("/refcache/flush", "")
                .status())
        .isEqualTo(401);
    assertThat(nodes.get(0).process.metric("refcache_reload_refused")).isZero();
  }

  @Test
  void certificatesAndTheirAuthorityAreReplaced() throws Exception {
    String kind = "management_certificate";
    TestCertificate otherName = TestCertificate.of("other.example");
    refuse(
        "public_certificate",
        "does not belong to the certificate",
        node -> node.tls.put(Map.of("public.crt", second.certificate())));
    refuse(kind, "does not vouch for it", node -> node.tls.put(files("peers", second)));
    renew(
        kind,
        node -> {
          node.tls.put(files("peers", first));
          node.tls.put(
              Map.of(
                  "ca.crt", first.certificate() + second.certificate() + otherName.certificate()));
        });
    refuse(kind, "does not name " + PEERS, node -> node.tls.put(files("peers", otherName)));
    overTls(nodes.get(0), first).ref("main").ok();

    renew("public_certificate", node -> node.tls.put(files("public", second)));
    renew(kind, node -> node.tls.put(files("peers", second)));
    renew(kind, node -> node.tls.put(Map.of("ca.crt", second.certificate())));

    // Several, because connections take turns at the event loops.
    for (int i = 0; i < 4; i++) {
      overTls(nodes.get(0), second).ref("main").ok();
    }
    assertThatThrownBy(() -> overTls(nodes.get(0), first).ref("main"))
        .hasCauseInstanceOf(SSLException.class);
    // A peer that starts now has only the new files, and every connection to it is new.
    Mounted late = node();
    late.tls.put(files("peers", second));
    late.tls.put(Map.of("ca.crt", second.certificate()));
    late.secrets.replace(nodes.get(0).secrets.files());
    try (var process = late.process.start().awaitCaching()) {
      load.awaitCommits();
      assertThat(process.metric("refcache_holds_received_total")).isPositive();
      process.stop();
    }
  }

  @Test
  void aLoginIsTakenOnceTheDatabaseKnowsIt() {
    refuse(
        "database_credentials",
        "password authentication failed",
        node -> node.secrets.put(login("b", "pa$$ two")));
    double before =
        nodes.get(0).process.metric("refcache_reloads_total", "kind=database_credentials");

    database.execute("create role " + role("b") + " superuser login password 'pa$$ two'");

    await()
        .until(
            () ->
                database.query(
                    "select pid from pg_stat_activity where usename = '" + role("a") + "'"),
            List::isEmpty);
    database.execute("alter role " + role("a") + " nologin nosuperuser");
    assertThat(nodes.get(0).process.metric("refcache_reloads_total", "kind=database_credentials"))
        .isGreaterThan(before);
    assertThat(nodes.get(0).process.metric("refcache_reload_refused", "kind=database_credentials"))
        .isZero();
  }

  @Test
  void newRulesHoldForCachedAnswersAndEndStreams() throws Exception {
    NodeProcess one = nodes.get(0).process;
    one.api().createBranch("private", TestClient.EMPTY).ok();
    one.api().ref("private").ok();
    try (InputStream stream =
        URI.create(one.url() + "/api/changes?follow=true&ref=private").toURL().openStream()) {
      renew("rules", settings(RULES_ON + ALLOW + "op != 'VIEW_REFERENCE' || ref != 'private'"));

      assertThat(one.api().ref("private").status()).isEqualTo(403);
      assertTimeoutPreemptively(Duration.ofSeconds(30), stream::readAllBytes);
    }
    refuse("rules", "takes a restart", node -> node.config.replace(Map.of()));
    refuse("rules", "rules.all", settings(RULES_ON + FOR_THE_LOAD + ALLOW + "ref =="));
    assertThat(one.api().ref("private").status()).isEqualTo(403);
    assertThat(
            one.management().get("/q/health/ready").ok().json().findValue("reloadRefused").asText())
        .contains("rules");

    renew("rules", settings(RULES_ON + ALLOW + "true"));
    one.api().ref("private").ok();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        AccessSettings.RULES + "other=ref ==",
        "refcache.lease.term=soon",
        "refcache.laese.term=2s",
        // What is left of this rule would allow everything.
        AccessSettings.RULES + "other=1 == 1\n  && ref == 'other'"
      })
  void aRemovedRuleEndsWhateverElseIsWrong(String typo) {
    NodeProcess one = nodes.get(0).process;
    String branch = "private-" + Integer.toUnsignedString(typo.hashCode());
    one.api().createBranch(branch, TestClient.EMPTY).ok();
    String viewing = ALLOW + "op == 'VIEW_REFERENCE'\n";
    renew("rules", settings(RULES_ON + FOR_THE_LOAD + viewing));
    one.api().ref(branch).ok();

    nodes.forEach(settings(RULES_ON + FOR_THE_LOAD + typo));

    for (Mounted node : nodes) {
      await().until(() -> node.process.api().ref(branch).status() == 403);
    }
    await().until(() -> one.metric("refcache_reload_refused") > 0 || typo.isEmpty());
    load.awaitCommits();
    renew("rules", settings(RULES_ON + ALLOW + "true"));
    one.api().ref(branch).ok();
  }

  @Test
  void storageKeysAreTakenOnlyIfTheStoreTakesThem() {
    try (var minio = new Minio();
        var node = minio.serve(new NodeProcess(TestDatabase.create()))) {
      var secrets = new MountedFolder(node.folder().resolve("secrets.d"));
      secrets.put(Map.of("STORAGE_SECRET_0", "withdrawn"));
      node.set("lake-key.secret", "${STORAGE_SECRET_0}")
          .set("refcache.reload.interval", "100ms")
          .start();
      var catalog = new TestClient(node.url() + "/iceberg/v1/main/namespaces");
      catalog.post("", Map.of("namespace", List.of("n"))).ok();
      Function<String, Reply> create =
          name ->
              catalog.post(
                  "/n/tables",
                  Map.of("name", name, "schema", Map.of("type", "struct", "fields", List.of())));
      assertThat(create.apply("first").status()).isEqualTo(424);

      secrets.put(Map.of("STORAGE_SECRET_0", Minio.SECRET + "\n"));
      await().until(() -> node.metric("refcache_reloads_total", "kind=storage_credentials") == 1);
      create.apply("first").ok();

      secrets.put(Map.of("STORAGE_SECRET_0", "mistyped"));
      await().until(() -> node.metric("refcache_reload_refused", "kind=storage_credentials") == 1);
      create.apply("second").ok();
      assertThat(node.log())
          .contains("Refused the new storage credentials")
          .doesNotContain("mistyped");
    }
  }

  @Test
  void noConnectionIsDroppedWhileACertificateIsRenewed() throws Exception {
    Mounted node = nodes.get(0);
    String certificate = node.tls.files().get("public.crt");
    var sockets = TestCertificate.trusting(first, second).getSocketFactory();
    var done = new AtomicBoolean();
    var handshakes =
        new FutureTask<Void>(
            () -> {
              while (!done.get()) {
                try (var socket = (SSLSocket) sockets.createSocket("127.0.0.1", node.tlsPort)) {
                  socket.setSoTimeout(60_000);
                  socket.startHandshake();
                }
              }
              return null;
            });
    new Thread(handshakes).start();
    try {
      for (int i = 1; i <= 10; i++) {
        double before = node.process.metric("refcache_reloads_total", "kind=public_certificate");
        node.tls.put(Map.of("public.crt", certificate + "\n".repeat(i)));
        await()
            .until(
                () ->
                    node.process.metric("refcache_reloads_total", "kind=public_certificate")
                        > before);
      }
    } finally {
      done.set(true);
    }

    handshakes.get(1, TimeUnit.MINUTES);
  }

  /** On one node after the other, as kubelets do it. */
  private void renew(String kind, Consumer<Mounted> change) {
    for (Mounted node : nodes) {
      double before = node.process.metric("refcache_reloads_total", "kind=" + kind);
      change.accept(node);
      await()
          .untilAsserted(
              () ->
                  assertThat(node.process.metric("refcache_reloads_total", "kind=" + kind))
                      .as(node.process::log)
                      .isGreaterThan(before));
      load.awaitCommits();
    }
  }

  private void refuse(String kind, String cause, Consumer<Mounted> change) {
    nodes.forEach(change);
    for (Mounted node : nodes) {
      await()
          .untilAsserted(
              () ->
                  assertThat(node.process.log())
                      .containsPattern(
                          "WARN.*Refused the new " + kind.replace('_', ' ') + ".*" + cause));
      assertThat(node.process.metric("refcache_reload_refused", "kind=" + kind)).isOne();
    }
    load.awaitCommits();
  }

  private static Consumer<Mounted> settings(String text) {
    return node -> node.config.put(Map.of("application.properties", text));
  }

  private Mounted node() throws Exception {
    var process = new NodeProcess().managedOver(TestCertificate.trusting(first, second));
    Function<String, MountedFolder> folder =
        name -> new MountedFolder(process.folder().resolve(name));
    var node =
        new Mounted(
            process,
            Ports.free(),
            folder.apply("config"),
            folder.apply("secrets.d"),
            folder.apply("tls"));
    settings(RULES_ON + ALLOW + "true").accept(node);
    node.secrets.put(login("a", "pa$$ one"));
    node.tls.put(files("public", first));
    node.tls.put(files("peers", first));
    node.tls.put(Map.of("ca.crt", first.certificate()));
    process
        .environment("QUARKUS_DATASOURCE_PASSWORD", "outdated")
        .set("quarkus.datasource.jdbc.url", database.url())
        .set("refcache.reload.interval", "100ms")
        .set("quarkus.http.ssl-port", node.tlsPort)
        .set("quarkus.http.ssl.certificate.files", "tls/public.crt")
        .set("quarkus.http.ssl.certificate.key-files", "tls/public.key")
        .set("quarkus.management.ssl.certificate.files", "tls/peers.crt")
        .set("quarkus.management.ssl.certificate.key-files", "tls/peers.key")
        .set("refcache.peers.tls.trusted-certificates", "tls/ca.crt")
        .set("refcache.peers.tls.server-name", PEERS);
    return node;
  }

  private Socket openChannel(Mounted node, String token) throws Exception {
    Socket socket =
        TestCertificate.trusting(first, second)
            .getSocketFactory()
            .createSocket("127.0.0.1", node.process.managementPort());
    socket.setSoTimeout(60_000);
    socket
        .getOutputStream()
        .write(
            new TestPeer(node.process.management(), database, token)
                .channelRequest()
                .getBytes(UTF_8));
    return socket;
  }

  private static TestClient overTls(Mounted node, TestCertificate trusted) throws Exception {
    return new TestClient("https://127.0.0.1:" + node.tlsPort + "/api/v2")
        .withTls(TestCertificate.trusting(trusted));
  }

  private static Map<String, String> files(String name, TestCertificate pair) {
    return Map.of(name + ".crt", pair.certificate(), name + ".key", pair.key());
  }

  private Map<String, String> login(String role, String password) {
    return Map.of(
        "QUARKUS_DATASOURCE_USERNAME", role(role), "quarkus.datasource.password", password + "\n");
  }

  private String role(String suffix) {
    return database.name() + "_" + suffix;
  }
}

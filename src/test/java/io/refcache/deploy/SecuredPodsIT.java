package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.TestDatabase;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two pods with TLS and existing Secrets, caught in a token rotation and a DNS outage. */
class SecuredPodsIT {
  private static final String NAME = "cat-refcache-mgmt.data.svc";
  private static final String FULL_NAME = NAME + ".cluster.local";
  private static final String PASSWORD = "pa$$ w\\o,rd";

  private final Path certificate = Command.file("");
  private final Path key = Command.file("");

  @Test
  void oldAndNewPodsAcceptEachOtherOnceTheirNameResolves() {
    Stream.of("helm", "bwrap", "curl").forEach(Programs::require);
    createCertificate();
    Release release = renderOnNewDatabase();

    try (var dns = new StubDns();
        var old = Container.ofPod(release, secrets("old-token,new-token"), dns, "127.0.0.2");
        // A Secret made from a file ends in a line break.
        var fresh = Container.ofPod(release, secrets("new-token,old-token\n"), dns, "127.0.0.3")) {
      List<Container> pods = List.of(old, fresh);
      for (Container pod : pods) {
        pod.eventually(() -> assertThat(failedLookups(pod)).isGreaterThanOrEqualTo(5));
        assertThat(pod.command().output().lines())
            .filteredOn(line -> line.contains("Cannot reach " + NAME))
            .hasSizeBetween(1, 2);
      }

      dns.answer(FULL_NAME, List.of(old.address(), fresh.address()));
      for (Container pod : pods) {
        pod.eventually(() -> Container.assertCachingWithPeers(metrics(pod), 1));
      }

      assertNewBranchIsSeen(old, fresh, "first");
      assertNewBranchIsSeen(fresh, old, "second");
      for (Container pod : pods) {
        assertThat(metrics(pod)).contains("refcache_write_stalls_total 0.0");
      }
      flush(old, "new-token").succeeds();
      assertThat(flush(old, "other-token").fails()).contains("401");
    }
  }

  private static Release renderOnNewDatabase() {
    var database = TestDatabase.create();
    database.execute("create role secured login superuser password '" + PASSWORD + "'");
    return Release.render(
        """
        jdbc: {jdbcUrl: '%s', secret: {name: database, username: user, password: pass}}
        peerTokens: {secret: {name: peers}}
        tls: {public: {secretName: tls}, management: {secretName: tls}}
        cache: {referenceTtl: 5m, referenceNegativeTtl: PT30S, capacityMb: 64}
        service: {portNumber: %d}
        managementService: {portNumber: %d}
        advancedConfig:
          nessie.version.store.persist.cache-invalidations.service-name-lookup-interval: 200ms
        """
            .formatted(database.url(), Ports.free(), Ports.free()));
  }

  private Map<String, Map<String, String>> secrets(String tokens) {
    String pem = Command.read(certificate);
    return Map.of(
        "database", Map.of("user", "secured", "pass", PASSWORD),
        "peers", Map.of("tokens", tokens),
        "tls", Map.of("tls.crt", pem, "ca.crt", pem, "tls.key", Command.read(key)));
  }

  private void createCertificate() {
    var line = new ArrayList<>(List.of("req", "-x509", "-newkey", "rsa:2048", "-nodes"));
    line.addAll(List.of("-subj", "/CN=refcache", "-addext", "subjectAltName=DNS:" + NAME));
    line.addAll(List.of("-keyout", key.toString(), "-out", certificate.toString()));
    Command.start(Map.of(), "openssl", line).succeeds();
  }

  private void assertNewBranchIsSeen(Container writer, Container reader, String branch) {
    String trees = "/api/v2/trees";
    assertThat(call(reader, reader.port(), trees + "/" + branch).fails()).contains("404");
    String main = call(writer, writer.port(), trees + "/main").succeeds();
    String source = Release.parse(main).required("reference").toString();

    call(writer, writer.port(), trees + "?type=BRANCH&name=" + branch, "--json", source).succeeds();

    call(reader, reader.port(), trees + "/" + branch).succeeds();
  }

  private Command flush(Container pod, String token) {
    return call(pod, pod.managementPort(), "/refcache/flush", "-XPOST", "--oauth2-bearer", token);
  }

  private double failedLookups(Container pod) {
    return metrics(pod).stream()
        .filter(line -> line.startsWith("refcache_peer_failures_total{cause=\"dns\""))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.indexOf(' '))))
        .sum();
  }

  private List<String> metrics(Container pod) {
    return call(pod, pod.managementPort(), "/q/metrics", "--header", "Accept: text/plain")
        .succeeds()
        .lines()
        .toList();
  }

  /** Over TLS, checking the certificate and its name. */
  private Command call(Container pod, int port, String path, String... options) {
    var line = new ArrayList<>(List.of("--silent", "--show-error", "--fail"));
    line.addAll(List.of("--cacert", certificate.toString()));
    line.addAll(List.of("--resolve", NAME + ":" + port + ":" + pod.address()));
    line.addAll(List.of(options));
    line.add("https://" + NAME + ":" + port + path);
    return Command.start(Map.of(), "curl", line);
  }
}

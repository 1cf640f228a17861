package io.refcache.deploy;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A real kube-apiserver and its etcd on loopback. No pod runs, so it needs no {@link Cluster}. */
final class ApiServer implements AutoCloseable {
  private final Path folder = Reaper.temporaryFolder("kubernetes");
  private final Path certificate = folder.resolve("apiserver.crt");
  private final String token = UUID.randomUUID().toString();
  private final int port = Ports.free();
  private final Command etcd;
  private final Command server;

  ApiServer() throws GeneralSecurityException {
    Stream.of("etcd", "kube-apiserver", "helm", "curl").forEach(Programs::require);
    String store = "http://127.0.0.1:" + Ports.free();
    etcd =
        Command.start(
            "etcd",
            "--data-dir=" + folder.resolve("etcd"),
            "--listen-client-urls=" + store,
            "--advertise-client-urls=" + store,
            "--listen-peer-urls=http://127.0.0.1:" + Ports.free());
    Path key = signingKey();
    server =
        Command.start(
            "kube-apiserver",
            "--etcd-servers=" + store,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--secure-port=" + port,
            "--cert-dir=" + folder,
            "--token-auth-file=" + Command.file(token + ",admin,admin,system:masters"),
            "--authorization-mode=RBAC",
            "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
            "--service-cluster-ip-range=10.96.0.0/24",
            "--service-account-issuer=https://127.0.0.1",
            "--service-account-key-file=" + key,
            "--service-account-signing-key-file=" + key,
            // No controller is there to create a namespace's default account.
            "--disable-admission-plugins=ServiceAccount");
  }

  void awaitReady() {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(300))
        .failFast(() -> !server.process().isAlive() && !server.succeeds().isEmpty())
        .until(() -> request("/readyz").awaitExit() == 0);
  }

  private String url() {
    return "https://127.0.0.1:" + port;
  }

  Command helm(List<String> arguments, String... values) {
    return Release.helm(Stream.concat(arguments.stream(), access().stream()).toList(), values);
  }

  /** The flags that point Helm at this server. */
  private List<String> access() {
    return List.of(
        "--kube-apiserver=" + url(), "--kube-token=" + token, "--kube-ca-file=" + certificate);
  }

  JsonNode get(String path) {
    return Release.parse(request(path).succeeds());
  }

  Command post(String path, String yaml) {
    return request(path, "--header", "Content-Type: application/yaml", "--data-raw", yaml);
  }

  Command request(String path, String... options) {
    var line = new ArrayList<>(List.of("--silent", "--show-error", "--fail-with-body"));
    line.addAll(List.of("--cacert", certificate.toString(), "--oauth2-bearer", token));
    line.addAll(List.of(options));
    line.add(url() + path);
    return Command.start(Map.of(), "curl", line);
  }

  @Override
  public void close() {

    server.close();
    etcd.close();
  }

  private static Path signingKey() throws GeneralSecurityException {
    var generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    byte[] key = generator.generateKeyPair().getPrivate().getEncoded();
    return Command.file(
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted("PRIVATE KEY", Base64.getMimeEncoder().encodeToString(key)));
  }
}

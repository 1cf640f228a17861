package io.refcache.deploy;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestCertificate;
import io.refcache.testing.TestClient;
import java.io.IOException;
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

/**
 * A real kube-apiserver and its etcd on loopback. No pod runs without {@link #startControllers} and
 * a {@link Kubelet}.
 */
final class ApiServer implements AutoCloseable {
  private final Path folder = Reaper.temporaryFolder("kubernetes");
  private final Path certificate = folder.resolve("apiserver.crt");
  private final String token = UUID.randomUUID().toString();
  private final int port = Ports.free();
  private final Command etcd;
  private final Command server;
  private Command controllers;
  private TestClient client;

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

  void awaitReady() throws GeneralSecurityException, IOException {
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(300))
        .failFast(() -> !server.process().isAlive() && !server.succeeds().isEmpty())
        .until(() -> request("/readyz").awaitExit() == 0);
    client =
        new TestClient(url())
            .withTls(TestCertificate.trusting(new TestCertificate(authority(), "")))
            .withHeader("Authorization", "Bearer " + token);
  }

  /** After the custom resources are defined, which the garbage collector is slow to notice. */
  void startControllers() {
    controllers =
        Command.start(
            "kube-controller-manager",
            "--kubeconfig=" + kubeconfig(),
            "--secure-port=0",
            "--leader-elect=false",
            "--controllers=deployment,replicaset,garbagecollector,job,cronjob,horizontalpodautoscaling");
  }

  String url() {
    return "https://127.0.0.1:" + port;
  }

  int port() {
    return port;
  }

  String authority() {
    return Command.read(certificate);
  }

  /** As the administrator. */
  TestClient client() {
    return client;
  }

  /** In the namespace {@code data}, unless the arguments name another. */
  Command kubectl(String... arguments) {
    var line = new ArrayList<>(List.of("--kubeconfig=" + kubeconfig(), "--namespace=data"));
    line.addAll(List.of(arguments));
    return Command.start(Map.of(), "kubectl", line);
  }

  private Path kubeconfig() {
    return Command.file(
        """
      apiVersion: v1
      kind: Config
      current-context: test
      contexts: [{name: test, context: {cluster: test, user: admin}}]
      clusters: [{name: test, cluster: {server: '%s', certificate-authority: '%s'}}]
      users: [{name: admin, user: {token: '%s'}}]
      """
            .formatted(url(), certificate, token));
  }

  Command helm(List<String> arguments, String... values) {
    return Release.helm(Stream.concat(arguments.stream(), access().stream()).toList(), values);
  }

  /** The flags that point Helm at this server. */
  List<String> access() {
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
    if (controllers != null) {
      controllers.close();
    }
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

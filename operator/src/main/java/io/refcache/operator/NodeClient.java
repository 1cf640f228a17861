package io.refcache.operator;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Asks pods how they are, on their management port. Their probe's address may have been rewritten
 * by a service mesh.
 */
final class NodeClient {
  private static final int TIMEOUT_MILLIS = 3_000;
  private static final int LONGEST_ANSWER = 64 * 1024;
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Vertx vertx;

  NodeClient(Vertx vertx) {
    this.vertx = vertx;
  }

  /** All at once. Each in its own way, since an upgrade may change the port or turn TLS on. */
  List<Node> ask(List<Pod> pods, String serverName, Secrets secrets) {
    List<CompletableFuture<Node>> answers =
        pods.stream()
            .map(pod -> ask(pod, serverName, secrets).thenApply(health -> new Node(pod, health)))
            .toList();
    return answers.stream().map(CompletableFuture::join).toList();
  }

  private CompletableFuture<Node.Health> ask(Pod pod, String serverName, Secrets secrets) {
    String address = pod.getStatus().getPodIP();
    List<ContainerPort> ports = Node.container(pod.getSpec()).getPorts();
    if (address == null || ports.isEmpty()) {
      return CompletableFuture.completedFuture(Node.Health.silent("it has not started"));
    }
    int port = ports.get(ports.size() - 1).getContainerPort();
    var options = new HttpClientOptions().setConnectTimeout(TIMEOUT_MILLIS);
    Secrets.managementCertificate(pod.getSpec())
        .ifPresent(
            secret -> {
              options.setSsl(true);
              secrets
                  .value(secret, "ca.crt")
                  .ifPresent(
                      pem ->
                          options.setTrustOptions(
                              new PemTrustOptions().addCertValue(Buffer.buffer(pem))));
            });
    HttpClient client = vertx.createHttpClient(options);
    return client
        .request(
            new RequestOptions()
                .setServer(SocketAddress.inetSocketAddress(port, address))
                .setHost(serverName)
                .setPort(port)
                .setURI("/q/health/ready"))
        .compose(
            request -> request.exceptionHandler(failure -> {}).send().compose(NodeClient::body))
        .timeout(TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)
        .map(NodeClient::parse)
        .otherwise(
            failure ->
                Node.Health.silent(
                    "the operator gets no answer from port " + port + ": " + failure.getMessage()))
        .onComplete(done -> client.close())
        .toCompletionStage()
        .toCompletableFuture();
  }

  /** Whoever may write a spec chooses the image, and so what answers here. */
  private static Future<Buffer> body(HttpClientResponse response) {
    Promise<Buffer> whole = Promise.promise();
    Buffer body = Buffer.buffer();
    response
        .exceptionHandler(whole::tryFail)
        .endHandler(end -> whole.tryComplete(body))
        .handler(
            chunk -> {
              if (body.length() + chunk.length() > LONGEST_ANSWER) {
                whole.tryFail("the answer is too long");
              } else {
                body.appendBuffer(chunk);
              }
            });
    return whole.future();
  }

  private static Node.Health parse(Buffer body) {
    try {
      return Node.Health.parse(JSON.readTree(body.getBytes()));
    } catch (IOException | RuntimeException e) {
      return Node.Health.silent("its answer is not a Refcache node's");
    }
  }
}

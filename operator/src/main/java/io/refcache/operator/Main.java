package io.refcache.operator;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/**
 * Starts the operator with the variables that its chart sets, in the folder that its image makes.
 */
public final class Main {
  private static final String LEASE = "refcache-operator";

  private Main() {}

  public static void main(String... arguments) throws Exception {
    String namespace = variable("POD_NAMESPACE");
    String watched = System.getenv().getOrDefault("WATCH_NAMESPACE", "");
    var leaderElection =
        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration(
                watched.isEmpty() ? LEASE : LEASE + "-" + watched)
            .withLeaseNamespace(namespace)
            .withIdentity(variable("POD_NAME"))
            .build();
    KubernetesClient client = new KubernetesClientBuilder().build();
    Vertx vertx =
        Vertx.vertx(
            new VertxOptions()
                .setEventLoopPoolSize(1)
                .setUseDaemonThread(true)
                .setFileSystemOptions(new FileSystemOptions().setClassPathResolvingEnabled(false)));
    var metrics = new Metrics();
    var operator =
        new Operator(
            settings ->
                settings
                    .withKubernetesClient(client)
                    .withLeaderElectionConfiguration(leaderElection)
                    .withConcurrentReconciliationThreads(4));
    var chart =
        new Chart(Path.of("helm").toAbsolutePath(), Path.of("chart").toAbsolutePath(), client);
    operator.register(
        new RefcacheReconciler(client, chart, new NodeClient(vertx), metrics, namespace),
        controller -> {
          // A round that fails is as urgent as any, so the pauses must not grow or end.
          controller.withRetry(
              new GenericRetry().setInitialInterval(2_000).withLinearRetry().withoutMaxAttempts());
          if (!watched.isEmpty()) {
            controller.settingNamespace(watched);
          }
        });
    vertx
        .createHttpServer()
        .requestHandler(request -> answer(request, operator, metrics))
        .listen(Integer.parseInt(variable("HTTP_PORT")), variable("POD_IP"))
        .toCompletionStage()
        .toCompletableFuture()
        .get(30, TimeUnit.SECONDS);
    operator.start();
  }

  /** A restart would not bring the API server back, so only readiness depends on it. */
  private static void answer(HttpServerRequest request, Operator operator, Metrics metrics) {
    var state = operator.getRuntimeInfo();
    var response = request.response().putHeader("Content-Type", "text/plain; version=0.0.4");
    switch (request.path()) {
      case "/metrics" -> response.end(state.isStarted() ? metrics.scrape() : "");
      case "/health/live" -> response.end();
      case "/health/ready" ->
          response
              .setStatusCode(state.isStarted() && state.allEventSourcesAreHealthy() ? 200 : 503)
              .end();
      default -> response.setStatusCode(404).end();
    }
  }

  private static String variable(String name) {
    return requireNonNull(
        System.getenv(name), () -> name + " is not set; the chart refcache-operator sets it");
  }
}

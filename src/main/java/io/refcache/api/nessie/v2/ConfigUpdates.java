package io.refcache.api.nessie.v2;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiRouter;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.store.ConfigStore;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.projectnessie.model.ImmutableUpdateRepositoryConfigResponse;
import org.projectnessie.model.RepositoryConfig;
import org.projectnessie.model.UpdateRepositoryConfigRequest;
import org.projectnessie.model.types.GenericRepositoryConfig;

/** Replaces a configuration document. Not a REST resource, whose body could not be charged for. */
@Singleton
record ConfigUpdates(ConfigStore configs, WorkerPools workers) {
  private static final String PATH = "/api/v2/config/repository";
  private static final int MAX_BYTES = 1024 * 1024;

  void mount(@Observes NodeStarted started, ApiRouter router, NessieProtocol protocol) {
    router
        .under(PATH, protocol)
        .readingWith(
            (table, method, path) -> method.equals("POST") ? table.find(method, path) : null)
        .add("POST /", "other", (exchange, path) -> submit(exchange));
  }

  private void submit(Exchange exchange) {
    exchange.markWrite();
    exchange.caller().require(Permission.UPDATE_REPOSITORY_CONFIG, "");
    RequestBody.collect(
        exchange,
        MAX_BYTES,
        body -> workers.writes().submitInGroup(PATH, exchange, () -> exchange.send(update(body))));
  }

  private Answer update(RequestBody body) {
    RepositoryConfig config =
        body.parse(json -> NessieJson.read(json, UpdateRepositoryConfigRequest.class)).getConfig();
    String type = config.getType().name();
    if (config instanceof GenericRepositoryConfig) {
      throw badRequest(
          "Repository config type bundle for '"
              + type
              + "' is not available on the Nessie server side");
    }
    String document = new String(NessieJson.write(config), UTF_8);
    ConfigResource.parse(document); // What does not read back would fail every later read.
    return Answer.of(
        NessieJson.write(
            ImmutableUpdateRepositoryConfigResponse.builder()
                .previous(configs.put(type, document).map(ConfigResource::parse).orElse(null))
                .build()));
  }
}

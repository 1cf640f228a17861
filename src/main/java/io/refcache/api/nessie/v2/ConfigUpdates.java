package io.refcache.api.nessie.v2;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Callers;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RouteOrder;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.store.ConfigStore;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.projectnessie.model.ImmutableUpdateRepositoryConfigResponse;
import org.projectnessie.model.RepositoryConfig;
import org.projectnessie.model.UpdateRepositoryConfigRequest;
import org.projectnessie.model.types.GenericRepositoryConfig;

/** Replaces a configuration document. Not a REST resource, whose body could not be charged for. */
@Singleton
final class ConfigUpdates implements Handler<RoutingContext> {
  private static final String PATH = "/api/v2/config/repository";
  private static final int MAX_BYTES = 1024 * 1024;

  private final ConfigStore configs;
  private final Callers callers;
  private final WorkerPool pool;
  private final Endpoint endpoint;

  ConfigUpdates(
      NessieProtocol protocol,
      ConfigStore configs,
      Callers callers,
      WorkerPools workers,
      MemoryBudget budget,
      MeterRegistry meters) {
    this.configs = configs;
    this.callers = callers;
    this.pool = workers.writes();
    this.endpoint = new Endpoint(protocol, "other", meters, budget);
  }

  void mount(@Observes NodeStarted started) {
    started.router().post(PATH).order(RouteOrder.UNCACHED).handler(this);
  }

  @Override
  public void handle(RoutingContext routing) {
    Exchange exchange = endpoint.begin(routing.request(), callers.of(routing));
    exchange.markWrite();
    try {
      exchange.caller().require(Permission.UPDATE_REPOSITORY_CONFIG, "");
      RequestBody.collect(
          exchange,
          MAX_BYTES,
          body -> pool.submitInGroup(PATH, exchange, () -> exchange.send(update(body))));
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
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

package io.refcache.api.rest;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.access.Callers;
import io.refcache.api.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Exchanges;
import io.refcache.api.http.Json;
import io.refcache.api.http.Lane;
import io.refcache.api.http.Lanes;
import io.refcache.api.http.RequestBody;
import io.refcache.store.ConfigStore;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Handler;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import org.projectnessie.model.ImmutableUpdateRepositoryConfigResponse;
import org.projectnessie.model.RepositoryConfig;
import org.projectnessie.model.UpdateRepositoryConfigRequest;
import org.projectnessie.model.types.GenericRepositoryConfig;

/** Replaces a configuration document. Not a REST resource, whose body could not be charged for. */
@Singleton
public final class ConfigUpdates implements Handler<RoutingContext> {
  public static final String PATH = "/api/v2/config/repository";
  private static final int MAX_BYTES = 1024 * 1024;

  private final ConfigStore configs;
  private final Callers callers;
  private final Lane lane;
  private final Exchanges exchanges;

  ConfigUpdates(
      ConfigStore configs,
      Callers callers,
      Lanes lanes,
      MemoryBudget budget,
      MeterRegistry meters) {
    this.configs = configs;
    this.callers = callers;
    this.lane = lanes.writes();
    this.exchanges = new Exchanges(meters, "other", budget);
  }

  @Override
  public void handle(RoutingContext routing) {
    Exchange exchange = exchanges.begin(routing.request(), callers.of(routing));
    exchange.markWrite();
    try {
      exchange.caller().require(Permission.UPDATE_REPOSITORY_CONFIG, "");
      RequestBody.collect(
          exchange,
          MAX_BYTES,
          body -> lane.submitInGroup(PATH, exchange, () -> exchange.send(update(body))));
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
  }

  private Answer update(RequestBody body) {
    RepositoryConfig config = body.parse(UpdateRepositoryConfigRequest.class).getConfig();
    String type = config.getType().name();
    if (config instanceof GenericRepositoryConfig) {
      throw badRequest(
          "Repository config type bundle for '"
              + type
              + "' is not available on the Nessie server side");
    }
    String document = new String(Json.write(config), UTF_8);
    ConfigResource.parse(document); // What does not read back would fail every later read.
    return Answer.of(
        ImmutableUpdateRepositoryConfigResponse.builder()
            .previous(configs.put(type, document).map(ConfigResource::parse).orElse(null))
            .build());
  }
}

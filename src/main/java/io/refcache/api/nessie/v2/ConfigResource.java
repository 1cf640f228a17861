package io.refcache.api.nessie.v2;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.access.Callers;
import io.refcache.access.Permission;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.ServerConfiguration;
import io.refcache.model.RepositoryDescription;
import io.refcache.store.ConfigStore;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.List;
import java.util.stream.Stream;
import org.projectnessie.model.ImmutableRepositoryConfigResponse;
import org.projectnessie.model.RepositoryConfig;
import org.projectnessie.model.types.RepositoryConfigTypes;

/** What clients ask before their first call, and the repository's configuration documents. */
@Path("/api/v2/config")
@Produces(MediaType.APPLICATION_JSON)
public final class ConfigResource {

  private final RepositoryDescription description;
  private final ConfigStore configs;
  private final Callers callers;

  ConfigResource(RepositoryDescription description, ConfigStore configs, Callers callers) {
    this.description = description;
    this.configs = configs;
    this.callers = callers;
  }

  @GET
  @NonBlocking
  public byte[] server() {
    return ServerConfiguration.json(ApiVersion.V2, description);
  }

  @GET
  @Path("repository")
  public byte[] repository(@QueryParam("type") List<String> types, RoutingContext routing) {
    callers.of(routing).require(Permission.READ_REPOSITORY_CONFIG, "");
    for (String type : types) {
      if (Stream.of(RepositoryConfigTypes.all())
          .noneMatch(known -> known.name().equalsIgnoreCase(type))) {
        throw badRequest("There is no repository config type '" + type + "'");
      }
    }
    var response = ImmutableRepositoryConfigResponse.builder();
    configs
        .all()
        .forEach(
            (type, document) -> {
              if (types.isEmpty() || types.stream().anyMatch(type::equalsIgnoreCase)) {
                response.addConfigs(parse(document));
              }
            });
    return NessieJson.write(response.build());
  }

  static RepositoryConfig parse(String document) {
    return NessieJson.read(document.getBytes(UTF_8), RepositoryConfig.class);
  }
}

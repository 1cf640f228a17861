package io.refcache.api.rest;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.api.access.Callers;
import io.refcache.api.access.Permission;
import io.refcache.api.http.Gzip;
import io.refcache.api.http.Json;
import io.refcache.api.http.RequestBody;
import io.refcache.model.Hash;
import io.refcache.model.RepositoryDescription;
import io.refcache.store.ConfigStore;
import io.smallrye.common.annotation.NonBlocking;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.projectnessie.model.ImmutableNessieConfiguration;
import org.projectnessie.model.ImmutableRepositoryConfigResponse;
import org.projectnessie.model.ImmutableUpdateRepositoryConfigResponse;
import org.projectnessie.model.RepositoryConfig;
import org.projectnessie.model.UpdateRepositoryConfigRequest;
import org.projectnessie.model.types.GenericRepositoryConfig;
import org.projectnessie.model.types.RepositoryConfigTypes;

/** What clients ask before their first call, and the repository's configuration documents. */
@Path("/api/v2/config")
@Produces(MediaType.APPLICATION_JSON)
public final class ConfigResource {
  private static final int API_VERSION = 2;
  private static final String SPEC_VERSION = "2.2.0";
  private static final int MAX_CONFIG_BYTES = 1024 * 1024;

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
    return Json.write(
        ImmutableNessieConfiguration.builder()
            .defaultBranch(description.defaultBranch())
            .minSupportedApiVersion(API_VERSION)
            .maxSupportedApiVersion(API_VERSION)
            .actualApiVersion(API_VERSION)
            .specVersion(SPEC_VERSION)
            .noAncestorHash(Hash.EMPTY.toString())
            .repositoryCreationTimestamp(description.createdAt())
            .oldestPossibleCommitTimestamp(description.createdAt())
            .build());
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
    return Json.write(response.build());
  }

  @POST
  @Path("repository")
  public byte[] updateRepository(InputStream body, RoutingContext routing) throws IOException {
    callers.of(routing).require(Permission.UPDATE_REPOSITORY_CONFIG, "");
    RepositoryConfig config =
        Json.read(read(body, routing.request()), UpdateRepositoryConfigRequest.class).getConfig();
    String type = config.getType().name();
    if (config instanceof GenericRepositoryConfig) {
      throw badRequest(
          "Repository config type bundle for '"
              + type
              + "' is not available on the Nessie server side");
    }
    Optional<String> previous = configs.put(type, new String(Json.write(config), UTF_8));
    return Json.write(
        ImmutableUpdateRepositoryConfigResponse.builder()
            .previous(previous.map(ConfigResource::parse).orElse(null))
            .build());
  }

  private static byte[] read(InputStream body, HttpServerRequest request) throws IOException {
    RequestBody.requireJson(request.getHeader(HttpHeaders.CONTENT_TYPE));
    byte[] sent = body.readNBytes(MAX_CONFIG_BYTES + 1);
    if (sent.length > MAX_CONFIG_BYTES) {
      throw RequestBody.tooLarge(MAX_CONFIG_BYTES);
    }
    return RequestBody.isCompressed(request.getHeader(HttpHeaders.CONTENT_ENCODING))
        ? Gzip.inflate(sent, MAX_CONFIG_BYTES)
        : sent;
  }

  private static RepositoryConfig parse(String document) {
    return Json.read(document.getBytes(UTF_8), RepositoryConfig.class);
  }
}

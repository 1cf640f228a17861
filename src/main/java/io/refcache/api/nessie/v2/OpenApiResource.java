package io.refcache.api.nessie.v2;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.refcache.api.nessie.NessieJson;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * API v2 of nessie-model's OpenAPI document, with our routes: those that the build has generated
 * from the REST resources, and those that each folder's {@code openapi.yaml} describes.
 */
@Path("/nessie-openapi")
public final class OpenApiResource {
  private @Nullable JsonNode document;

  @GET
  @Path("openapi.json")
  @Produces(MediaType.APPLICATION_JSON)
  public byte[] json() throws IOException {
    return NessieJson.write(document());
  }

  @GET
  @Path("openapi.yaml")
  @Produces("application/yaml")
  public byte[] yaml() throws IOException {
    return new YAMLMapper().writeValueAsBytes(document());
  }

  private synchronized JsonNode document() throws IOException {
    if (document == null) {
      document = build();
    }
    return document;
  }

  private static JsonNode build() throws IOException {
    ObjectNode document = load(new JsonMapper(), "/META-INF/openapi/openapi.json");
    ObjectNode extensions = load(new YAMLMapper(), "openapi.yaml");
    ObjectNode paths = document.withObjectProperty("paths");
    paths.properties().removeIf(path -> !path.getKey().startsWith("/v2/"));
    for (var path : paths.properties()) {
      if (path.getKey().startsWith("/v2/trees")) {
        for (var operation : path.getValue().properties()) {
          boolean reads = operation.getKey().equals("get") || path.getKey().endsWith("/contents");
          extend(operation.getValue(), extensions.path(reads ? "read" : "write"));
          if (path.getKey().matches(".*/(merge|transplant)")) {
            operation
                .getValue()
                .withArrayProperty("parameters")
                .add(extensions.at("/merge/parameter"));
          }
        }
      }
    }
    for (String folder : List.of("nessie/watch", "history", "usage", "access")) {
      String routes = "/io/refcache/api/" + folder + "/openapi.yaml";
      new JsonMapper().updateValue(document, load(new YAMLMapper(), routes));
    }
    ObjectNode generated = load(new JsonMapper(), "/openapi-resources.json");
    generated
        .path("paths")
        .forEachEntry((path, item) -> paths.set(path.substring("/api".length()), item));
    generated
        .at("/components/schemas")
        .forEachEntry(document.withObject("/components/schemas")::putIfAbsent);
    document.remove("tags");
    document.set("servers", extensions.path("servers"));
    document
        .withObjectProperty("info")
        .retain("license")
        .setAll(extensions.withObjectProperty("info"));
    Set<String> used = new HashSet<>();
    ObjectNode schemas = document.withObject("/components/schemas");
    collectSchemas(paths, schemas, used);
    document.path("components").properties().stream()
        .filter(component -> !component.getKey().equals("schemas"))
        .forEach(component -> collectSchemas(component.getValue(), schemas, used));
    schemas.retain(used);
    return document;
  }

  private static void extend(JsonNode operation, JsonNode extension) {
    operation.withArrayProperty("parameters").add(extension.path("parameter"));
    operation.withObjectProperty("responses").setAll(extension.withObjectProperty("responses"));
  }

  /** Finds the schemas that a node refers to, directly or not. The others belong to API v1. */
  private static void collectSchemas(JsonNode node, JsonNode schemas, Set<String> used) {
    String prefix = "#/components/schemas/";
    if (node.asText().startsWith(prefix)) {
      String name = node.asText().substring(prefix.length());
      if (used.add(name)) {
        collectSchemas(schemas.path(name), schemas, used);
      }
    }
    node.forEach(child -> collectSchemas(child, schemas, used));
  }

  private static ObjectNode load(ObjectMapper mapper, String resource) throws IOException {
    try (InputStream in = OpenApiResource.class.getResourceAsStream(resource)) {
      return mapper.readValue(in, ObjectNode.class);
    }
  }
}

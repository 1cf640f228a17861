package io.refcache.deploy;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * The operator's resource takes the chart's values. {@code -Ddocs.rewrite} writes its definition
 * anew.
 */
class CrdTest {
  private static final Path DEFINITION = Path.of("helm/refcache-operator/crds/refcaches.yaml");
  private static final List<String> PLAIN_KEYWORDS =
      List.of(
          "description",
          "pattern",
          "minimum",
          "maximum",
          "minLength",
          "maxLength",
          "minProperties");

  private final JsonNode schema = read(Release.CHART + "/values.schema.json");

  @Test
  void theDefinitionFollowsTheChartsSchema() throws IOException {
    JsonNode base = read("operator/src/crd/base.yaml");
    var spec =
        (ObjectNode)
            base.requiredAt("/definition/spec/versions/0/schema/openAPIV3Schema/properties/spec");
    ObjectNode values = structural(schema, read(Release.CHART + "/values.yaml"));

    values.remove("nullable");
    values.withObject("/properties/replicaCount").remove("nullable");
    for (String field : Release.strings(base.at("/durations/fields"))) {
      ((ObjectNode) values.requiredAt("/properties/" + field.replace(".", "/properties/")))
          .put("maxLength", 40)
          .set("x-kubernetes-validations", base.at("/durations/validations"));
    }
    Release.YAML.readerForUpdating(spec).readValue(values);
    String text =
        "# Written by CrdTest from operator/src/crd/base.yaml and the service chart's schema. Do not edit.\n"
            + YAMLMapper.builder()
                .enable(YAMLGenerator.Feature.MINIMIZE_QUOTES)
                .build()
                .writeValueAsString(base.get("definition"));

    if (System.getProperty("docs.rewrite") != null) {
      Files.writeString(DEFINITION, text);
    }
    assertThat(DEFINITION).as("run this test with -Ddocs.rewrite").hasContent(text);
  }

  /** Kubernetes takes only a part of JSON Schema. The chart checks the rest when it is rendered. */
  private ObjectNode structural(JsonNode given, JsonNode defaults) {
    JsonNode from = resolved(given);
    if (from.has("allOf")) {
      return structural(from.at("/allOf/0"), defaults)
          .set("required", from.at("/allOf/1/required"));
    }
    // To Helm, null removes a default. Kubernetes would refuse it, or drop it and so keep the
    // default.
    ObjectNode to = Release.YAML.createObjectNode().put("nullable", true);
    PLAIN_KEYWORDS.stream()
        .filter(from::has)
        .forEach(keyword -> to.set(keyword, from.get(keyword)));
    if (given.path("$ref").asText().endsWith("/nessie")) {
      return to.put("x-kubernetes-preserve-unknown-fields", true);
    }
    addType(from, to);

    if (from.has("items")) {
      to.set("items", structural(from.get("items"), MissingNode.getInstance()));
    } else if (from.path("additionalProperties").isObject()) {
      to.set(
          "additionalProperties",
          structural(from.get("additionalProperties"), MissingNode.getInstance()));
    } else if (from.has("properties") && to.has("type")) {
      from.get("properties")
          .forEachEntry(
              (name, property) ->
                  to.withObject("/properties")
                      .set(name, structural(property, defaults.path(name))));
      // The chart's schema sees the values after its defaults have been filled in.
      Release.strings(from.path("required")).stream()
          .filter(name -> !defaults.has(name) || name.equals("jdbcUrl"))
          .forEach(name -> to.withArray("/required").add(name));
    } else if (to.path("type").asText().equals("object")) {
      to.put("x-kubernetes-preserve-unknown-fields", true);
    }
    return to;
  }

  private static void addType(JsonNode from, ObjectNode to) {
    JsonNode type = from.path("type");
    var types =
        new TreeSet<>(type.isArray() ? Release.strings(type) : List.of(type.asText("string")));
    types.remove("null");
    // Kubernetes takes no null in an enum.
    if (from.has("enum")) {
      to.put(
          "pattern",
          from.get("enum")
              .valueStream()
              .filter(JsonNode::isTextual)
              .map(JsonNode::asText)
              .collect(joining("|", "^(", ")$")));
    }
    if (types.size() == 1) {
      to.put("type", types.first());
    } else {
      to.put(
          types.equals(Set.of("integer", "string"))
              ? "x-kubernetes-int-or-string"
              : "x-kubernetes-preserve-unknown-fields",
          true);
    }
  }

  private JsonNode resolved(JsonNode node) {
    return node.has("$ref")
        ? resolved(schema.requiredAt(node.get("$ref").asText().substring(1)))
        : node;
  }

  private static JsonNode read(String file) {
    return Release.parse(Command.read(Path.of(file)));
  }
}

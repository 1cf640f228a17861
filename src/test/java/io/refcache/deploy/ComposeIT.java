package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The Compose file, as far as it can be checked without a container engine. */
class ComposeIT {
  private static final String S3 = "NESSIE_CATALOG_SERVICE_S3_DEFAULT_OPTIONS_";

  @Test
  void composeAsksForAPasswordAndPublishesOnlyOnLoopback() {
    assertThat(configuration(Map.of()).fails()).contains("choose a password");
    assertThat(services("secret").findValues("ports"))
        .hasSize(2)
        .allSatisfy(
            ports -> assertThat(ports.findValuesAsText("host_ip")).containsExactly("127.0.0.1"));
  }

  @Test
  void theNodesHaveAWarehouseOnMinioWhateverTheLengthOfThePassword() {
    JsonNode services =
        Release.parse(configuration(Map.of("POSTGRES_PASSWORD", "x")).succeeds()).get("services");
    String password = services.at("/minio/environment/MINIO_ROOT_PASSWORD").asText();
    JsonNode node = services.at("/node/environment");

    assertThat(password).hasSizeGreaterThanOrEqualTo(8);
    assertThat(node.get(S3 + "ACCESS_KEY_SECRET").asText()).isEqualTo(password);
    assertThat(node.get(S3 + "EXTERNAL_ENDPOINT").asText())
        .endsWith(":" + services.at("/minio/ports/0/published").asText());
  }

  static JsonNode services(String password) {
    return Release.parse(
            configuration(Map.of("POSTGRES_PASSWORD", password, "MINIO_PASSWORD", password))
                .succeeds())
        .get("services");
  }

  private static Command configuration(Map<String, String> environment) {
    return Command.start(
        environment, "docker-compose", List.of("--file", "docker/compose.yaml", "config"));
  }
}

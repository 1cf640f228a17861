package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The Compose file, as far as it can be checked without a container engine. */
class ComposeIT {
  @Test
  void composeAsksForAPasswordAndPublishesOnlyTheBalancerOnLoopback() {
    assertThat(configuration(Map.of()).fails()).contains("choose a password");
    assertThat(services("secret").findValues("ports"))
        .singleElement()
        .satisfies(
            ports -> assertThat(ports.findValuesAsText("host_ip")).containsExactly("127.0.0.1"));
  }

  static JsonNode services(String password) {
    return Release.parse(configuration(Map.of("POSTGRES_PASSWORD", password)).succeeds())
        .get("services");
  }

  private static Command configuration(Map<String, String> environment) {
    return Command.start(
        environment, "docker-compose", List.of("--file", "docker/compose.yaml", "config"));
  }
}

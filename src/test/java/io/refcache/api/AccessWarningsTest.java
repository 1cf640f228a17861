package io.refcache.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.settings.AccessSettings;
import io.refcache.settings.Settings;
import io.smallrye.config.PropertiesConfigSource;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AccessWarningsTest {
  private static final String HOST = "quarkus.http.host";

  @Test
  void listeningBeyondLoopbackNeedsSignIn() {
    assertThat(warnings(Map.of(HOST, "::1"))).isEmpty();
    assertThat(warnings(Map.of(HOST, "0.0.0.0"))).singleElement().asString().contains("no sign-in");
    assertThat(
            warnings(
                Map.of(
                    HOST, "0.0.0.0", AccessSettings.SIGN_IN, "on", AccessSettings.AUDIENCE, "a")))
        .isEmpty();
  }

  @Test
  void halfDoneSettingsAreNamed() {
    assertThat(warnings(Map.of(AccessSettings.SIGN_IN, "true", AccessSettings.RULES + "a", "true")))
        .satisfiesExactly(
            warning -> assertThat(warning).contains(AccessSettings.AUDIENCE),
            warning -> assertThat(warning).contains(AccessSettings.RULES_ENABLED));
  }

  private static List<String> warnings(Map<String, String> values) {
    var source = new PropertiesConfigSource(values, "test", 100);
    return AccessWiring.warnings(
        Settings.from(new SmallRyeConfigBuilder().withSources(source).build()).access());
  }
}

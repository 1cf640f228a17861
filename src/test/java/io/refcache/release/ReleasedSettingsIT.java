package io.refcache.release;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** What an operator wrote for the release: settings, and values of the chart. */
class ReleasedSettingsIT {
  private static final String MANUAL = "docs/reference/settings.md";
  private static final String RELEASED_MANUAL = "docs/settings.md";
  private static final String CHART = "helm/refcache";
  private static final Pattern ROW = Pattern.compile("(?m)^\\| `([^`]+)` \\| ([^|]*) \\| [^|]");
  private static final YAMLMapper YAML = new YAMLMapper();

  /** The table is generated from the code that reads the settings. */
  @Test
  void everySettingKeepsItsNameAndDefault() throws IOException {
    Map<String, String> released = defaults(LatestRelease.file(RELEASED_MANUAL));
    assertThat(defaults(Path.of(MANUAL))).containsAllEntriesOf(released);
  }

  @Test
  void aNodeTakesTheReleasedDefaultsWithoutAWord() throws IOException {
    Map<String, String> defaults = defaults(LatestRelease.file(RELEASED_MANUAL));
    defaults.values().removeIf(String::isEmpty);
    try (var node = new NodeProcess(TestDatabase.create())) {
      defaults.forEach(node::set);
      assertThat(node.start().log()).doesNotContain(defaults.keySet());
    }
  }

  @Test
  void theChartKeepsEveryValue() throws IOException {
    String values = CHART + "/values.yaml";
    JsonNode released = YAML.readTree(LatestRelease.file(values).toFile());
    // These have no default any more, and take what they took.
    released.withObject("/authentication").putNull("enabled");
    released.withObject("/shutdown").putNull("delaySeconds");
    Documents.assertKeepsFields(values, released, YAML.readTree(Path.of(values).toFile()));
  }

  /** An upgrade fails if a selector changes, and drops an object whose name does. */
  @Test
  void theReleasedValuesGiveTheSameObjects() throws IOException {
    assertThat(objects(Path.of(CHART))).containsAll(objects(LatestRelease.file(CHART)));
  }

  private static Map<String, String> defaults(Path manual) throws IOException {
    Map<String, String> defaults =
        ROW.matcher(Files.readString(manual))
            .results()
            .collect(toMap(row -> row.group(1), row -> row.group(2)));
    assertThat(defaults).containsKeys("quarkus.datasource.jdbc.url", "refcache.lease.term");
    return defaults;
  }

  private static List<String> objects(Path chart) throws IOException {
    Finished helm =
        Finished.run(
            "helm",
            "template",
            "cat",
            chart.toString(),
            "--values=" + LatestRelease.file(CHART + "/values.yaml"),
            "--set=jdbc.jdbcUrl=jdbc:postgresql://postgres/refcache",
            "--set=cleanup.enabled=true,autoscaling.enabled=true,grafanaDashboard.enabled=true",
            "--set=serviceMonitor.enabled=true,prometheusRule.enabled=true",
            "--set=ingress.enabled=true,ingress.hosts[0].host=catalog.example.com");
    assertThat(helm.status()).as(helm.errors()).isZero();
    try (var documents = YAML.readerFor(JsonNode.class).<JsonNode>readValues(helm.output())) {
      return documents.readAll().stream()
          .map(
              object ->
                  object.required("kind")
                      + " "
                      // Each revision has its own ConfigMap of settings.
                      + object
                          .requiredAt("/metadata/name")
                          .asText()
                          .replaceFirst("-\\p{XDigit}{10}$", "")
                      + " "
                      + object.at("/spec/selector")
                      + " "
                      + object.at("/spec/ports").toString().replace(",\"appProtocol\":\"tcp\"", ""))
          .toList();
    }
  }
}

package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The alert rules and the dashboard's queries, as Prometheus itself reads them. */
class AlertsIT {
  private static final Path CASES = Path.of("src/test/resources/deploy/alerts-test.yaml");
  private static final JsonNode RULES = chartFile("alerts.yaml");
  private static final JsonNode DASHBOARD = chartFile("dashboard.json");

  /** Every query of the alerts and of the dashboard. */
  static List<String> queries() {
    return Release.YAML.createArrayNode().add(RULES).add(DASHBOARD).findValuesAsText("expr");
  }

  @Test
  void alertsFireWhenTheyShouldAndOnlyThen() {
    Command.start("promtool", "test", "rules", CASES.toString()).succeeds();
  }

  @Test
  void everyAlertHasATestAndASectionInTheManual() {
    String manual = Command.read(Path.of("docs/operate/alerts.md"));
    List<String> tested = Release.parse(Command.read(CASES)).findValuesAsText("alertname");

    assertThat(RULES.findValuesAsText("alert"))
        .hasSameElementsAs(tested)
        .allSatisfy(alert -> assertThat(manual).contains("## " + alert + "\n"));
  }

  @Test
  void aReleasesRulesWatchOnlyThatRelease() {
    JsonNode rules = Release.render(Release.EVERYTHING).only("PrometheusRule").get("spec");

    check(rules);
    assertThat(rules.findValuesAsText("expr"))
        .hasSameSizeAs(RULES.findValues("expr"))
        .allSatisfy(
            query ->
                assertThat(query)
                    .contains("namespace=\"data\",job=\"cat-refcache-mgmt\"")
                    .doesNotContain("job=\"refcache\""));
  }

  @Test
  void theDashboardIsShippedWholeAndItsQueriesParse() {
    JsonNode shipped = Release.render(Release.EVERYTHING).get("ConfigMap", "monitoring");
    var rules =
        DASHBOARD.findValuesAsText("expr").stream()
            .map(query -> Map.of("record", "panel", "expr", query.replaceAll("\\$__\\w+", "5m")))
            .toList();

    assertThat(Release.parse(shipped.at("/data/refcache.json").asText())).isEqualTo(DASHBOARD);
    assertThat(rules).isNotEmpty();
    check(
        Release.YAML.valueToTree(Map.of("groups", List.of(Map.of("name", "all", "rules", rules)))));
  }

  private static void check(JsonNode rules) {
    String file = Command.file(rules.toString()).toString();
    Command.start("promtool", "check", "rules", "--lint=none", file).succeeds();
  }

  private static JsonNode chartFile(String name) {
    return Release.parse(Command.read(Path.of(Release.CHART, "files", name)));
  }
}

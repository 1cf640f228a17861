package io.refcache.operator;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;

/**
 * Old pods keep their settings while a spec is refused or its pods fail. A rule that the spec has
 * lost must end there too, or a typo beside it would undo the revocation.
 */
final class RemovedRules {
  private static final String RULES = "nessie.server.authorization.rules.";
  private static final String FILE = "application.properties";

  private RemovedRules() {}

  static void withdraw(KubernetesClient client, Refcache cluster) {
    Set<String> wanted = new HashSet<>();
    collect(RULES, cluster.getSpec().at("/authorization/rules"), wanted);
    collect("", cluster.getSpec().path("advancedConfig"), wanted);
    if (wanted.isEmpty() && !cluster.getSpec().at("/authorization/enabled").asBoolean()) {
      // Whoever turns the rules off means to take no right away.
      return;
    }
    var configMaps = client.configMaps().inNamespace(cluster.namespace());
    for (ConfigMap each : configMaps.withLabel(Refcache.LABEL, cluster.name()).list().getItems()) {
      String text = each.getData().getOrDefault(FILE, "");
      String rest =
          text.lines()
              .filter(line -> !line.startsWith(RULES) || wanted.contains(valueOf(line)))
              .collect(joining("\n", "", "\n"));
      if (each.hasOwnerReferenceFor(cluster) && !rest.strip().equals(text.strip())) {
        ConfigMap change = new ConfigMapBuilder().addToData(FILE, rest).build();
        configMaps
            .resource(each)
            .patch(
                PatchContext.of(PatchType.JSON_MERGE),
                client.getKubernetesSerialization().asJson(change));
      }
    }
  }

  private static void collect(String prefix, JsonNode settings, Set<String> rules) {
    if (settings.isObject()) {
      settings.forEachEntry((name, value) -> collect(prefix + name + ".", value, rules));
    } else if (settings.isValueNode() && !settings.isNull() && prefix.startsWith(RULES)) {
      rules.add(settings.asText().strip());
    }
  }

  /** The chart writes each setting on one line. */
  private static String valueOf(String line) {
    var setting = new Properties();
    try {
      setting.load(new StringReader(line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return setting.values().iterator().next().toString().strip();
  }
}

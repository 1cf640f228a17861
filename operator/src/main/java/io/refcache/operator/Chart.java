package io.refcache.operator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Renders the service's chart with Helm's own program, which is given no access to the cluster. */
final class Chart {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);
  private static final String OPENSHIFT = "security.openshift.io";
  private static final YAMLMapper YAML = new YAMLMapper();

  private final List<String> command;

  Chart(Path helm, Path folder, KubernetesClient client) {
    command =
        new ArrayList<>(
            List.of(
                helm.toString(),
                "template",
                "--skip-tests",
                "--kube-version=" + client.getKubernetesVersion().getGitVersion()));
    if (client.getApiGroup(OPENSHIFT) != null) {
      command.add("--api-versions=" + OPENSHIFT + "/v1");
    }
    command.add(folder.toString());
  }

  /** The objects of a release that has the cluster's name, and its spec for values. */
  List<ObjectNode> render(Refcache cluster) throws IOException, InterruptedException {
    Path work = Files.createTempDirectory("render");
    Path values = work.resolve("values.json");
    Path output = work.resolve("output.yaml");
    Path errors = work.resolve("errors.txt");
    try {
      Files.writeString(values, cluster.getSpec().toString());
      var line = new ArrayList<>(command);
      line.addAll(
          List.of(
              "--name-template=" + cluster.name(),
              "--namespace=" + cluster.namespace(),
              "--values=" + values));
      var builder =
          new ProcessBuilder(line).redirectOutput(output.toFile()).redirectError(errors.toFile());
      builder.environment().clear();
      builder.environment().put("HOME", "/nonexistent");
      Process helm = builder.start();
      if (!helm.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
        helm.destroyForcibly();
        throw new IOException("Helm did not end within " + TIMEOUT.toSeconds() + " s");
      } else if (helm.exitValue() == 1) {
        throw new RefusedException(
            "InvalidSpec",
            Files.readString(errors)
                .replaceAll("Error: (execution error at \\(.*?\\): )?|Use --debug.*", ""));
      } else if (helm.exitValue() != 0) {
        throw new IOException("Helm ended with status " + helm.exitValue());
      }
      try (var documents = YAML.readerFor(JsonNode.class).<JsonNode>readValues(output.toFile())) {
        return documents.readAll().stream()
            .filter(JsonNode::isObject)
            .map(ObjectNode.class::cast)
            .toList();
      }
    } finally {
      for (Path file : List.of(values, output, errors, work)) {
        Files.deleteIfExists(file);
      }
    }
  }
}

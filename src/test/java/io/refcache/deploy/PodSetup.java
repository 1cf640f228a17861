package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.MountedFolder;
import io.refcache.testing.Reaper;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * The kubelet's part in starting a pod's container: its variables, and its volumes, which it keeps
 * current.
 */
final class PodSetup {
  /** A Secret or a key that the pod needs is not there. */
  static final class MissingException extends RuntimeException {
    MissingException(String what) {
      super(what + " not found");
    }
  }

  /** The keys and values of a "secret" or "configMap" by its name; null if there is none. */
  interface Sources extends BiFunction<String, String, Map<String, String>> {}

  /** The one volume behind all claims. */
  static final Path CLAIM = Reaper.temporaryFolder("claim");

  private final JsonNode pod;
  private final JsonNode container;
  private final Sources sources;
  private final Map<JsonNode, MountedFolder> folders = new HashMap<>();

  PodSetup(JsonNode pod, Sources sources) {
    this.pod = pod;
    this.container = pod.requiredAt("/spec/containers/0");
    this.sources = sources;
  }

  Sandbox prepare(Sandbox sandbox) {
    variables().forEach(sandbox::variable);
    for (JsonNode mount : container.path("volumeMounts")) {
      String path = mount.get("mountPath").asText();
      JsonNode volume =
          pod.at("/spec/volumes")
              .valueStream()
              .filter(each -> each.get("name").equals(mount.get("name")))
              .findAny()
              .orElseThrow();
      if (volume.has("emptyDir")) {
        sandbox.writable(path);
      } else if (volume.has("persistentVolumeClaim")) {
        sandbox.writable(path, CLAIM);
      } else {
        sandbox.folder(
            path,
            folders
                .computeIfAbsent(
                    volume, unused -> new MountedFolder(Reaper.temporaryFolder("volume")))
                .path());
      }
    }
    refreshVolumes();
    return sandbox;
  }

  List<String> arguments() {
    Map<String, String> variables = variables();
    return Release.strings(container.path("args")).stream()
        .map(each -> expand(each, variables))
        .toList();
  }

  void refreshVolumes() {
    folders.forEach(
        (volume, folder) -> {
          Map<String, String> files = new HashMap<>();
          for (JsonNode source :
              volume.has("projected") ? volume.at("/projected/sources") : List.of(volume)) {
            String kind = source.has("secret") ? "secret" : "configMap";
            JsonNode named = source.get(kind);
            String name = named.path("name").asText(named.path("secretName").asText());
            if (named.path("optional").asBoolean() && sources.apply(kind, name) == null) {
              continue;
            } else if (!named.has("items")) {
              files.putAll(require(sources.apply(kind, name), name));
            }
            named
                .path("items")
                .forEach(
                    item ->
                        files.put(
                            item.get("path").asText(), key(kind, name, item.get("key").asText())));
          }
          folder.replace(files);
        });
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    container
        .path("env")
        .forEach(
            variable -> variables.put(variable.get("name").asText(), value(variable, variables)));
    return variables;
  }

  private String value(JsonNode variable, Map<String, String> earlier) {
    JsonNode from = variable.path("valueFrom");
    if (from.has("secretKeyRef")) {
      return key(
          "secret", from.at("/secretKeyRef/name").asText(), from.at("/secretKeyRef/key").asText());
    } else if (from.has("fieldRef")) {
      return pod.requiredAt("/" + from.at("/fieldRef/fieldPath").asText().replace('.', '/'))
          .asText();
    } else if (from.has("resourceFieldRef")) {
      String amount =
          container
              .at("/resources/" + from.at("/resourceFieldRef/resource").asText().replace('.', '/'))
              .asText();
      assertThat(amount).matches("\\d+[MG]i");
      return ""
          + (Long.parseLong(amount.replaceAll("\\D", "")) << (amount.endsWith("Gi") ? 30 : 20));
    }
    return expand(variable.path("value").asText(), earlier);
  }

  private String key(String kind, String name, String key) {
    return require(require(sources.apply(kind, name), name).get(key), key + " in " + name);
  }

  private static String expand(String text, Map<String, String> variables) {
    return Pattern.compile("\\$\\((\\w+)\\)")
        .matcher(text)
        .replaceAll(reference -> variables.get(reference.group(1)));
  }

  private static <T> T require(T found, String what) {
    if (found == null) {
      throw new MissingException(what);
    }
    return found;
  }
}

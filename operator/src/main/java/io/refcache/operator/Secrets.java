package io.refcache.operator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Secrets that a cluster's pods name. Each is read by name, once in a round; none is listed or
 * watched.
 */
final class Secrets {
  /** One key of a Secret or, with an empty key, all of it. */
  record Reference(String name, String key, boolean optional) {}

  private static final String TOKENS_FILE =
      "NESSIE_VERSION_STORE_PERSIST_CACHE_INVALIDATIONS_VALID_TOKENS";

  private final KubernetesClient client;
  private final String namespace;
  private final Map<String, Optional<Secret>> read = new HashMap<>();

  Secrets(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
  }

  Optional<Secret> get(String name) {
    // It comes from a spec, and goes into a URL.
    if (name == null || !name.matches("[a-z0-9][-.a-z0-9]*")) {
      return Optional.empty();
    }
    return read.computeIfAbsent(
        name,
        unused ->
            Optional.ofNullable(client.secrets().inNamespace(namespace).withName(name).get()));
  }

  Optional<String> value(String name, String key) {
    return get(name)
        .map(secret -> secret.getData().get(key))
        .map(encoded -> new String(Base64.getDecoder().decode(encoded), UTF_8));
  }

  static Optional<String> managementCertificate(PodSpec pod) {
    return pod.getVolumes().stream()
        .filter(volume -> volume.getName().equals("tls-management") && volume.getSecret() != null)
        .findAny()
        .map(volume -> volume.getSecret().getSecretName());
  }

  /** Empty if the tokens are given in a way that a running node does not read again. */
  static Optional<Reference> peerTokens(PodSpec pod) {
    return projected(pod, TOKENS_FILE::equals).findAny();
  }

  /** For people: what keeps a new pod from starting. */
  List<String> missing(PodSpec pod) {
    Stream<Reference> variables =
        Node.container(pod).getEnv().stream()
            .map(EnvVar::getValueFrom)
            .filter(from -> from != null && from.getSecretKeyRef() != null)
            .map(from -> from.getSecretKeyRef())
            .map(key -> reference(key.getName(), key.getKey(), key.getOptional()));
    Stream<Reference> volumes =
        pod.getVolumes().stream()
            .map(Volume::getSecret)
            .filter(Objects::nonNull)
            .map(secret -> reference(secret.getSecretName(), "", secret.getOptional()));
    return Streams.concat(variables, volumes, projected(pod, path -> true))
        .filter(each -> !each.optional())
        .flatMap(each -> lack(each).stream())
        .distinct()
        .toList();
  }

  private Optional<String> lack(Reference wanted) {
    if (get(wanted.name()).isEmpty()) {
      return Optional.of("The Secret %s does not exist.".formatted(wanted.name()));
    } else if (!wanted.key().isEmpty() && value(wanted.name(), wanted.key()).isEmpty()) {
      return Optional.of("The Secret %s has no key %s.".formatted(wanted.name(), wanted.key()));
    }
    return Optional.empty();
  }

  private static Stream<Reference> projected(PodSpec pod, Predicate<String> atPath) {
    return pod.getVolumes().stream()
        .filter(
            volume ->
                volume.getName().equals("refcache-secrets-d") && volume.getProjected() != null)
        .flatMap(volume -> volume.getProjected().getSources().stream())
        .map(VolumeProjection::getSecret)
        .filter(Objects::nonNull)
        .flatMap(
            secret ->
                secret.getItems().stream()
                    .filter(item -> atPath.test(item.getPath()))
                    .map(item -> reference(secret.getName(), item.getKey(), secret.getOptional())));
  }

  private static Reference reference(String name, String key, @Nullable Boolean optional) {
    return new Reference(name, key, Boolean.TRUE.equals(optional));
  }
}

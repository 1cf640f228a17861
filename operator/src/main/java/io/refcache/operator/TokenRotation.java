package io.refcache.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes the peers' Secret through "old,new", "new,old" and "new", each step only when every node
 * reports the one before. The Secret itself records the step, so another operator can go on.
 */
final class TokenRotation {
  /** An annotation of the cluster. Each new value asks for one rotation. */
  static final String REQUEST = "refcache.io/rotate-peer-tokens";

  static final String CONDITION = "PeerTokensRotated";

  /**
   * Annotations of the Secret: the last request that was begun, and its token until it is the only
   * one.
   */
  private static final String BEGUN = "refcache.io/rotation";

  private static final String NEW_TOKEN = "refcache.io/new-token-fingerprint";

  private static final String FROM_DATABASE = "from database";
  private static final SecureRandom RANDOM = new SecureRandom();

  private final KubernetesClient client;
  private final Refcache cluster;
  private final Secrets secrets;

  TokenRotation(KubernetesClient client, Refcache cluster, Secrets secrets) {
    this.client = client;
    this.cluster = cluster;
    this.secrets = secrets;
  }

  /** Takes at most one step. Empty if nothing was ever asked for. */
  Optional<Finding> advance(PodSpec template, List<Node> nodes, List<String> runningJobs) {
    String request = cluster.annotation(REQUEST);
    if (request == null) {
      return Optional.empty();
    } else if (request.equals(cluster.lastStatus().rotatedTokens())) {
      return Optional.of(done());
    }
    return Optional.of(
        Secrets.peerTokens(template)
            .filter(
                source ->
                    source.optional() || secrets.value(source.name(), source.key()).isPresent())
            .map(source -> advance(request, source, nodes, runningJobs))
            .orElse(
                Finding.problem(
                    CONDITION,
                    "NoSecret",
                    "The tokens are not in a Secret that peerTokens.secret names.")));
  }

  private Finding advance(
      String request, Secrets.Reference source, List<Node> nodes, List<String> runningJobs) {
    Secret secret =
        secrets
            .get(source.name())
            .orElseGet(
                () ->
                    new SecretBuilder()
                        .withNewMetadata()
                        .withName(source.name())
                        .withNamespace(cluster.namespace())
                        .addToLabels(Refcache.LABEL, cluster.name())
                        .withOwnerReferences(cluster.asOwner())
                        .endMetadata()
                        .build());
    var tokens =
        new ArrayList<>(
            secrets
                .value(source.name(), source.key())
                .filter(text -> !text.isBlank())
                .map(text -> Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text))
                .orElse(List.of(FROM_DATABASE)));
    String expected = tokens.stream().map(TokenRotation::fingerprint).collect(joining(","));
    List<Node> behind =
        nodes.stream().filter(node -> !node.health().peerTokens().equals(expected)).toList();
    if (!behind.isEmpty()) {
      return rotating(
          "Waiting for the tokens of the Secret %s to reach %s"
              .formatted(
                  source.name(),
                  behind.stream().map(TokenRotation::describe).collect(joining("; "))));
    }
    Map<String, String> notes = secret.getMetadata().getAnnotations();
    Optional<String> added =
        tokens.stream().filter(token -> fingerprint(token).equals(notes.get(NEW_TOKEN))).findAny();
    if (added.isEmpty()) {
      // With the note still there, somebody has overwritten the tokens midway.
      if (request.equals(notes.get(BEGUN)) && !notes.containsKey(NEW_TOKEN)) {
        return done();
      }
      String token = newToken();
      tokens.add(token);
      notes.putAll(Map.of(BEGUN, request, NEW_TOKEN, fingerprint(token)));
    } else if (tokens.indexOf(added.get()) > 0) {
      Collections.swap(tokens, 0, tokens.indexOf(added.get()));
    } else if (!runningJobs.isEmpty()) {
      return rotating(
          "Waiting for the end of "
              + String.join(", ", runningJobs)
              + ", which may still send the old token.");
    } else {
      tokens.retainAll(List.of(added.get()));
      notes.remove(NEW_TOKEN);
    }
    store(secret, source.key(), tokens);
    return rotating("The Secret %s has changed.".formatted(source.name()));
  }

  /** Fails if the Secret has changed since it was read. */
  private void store(Secret secret, String key, List<String> tokens) {
    secret
        .getData()
        .put(key, Base64.getEncoder().encodeToString(String.join(",", tokens).getBytes(UTF_8)));
    if (secret.getMetadata().getResourceVersion() == null) {
      client.resource(secret).create();
    } else {
      client.resource(secret).update();
    }
  }

  private static String describe(Node node) {
    if (!node.health().up()) {
      return node.trouble();
    }
    return node.name()
        + (node.health().peerTokens().isEmpty() ? ", whose release cannot renew them" : "");
  }

  private static String newToken() {
    var bytes = new byte[32];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** As a node's readiness check gives it. */
  private static String fingerprint(String token) {
    if (token.length() < 32) {
      return token.equals(FROM_DATABASE) ? token : "short";
    }
    return Hashing.sha256().hashString(token, UTF_8).toString().substring(0, 8);
  }

  private static Finding rotating(String message) {
    return Finding.waiting(CONDITION, "Rotating", message);
  }

  private static Finding done() {
    return Finding.good(
        CONDITION, "Rotated", "Every node has the new token, and accepts no other.");
  }
}

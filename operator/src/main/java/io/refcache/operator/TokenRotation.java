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

  private static final String EARLIER_JOBS = "refcache.io/jobs-with-old-token";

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
    }
    Optional<Secrets.Reference> source = Secrets.peerTokens(template);
    if (source.isEmpty()) {
      return Optional.of(
          Finding.problem(
              CONDITION, "NoSecret", "The tokens come from extraEnv. Use peerTokens.secret."));
    }
    Optional<Finding> obstacle = lostSecret(source.get(), nodes);
    if (obstacle.isPresent()) {
      return obstacle;
    } else if (request.equals(cluster.lastStatus().rotatedTokens())) {
      return Optional.of(done());
    }
    // A pod without a machine has no files yet, and will get the latest.
    List<Node> placed =
        nodes.stream().filter(node -> node.pod().getSpec().getNodeName() != null).toList();
    return Optional.of(
        foreignSecret(source.get())
            .orElseGet(() -> advance(request, source.get(), placed, runningJobs)));
  }

  private Optional<Finding> lostSecret(Secrets.Reference source, List<Node> nodes) {
    boolean needed =
        !source.optional()
            || nodes.stream()
                .anyMatch(node -> !node.health().peerTokens().matches("|" + FROM_DATABASE));
    return needed && secrets.value(source.name(), source.key()).isEmpty()
        ? Optional.of(
            Finding.problem(
                CONDITION,
                "NoSecret",
                "The nodes' tokens are not in the Secret %s. Put them into its key %s or, if they are lost, the words: %s"
                    .formatted(source.name(), source.key(), FROM_DATABASE)))
        : Optional.empty();
  }

  /**
   * A spec can name any Secret, and that may be another cluster's, another tool's, or a password.
   */
  private Optional<Finding> foreignSecret(Secrets.Reference source) {
    return secrets
        .get(source.name())
        .filter(
            secret -> !cluster.name().equals(secret.getMetadata().getLabels().get(Refcache.LABEL)))
        .map(
            secret ->
                Finding.problem(
                    CONDITION,
                    "ForeignSecret",
                    "To let the operator write to it, run: kubectl label secret %s %s=%s"
                        .formatted(source.name(), Refcache.LABEL, cluster.name())));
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
      notes.remove(EARLIER_JOBS);
      notes.putAll(Map.of(BEGUN, request, NEW_TOKEN, fingerprint(token)));
    } else if (tokens.indexOf(added.get()) > 0) {
      Collections.swap(tokens, 0, tokens.indexOf(added.get()));
    } else {
      // Jobs that begin from now on send the new token.
      List<String> earlier =
          Splitter.on(',')
              .splitToList(notes.getOrDefault(EARLIER_JOBS, String.join(",", runningJobs)));
      String awaited = runningJobs.stream().filter(earlier::contains).collect(joining(","));
      if (awaited.isEmpty()) {
        tokens.retainAll(List.of(added.get()));
        notes.keySet().removeAll(List.of(NEW_TOKEN, EARLIER_JOBS));
      } else if (notes.putIfAbsent(EARLIER_JOBS, awaited) != null) {
        return rotating(
            "Waiting for the end of " + awaited + ", which may still send the old token.");
      }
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

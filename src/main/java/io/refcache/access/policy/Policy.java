package io.refcache.access.policy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Comparators;
import io.refcache.access.Identity;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.projectnessie.model.ContentKey;

/** One state of the keys and grants, ready for questions. No method blocks. */
public final class Policy {
  public record Token(String text, Instant expiry) {}

  private final String stamp;
  private final Document document;
  private final String defaultBranch;
  private final Map<String, String> hashesById = new HashMap<>();
  private final Map<String, Key> keysByHash = new HashMap<>();
  private final Map<String, List<Grant>> grantsByRole;
  private final Map<String, RoleGrants> arranged = new ConcurrentHashMap<>();
  private final List<Grant> onSomeRefs;
  private final Map<Scope, String> ties;

  Policy(String stamp, Document document, String defaultBranch) {
    this.stamp = stamp;
    this.document = document;
    this.defaultBranch = defaultBranch;
    for (Key key : document.keys()) {
      key.hashes()
          .forEach(
              hash -> {
                keysByHash.put(hash, key);
                hashesById.put(KeySecrets.idOf(hash), hash);
              });
    }
    this.grantsByRole = document.grants().stream().collect(groupingBy(Grant::role));
    this.onSomeRefs =
        document.grants().stream().filter(grant -> !grant.branches().equals(Branches.ALL)).toList();
    this.ties =
        document.ties().stream().collect(toMap(Document.Tie::namespace, Document.Tie::warehouse));
  }

  public String stamp() {
    return stamp;
  }

  public Document document() {
    return document;
  }

  public Rights rightsOf(List<String> roles) {
    List<RoleGrants> held =
        roles.stream()
            .filter(grantsByRole::containsKey)
            .map(
                role ->
                    arranged.computeIfAbsent(
                        role,
                        unused ->
                            new RoleGrants(requireNonNull(grantsByRole.get(role)), defaultBranch)))
            .toList();
    return new Rights(
        roles.contains(Rights.ADMINISTRATOR),
        held,
        document.protectedBranches(),
        onSomeRefs,
        defaultBranch);
  }

  /** The name of the warehouse to which a key's nearest namespace is tied, if any. */
  public Optional<String> warehouseOf(ContentKey key) {
    return ties.isEmpty()
        ? Optional.empty()
        : Scope.of(key).outwards().stream().map(ties::get).filter(Objects::nonNull).findFirst();
  }

  /**
   * The bearer of a key, or of a token for one. Empty if there is no such key. The identity may
   * have expired.
   */
  public Optional<Identity> identify(String secret) {
    return unseal(secret)
        .flatMap(
            opened -> {
              String hash = KeySecrets.hashOf(opened.key());
              return Optional.ofNullable(keysByHash.get(hash))
                  .map(
                      key ->
                          new Identity(
                              key.name(),
                              key.roles(),
                              Comparators.min(opened.expiry(), key.endOf(hash)),
                              true));
            });
  }

  /** A new token for a secret that {@link #identify} knows. It ends with the key, or sooner. */
  public Token tokenFor(String secret, Instant latest) {
    String key = unseal(secret).orElseThrow().key();
    Instant expiry = Comparators.min(latest, identify(key).orElseThrow().expiry());
    return new Token(KeySecrets.seal(new KeySecrets.Sealed(key, expiry)), expiry);
  }

  private Optional<KeySecrets.Sealed> unseal(String secret) {
    return secret.startsWith(KeySecrets.TOKEN_PREFIX)
        ? Optional.ofNullable(hashesById.get(KeySecrets.idInToken(secret)))
            .flatMap(hash -> KeySecrets.open(secret, hash))
        : Optional.of(new KeySecrets.Sealed(secret, Identity.NEVER));
  }
}

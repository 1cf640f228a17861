package io.refcache.api.access;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.access.SignIn;
import io.refcache.access.policy.Grant;
import io.refcache.access.policy.Key;
import io.refcache.access.policy.KeySecrets;
import io.refcache.access.policy.KeyUses;
import io.refcache.access.policy.Policies;
import io.refcache.access.policy.Policy;
import io.refcache.api.http.ApiException;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes, lists, rotates and revokes keys, all for administrators alone. Runs on a worker. */
@Singleton
record KeyChanges(Provider<Policies> policies, Provider<KeyUses> uses) {
  private static final int MOST_ROLES = 100;

  record NewKey(
      @Nullable String name, @Nullable List<@Nullable String> roles, @Nullable String expiresIn) {}

  record Rotation(@Nullable String overlap, @Nullable String expiresIn) {}

  /** {@code key} is the secret, in the one answer that shows it. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  record Shown(
      String name,
      List<String> roles,
      String createdAt,
      @Nullable String expiresAt,
      @Nullable String overlapEndsAt,
      @Nullable String lastUsedAt,
      @Nullable String key) {
    static Shown of(Key key, @Nullable Instant lastUse, @Nullable String secret) {
      Long overlap =
          key.replaced().stream()
              .map(Key.Replaced::until)
              .filter(end -> end > System.currentTimeMillis())
              .max(Long::compare)
              .orElse(null);
      return new Shown(
          key.name(),
          key.roles(),
          Instant.ofEpochMilli(key.createdAt()).toString(),
          time(key.expiresAt()),
          time(overlap),
          lastUse == null ? null : lastUse.toString(),
          secret);
    }

    private static @Nullable String time(@Nullable Long millis) {
      return millis == null ? null : Instant.ofEpochMilli(millis).toString();
    }
  }

  Map<String, List<Shown>> list(Caller caller, Policy policy) {
    caller.require(Permission.MANAGE_ACCESS, "");
    List<Key> keys = policy.document().keys();
    Map<String, Instant> lastUses = uses.get().of(keys);
    return Map.of(
        "keys",
        keys.stream()
            .sorted(Comparator.comparing(Key::name))
            .map(key -> Shown.of(key, lastUses.get(key.name()), null))
            .toList());
  }

  Shown create(Caller caller, NewKey wanted) {
    caller.require(Permission.MANAGE_ACCESS, "");
    List<String> roles =
        Fields.required("roles", wanted.roles()).stream()
            .map(role -> Grant.parseRole(Fields.required("roles", role)))
            .toList();
    if (roles.isEmpty() || roles.size() > MOST_ROLES) {
      throw ApiException.badRequest("A key has 1 to %d roles.".formatted(MOST_ROLES));
    }
    String secret = KeySecrets.newKey();
    var key =
        new Key(
            Key.parseName(Fields.required("name", wanted.name())),
            roles,
            KeySecrets.hashOf(secret),
            expiry(wanted.expiresIn()));
    policies.get().requireNoOlderNode();
    policies
        .get()
        .update(
            caller.principal(),
            "Created the key %s for %s".formatted(key.name(), String.join(", ", key.roles())),
            present -> {
              if (!present.document().key(key.name()).orElse(key).equals(key)) {
                throw ApiException.of(
                    409,
                    "The key '%s' exists. Rotate it to get a new secret, or revoke it."
                        .formatted(key.name()));
              }
              return present.document().with(key);
            });
    return Shown.of(key, null, secret);
  }

  Shown rotate(Caller caller, String name, Rotation rotation) {
    caller.require(Permission.MANAGE_ACCESS, "");
    long until =
        System.currentTimeMillis()
            + Fields.duration("overlap", requireNonNullElse(rotation.overlap(), "24h")).toMillis();
    Long expiry = expiry(rotation.expiresIn());
    String secret = KeySecrets.newKey();
    String hash = KeySecrets.hashOf(secret);
    policies
        .get()
        .update(
            caller.principal(),
            "Rotated the key " + name,
            present -> {
              Key key = existing(present, name);
              Long end = expiry != null ? expiry : key.expiresAt();
              if (end != null && end <= System.currentTimeMillis()) {
                throw ApiException.badRequest(
                    "The key '%s' has expired, and so would its new secret. Give a new expiry."
                        .formatted(name));
              }
              return key.hash().equals(hash)
                  ? present.document()
                  : present.document().with(key.rotated(hash, until, end));
            });
    return Shown.of(existing(policies.get().current(), name), null, secret);
  }

  Map<String, String> revoke(Caller caller, String name) {
    caller.require(Permission.MANAGE_ACCESS, "");
    if (!policies
        .get()
        .update(
            caller.principal(),
            "Revoked the key " + name,
            present -> present.document().withoutKey(name))) {
      throw noSuchKey(name);
    }
    return Map.of("revoked", name);
  }

  private static Key existing(Policy policy, String name) {
    return policy.document().key(name).orElseThrow(() -> noSuchKey(name));
  }

  private static ApiException noSuchKey(String name) {
    return ApiException.of(
        404,
        SignIn.isOurs(name)
            ? "Give the key's name, and not its secret."
            : "There is no key '" + name + "'.");
  }

  private static @Nullable Long expiry(@Nullable String life) {
    if (life == null) {
      return null;
    }
    Duration duration = Fields.duration("expiresIn", life);
    if (duration.isZero()) {
      throw ApiException.badRequest(
          "The key would expire at once. For one that never does, give no expiry.");
    }
    return System.currentTimeMillis() + duration.toMillis();
  }
}

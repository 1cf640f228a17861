package io.refcache.settings;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who may call, and what they may do. The issuer is a setting of Quarkus's, under {@code
 * quarkus.oidc}.
 *
 * @param rules the expressions by their settings' places and names, whether or not they are in
 *     force
 * @param expiryGrace how long a token is accepted past its expiry
 */
public record AccessSettings(
    boolean signIn,
    boolean hasIssuer,
    @Nullable String firstKey,
    Set<String> anonymousPaths,
    Duration rememberTokens,
    Duration keysRefreshInterval,
    Duration keysMaxAge,
    Duration expiryGrace,
    boolean rulesEnabled,
    Map<String, String> rules) {
  public static final String SIGN_IN = "nessie.server.authentication.enabled";
  public static final String RULES_ENABLED = "nessie.server.authorization.enabled";
  public static final String RULES = "nessie.server.authorization.rules.";
  public static final String AUDIENCE = "quarkus.oidc.token.audience";
  static final String ISSUER = "quarkus.oidc.auth-server-url";
  static final String OIDC = "quarkus.oidc.";
  private static final String FIRST_KEY = "refcache.access.first-key";
  private static final String KEYS = "refcache.access.keys.";

  static AccessSettings read(SettingsReader reader) {
    boolean signIn =
        reader.read(
            SIGN_IN,
            "false",
            Parsers::flag,
            "Requires a key or an OIDC bearer token on the public port. See [access control](../operate/security.md)."
                + " Must be given if a port is open beyond loopback.");
    Set<String> anonymousPaths =
        reader.optional(
            "nessie.server.authentication.anonymous-paths",
            AccessSettings::paths,
            "Exact paths that need no token, separated by commas. The rules still apply.");
    Duration rememberTokens =
        reader.read(
            "refcache.access.remember-tokens",
            "PT30S",
            Parsers::duration,
            "How long a verified token is accepted without another check. Never past its expiry.");
    Duration keysRefreshInterval =
        reader.read(
            KEYS + "refresh-interval",
            "PT1M",
            Parsers.durationFrom(Duration.ofSeconds(1)),
            "How often the issuer's signing keys are fetched, so that a withdrawn one is dropped.");
    Duration keysMaxAge =
        reader.read(
            KEYS + "max-age",
            "PT24H",
            Parsers::duration,
            "How long the keys are trusted while they cannot be fetched. Then tokens get 503.");
    if (keysMaxAge.compareTo(keysRefreshInterval.multipliedBy(2)) < 0) {
      reader.problem(KEYS + "max-age", "must be at least twice " + KEYS + "refresh-interval");
    }
    boolean rulesEnabled =
        reader.read(
            RULES_ENABLED,
            "false",
            Parsers::flag,
            "Denies whatever no grant or access rule allows. With sign-in and no issuer, that holds anyway.");
    Map<String, String> rules =
        reader.family(RULES, "An access rule: a CEL expression that allows what it matches.");
    Integer grace =
        reader.parse("quarkus.oidc.token.lifespan-grace", Parsers.integer(0, Integer.MAX_VALUE));
    if (signIn) {
      reader.parse(
          ISSUER, Parsers.matching("(?i)https?://\\S+", "a URL that starts with https://"));
    }
    String firstKey =
        reader.secret(
            FIRST_KEY,
            "Becomes the administrator's key `admin` if the catalog has never had a key or a grant. It is `refcache_key_` and 64 random hexadecimal digits.");
    firstKey = firstKey == null || firstKey.isBlank() ? null : firstKey.strip();
    if (firstKey != null && !firstKey.matches("refcache_key_[0-9a-f]{64}")) {
      reader.problem(
          FIRST_KEY,
          "must be refcache_key_ and 64 random hexadecimal digits, as 'openssl rand -hex 32' prints them");
    }
    // With any setting for tokens, an issuer is meant. AccessChecks then wants all that it needs.
    boolean hasIssuer =
        signIn
            && Stream.of(
                    ISSUER,
                    AUDIENCE,
                    OIDC + "public-key",
                    OIDC + "certificate-chain.trust-store-file")
                .anyMatch(name -> !reader.written(name).isBlank());
    return new AccessSettings(
        signIn,
        hasIssuer,
        firstKey,
        requireNonNullElse(anonymousPaths, Set.of()),
        rememberTokens,
        keysRefreshInterval,
        keysMaxAge,
        Duration.ofSeconds(requireNonNullElse(grace, 0)),
        rulesEnabled,
        rules);
  }

  /** Whether callers may do only what is granted, or what a rule allows. */
  public boolean limitsCallers() {
    return rulesEnabled || (signIn && !hasIssuer);
  }

  /** Without the first key. */
  @Override
  public String toString() {
    return "AccessSettings[signIn=" + signIn + ", rules=" + rules + "]";
  }

  private static Set<String> paths(String text) {
    List<String> paths = Parsers.list(text);
    if (!paths.stream().allMatch(path -> path.matches("/[^*?]*"))) {
      throw Parsers.expected("exact paths such as /api/v2/config", text);
    }
    return Set.copyOf(paths);
  }
}

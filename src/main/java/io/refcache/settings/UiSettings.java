package io.refcache.settings;

import static java.util.stream.Collectors.toUnmodifiableMap;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The catalog browser, and what other pages in a browser may do.
 *
 * @param issuer as browsers reach it; null without one
 * @param tokenOrigin null if the token endpoint is on the issuer's origin
 * @param hosts in lower case
 * @param otherOrigins whether the operator has set up CORS, which then decides about other sites
 */
public record UiSettings(
    boolean enabled,
    @Nullable String issuer,
    String clientId,
    String scope,
    @Nullable String tokenOrigin,
    Map<String, String> signInParameters,
    Set<String> hosts,
    boolean otherOrigins) {
  public static final String HOSTS = "refcache.ui.hosts";

  static UiSettings read(SettingsReader reader, AccessSettings access) {
    boolean enabled =
        reader.read(
            "refcache.ui.enabled",
            "true",
            Parsers::flag,
            "Serves the [catalog browser](../guides/browser.md) under `/ui/`.");
    String clientId =
        reader.read(
            "refcache.ui.client-id",
            "refcache-ui",
            Function.identity(),
            "The issuer's public client through which people sign in to it.");
    String scope =
        reader.read(
            "refcache.ui.scope",
            "openid",
            Function.identity(),
            "The scopes that it asks for, separated by spaces.");
    Function<String, String> url =
        Parsers.matching(
            "(?i)https?://[\\w.:\\[\\]-]+(/[^\\s?#]*)?", "a URL that starts with https://");
    String issuer =
        reader.optional(
            "refcache.ui.issuer-url",
            url,
            "The issuer as browsers reach it. Unset: `quarkus.oidc.auth-server-url`.");
    if (access.signIn() && issuer == null) {
      issuer = reader.parse(AccessSettings.ISSUER, Function.identity());
    }
    String tokenOrigin =
        reader.optional(
            "refcache.ui.token-origin",
            url,
            "Where the issuer's token endpoint is, if on [another host](../guides/browser.md#signing-in) than the issuer.");
    Map<String, String> parameters =
        reader.optional(
            "refcache.ui.sign-in-parameters",
            UiSettings::parameters,
            "What else the sign-in tells the issuer, as `name=value`, separated by commas. Auth0 needs `audience=...`.");
    List<String> hosts =
        reader.optional(
            HOSTS,
            text ->
                Parsers.list(text).stream()
                    .map(Parsers.matching("[\\w.-]+", "host names without a scheme or a port"))
                    .map(host -> host.toLowerCase(Locale.ROOT))
                    .toList(),
            "The names under which a browser may [use either port over plain HTTP](../operate/security.md#other-sites), separated by commas.");
    boolean otherOrigins =
        Boolean.TRUE.equals(reader.parse("quarkus.http.cors.enabled", Parsers::flag));
    return new UiSettings(
        enabled,
        access.hasIssuer() && issuer != null ? issuer.replaceFirst("/+$", "") : null,
        clientId,
        scope,
        tokenOrigin,
        parameters == null ? Map.of() : parameters,
        hosts == null ? Set.of() : Set.copyOf(hosts),
        otherOrigins);
  }

  private static Map<String, String> parameters(String text) {
    return Parsers.list(text).stream()
        .map(Parsers.matching("[\\w.-]+ *= *\\S.*", "name=value, separated by commas"))
        .map(pair -> pair.split(" *= *", 2))
        .collect(toUnmodifiableMap(pair -> pair[0], pair -> pair[1]));
  }
}

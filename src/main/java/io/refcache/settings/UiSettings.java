package io.refcache.settings;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The catalog browser, and what other pages in a browser may do.
 *
 * @param issuer as browsers reach it; null without sign-in
 * @param hosts in lower case
 * @param otherOrigins whether the operator has set up CORS, which then decides about other sites
 */
public record UiSettings(
    boolean enabled,
    @Nullable String issuer,
    String clientId,
    String scope,
    Set<String> hosts,
    boolean otherOrigins) {
  public static final String HOSTS = "refcache.ui.hosts";

  static UiSettings read(SettingsReader reader, AccessSettings access) {
    boolean enabled =
        reader.read(
            "refcache.ui.enabled",
            "true",
            Parsers::flag,
            "Serves the [catalog browser](browser.md) under `/ui/`.");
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
    List<String> hosts =
        reader.optional(
            HOSTS,
            text ->
                Parsers.list(text).stream()
                    .map(Parsers.matching("[\\w.-]+", "host names without a scheme or a port"))
                    .map(host -> host.toLowerCase(Locale.ROOT))
                    .toList(),
            "The names under which a browser may [use either port over plain HTTP](browser.md#other-sites), separated by commas.");
    boolean otherOrigins =
        Boolean.TRUE.equals(reader.parse("quarkus.http.cors.enabled", Parsers::flag));
    return new UiSettings(
        enabled,
        access.signIn() && issuer != null ? issuer.replaceFirst("/+$", "") : null,
        clientId,
        scope,
        hosts == null ? Set.of() : Set.copyOf(hosts),
        otherOrigins);
  }
}

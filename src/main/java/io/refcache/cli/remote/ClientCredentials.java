package io.refcache.cli.remote;

import io.refcache.cli.Addresses;
import io.refcache.cli.CommandFailure;
import io.refcache.cli.CommandFailure.Reason;
import io.refcache.cli.HttpCall;
import io.refcache.cli.TokenOptions;
import io.vertx.core.json.JsonObject;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * How a command gets its bearer token: given, or from an issuer for a client's credentials. Options
 * win over variables.
 */
final class ClientCredentials {
  @Mixin TokenOptions token = new TokenOptions();

  @Option(
      names = "--issuer",
      paramLabel = "URL",
      description =
          "The OpenID Connect issuer that gives tokens to the client. Default: $$REFCACHE_ISSUER.")
  @Nullable String issuer;

  @Option(
      names = "--client-id",
      paramLabel = "ID",
      description =
          "Signs in as this client, with the secret in $$REFCACHE_CLIENT_SECRET. Default: $$REFCACHE_CLIENT_ID, or else the token in $$REFCACHE_TOKEN.")
  @Nullable String clientId;

  @Option(
      names = "--scope",
      paramLabel = "SCOPE",
      description = "What the client asks the issuer for. Default: $$REFCACHE_SCOPE.")
  @Nullable String scope;

  private @Nullable String issued;
  private long renewAt;

  /** The option if it was given, and else the variable if that is set. */
  static Optional<String> or(@Nullable String option, String variable) {
    return Optional.ofNullable(option != null ? option : System.getenv(variable))
        .map(String::strip)
        .filter(value -> !value.isEmpty());
  }

  Optional<String> bearer() {
    return token
        .read()
        .or(() -> or(clientId, "REFCACHE_CLIENT_ID").map(this::issue))
        .or(() -> or(null, "REFCACHE_TOKEN").map(TokenOptions::clean));
  }

  private String issue(String client) {
    if (issued == null || System.nanoTime() - renewAt > 0) {
      String root =
          Addresses.root(require(issuer, "REFCACHE_ISSUER"), "/\\.well-known/openid-configuration");
      String form =
          HttpCall.form(
              "grant_type",
              "client_credentials",
              "client_id",
              client,
              "client_secret",
              require(null, "REFCACHE_CLIENT_SECRET"),
              "scope",
              or(scope, "REFCACHE_SCOPE").orElse(null));
      try {
        String endpoint =
            new HttpCall("GET", root + "/.well-known/openid-configuration", Map.of(), null)
                .json()
                .getString("token_endpoint", "");
        if (!endpoint.startsWith("https://")
            && !(endpoint.startsWith("http://") && root.startsWith("http://"))) {
          throw new CommandFailure(
              Reason.OTHER, "it names no token endpoint as safe as its own address.");
        }
        JsonObject answer =
            new HttpCall(
                    "POST",
                    endpoint,
                    Map.of("Content-Type", "application/x-www-form-urlencoded"),
                    form)
                .json();
        issued = TokenOptions.clean(answer.getString("access_token", ""));
        renewAt =
            System.nanoTime()
                + TimeUnit.SECONDS.toNanos(
                    answer.getValue("expires_in") instanceof Number life
                        ? life.longValue() / 2
                        : 0);
      } catch (CommandFailure e) {
        throw new CommandFailure(
            e.reason == Reason.UNAVAILABLE ? e.reason : Reason.DENIED,
            "The issuer gave no token: " + e.getMessage());
      }
    }
    return issued;
  }

  private static String require(@Nullable String option, String variable) {
    return or(option, variable)
        .orElseThrow(
            () ->
                new CommandFailure(
                    Reason.DENIED, "Signing in as a client needs " + variable + "."));
  }
}

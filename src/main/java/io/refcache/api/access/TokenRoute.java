package io.refcache.api.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Api;
import io.refcache.access.Caller;
import io.refcache.access.Identity;
import io.refcache.access.SignIn;
import io.refcache.access.policy.KeySecrets;
import io.refcache.access.policy.Policy;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Protocol;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.SignInGate;
import io.refcache.support.MemoryBudget;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives tokens for keys, as Iceberg's clients ask for them. It stands before the gate, which gets
 * all other requests.
 */
public final class TokenRoute implements Handler<RoutingContext> {
  private static final Pattern PATH = Pattern.compile("/iceberg/(?:.*/)?v1/oauth/tokens/?");
  private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
  private static final Duration LIFE = Duration.ofHours(1);
  private static final int MAX_BODY_BYTES = 16 * 1024;

  /** {@code name} is null if the client gave none. */
  private record Credential(@Nullable String name, String secret) {}

  private final SignIn signIn;
  private final Handler<RoutingContext> gate;
  private final Endpoint endpoint;

  public TokenRoute(
      SignIn signIn, Handler<RoutingContext> gate, MeterRegistry meters, MemoryBudget budget) {
    this.signIn = signIn;
    this.gate = gate;
    this.endpoint = new Endpoint(new OAuth(), "tokens", meters, budget);
  }

  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    if (!request.method().equals(HttpMethod.POST)
        || !PATH.matcher(String.valueOf(request.path())).matches()) {
      gate.handle(routing);
      return;
    }
    Exchange exchange = endpoint.begin(request, Caller.ANYONE);
    exchange.markWrite();
    exchange.attempt(
        () ->
            RequestBody.collectAny(
                exchange,
                MAX_BODY_BYTES,
                body -> {
                  Credential credential =
                      credentialOf(request, body.parseAndCharge(TokenRoute::form));
                  Future.fromCompletionStage(signIn.policy(null), Vertx.currentContext())
                      .map(policy -> issue(credential, policy, SignInGate.addressOf(request)))
                      .onComplete(exchange::sendNow, exchange::fail);
                }));
  }

  private Answer issue(Credential credential, Policy policy, String address) {
    Identity bearer = signIn.bearerOf(credential.secret(), policy, address);
    if (credential.name() != null && !credential.name().equals(bearer.name())) {
      throw ApiException.of(401, "The key has another name. Write the credential as NAME:KEY.");
    }
    Instant now = Instant.now();
    Policy.Token token = policy.tokenFor(credential.secret(), now.plus(LIFE));
    return Answer.ofSecret(
        JsonObject.of(
                "access_token",
                token.text(),
                "token_type",
                "bearer",
                "expires_in",
                Math.max(1, Duration.between(now, token.expiry()).toSeconds()),
                "issued_token_type",
                "urn:ietf:params:oauth:token-type:access_token")
            .toBuffer()
            .getBytes());
  }

  private static Query form(byte[] body) {
    try {
      return new Query(new String(body, ISO_8859_1));
    } catch (ApiException quotesTheSecret) {
      throw ApiException.badRequest("The body must be a form, with each % escaped.");
    }
  }

  private static Credential credentialOf(HttpServerRequest request, Query form) {
    String type = form.get("grant_type");
    boolean renews = EXCHANGE.equals(type);
    if (!renews && !"client_credentials".equals(type)) {
      throw ApiException.badRequest(
          "The body must be a form whose grant_type is client_credentials or " + EXCHANGE);
    }
    String given = form.get(renews ? "subject_token" : "client_secret");
    // A client whose token has expired renews it with its key in the header.
    Credential basic = basic(request.getHeader(HttpHeaders.AUTHORIZATION));
    Credential credential =
        basic != null && (given == null || (renews && SignIn.isOurs(given)))
            ? basic
            : new Credential(renews ? null : form.get("client_id"), requireNonNullElse(given, ""));
    if (!SignIn.isOurs(credential.secret())) {
      throw ApiException.of(
          401,
          "This server gives out tokens only for its own keys, which begin with %s. For an issuer's client, set oauth2-server-uri to the issuer's token endpoint."
              .formatted(KeySecrets.KEY_PREFIX));
    }
    return credential;
  }

  private static @Nullable Credential basic(@Nullable String header) {
    if (header == null || !header.regionMatches(true, 0, "Basic ", 0, 6)) {
      return null;
    }
    try {
      String[] parts =
          new String(Base64.getDecoder().decode(header.substring(6).strip()), UTF_8).split(":", 2);
      return new Credential(
          parts.length == 2 && !parts[0].isEmpty() ? Query.decodePath(parts[0]).strip() : null,
          parts[parts.length - 1].strip());
    } catch (IllegalArgumentException e) {
      throw ApiException.badRequest("The header Authorization is not Base64 after the word Basic.");
    }
  }

  /** The error body of RFC 6749. */
  private static final class OAuth implements Protocol {
    @Override
    public boolean owns(String path) {
      return PATH.matcher(path).matches();
    }

    @Override
    public Api api() {
      return Api.ICEBERG_V1;
    }

    @Override
    public byte[] errorBody(ApiException error, MultiMap requestHeaders) {
      String code =
          error.status() == 401
              ? "invalid_client"
              : error.status() == 429 || error.status() >= 500
                  ? "temporarily_unavailable"
                  : "invalid_request";
      return JsonObject.of("error", code, "error_description", error.getMessage())
          .toBuffer()
          .getBytes();
    }
  }
}

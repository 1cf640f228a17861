package io.refcache.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quarkus.oidc.AccessTokenCredential;
import io.quarkus.oidc.OIDCException;
import io.quarkus.oidc.TenantIdentityProvider;
import io.quarkus.oidc.TokenIntrospection;
import io.quarkus.security.identity.SecurityIdentity;
import io.refcache.model.OverloadedException;
import io.refcache.model.UnavailableException;
import io.refcache.settings.AccessSettings;
import io.refcache.support.telemetry.RateLimitedLog;
import io.smallrye.mutiny.Uni;
import io.vertx.core.VertxException;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.eclipse.microprofile.jwt.JsonWebToken;
import org.jboss.logging.Logger;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.lang.UnresolvableKeyException;

/** Has {@code quarkus-oidc} verify a token, and says why if it does not. Never blocks. */
public final class TokenVerifier {
  private static final Logger LOG = Logger.getLogger(TokenVerifier.class);
  private static final RateLimitedLog WARNINGS = new RateLimitedLog(TokenVerifier.class);
  private static final int MAX_PENDING = 1024;
  static final Duration MAX_WAIT = Duration.ofSeconds(10);

  /**
   * An unknown key makes Quarkus fetch the issuer's keys, but at most once a second (see
   * application.properties), and it refuses other tokens of a new key until they have arrived. So
   * such a token is tried again for longer than that.
   */
  private static final int NEW_KEY_RETRIES = 6;

  private static final Duration NEW_KEY_PAUSE = Duration.ofMillis(300);

  /** Quarkus has no call that fetches the keys, but does so for a token of an unknown one. */
  private static final String TOKEN_OF_NO_KEY =
      Base64.getUrlEncoder()
              .withoutPadding()
              .encodeToString("{\"alg\":\"RS256\",\"kid\":\"refcache-refresh\"}".getBytes(UTF_8))
          + ".e30.AA";

  private final TenantIdentityProvider provider;
  private final KeyFetches keys;
  private final Duration keysMaxAge;
  private final Duration expiryGrace;
  private final Semaphore places = new Semaphore(MAX_PENDING);

  public TokenVerifier(TenantIdentityProvider provider, KeyFetches keys, AccessSettings settings) {
    this.provider = provider;
    this.keys = keys;
    this.keysMaxAge = settings.keysMaxAge();
    this.expiryGrace = settings.expiryGrace();
  }

  /** Fetches the issuer's keys again, which drops withdrawn ones. A failure leaves all in use. */
  public void refreshKeys() {
    keys.age()
        .ifPresent(
            age ->
                attempt(TOKEN_OF_NO_KEY, 0)
                    .subscribe()
                    .with(never -> {}, failure -> warnIfNotFetched(failure, age)));
  }

  private void warnIfNotFetched(Throwable failure, Duration age) {
    if (cause(failure, InvalidJwtException.class).isEmpty()) {
      WARNINGS.warn(
          "refresh",
          "Cannot fetch the token issuer's keys. Those in use are %d s old, and sign-in stops at %d s: %s"
              .formatted(age.toSeconds(), keysMaxAge.toSeconds(), root(failure).getMessage()));
    }
  }

  /**
   * Fails with a {@link NotSignedInException}, an {@link UnavailableException} or an {@link
   * OverloadedException}.
   */
  public CompletionStage<Identity> verify(String token) {
    Uni<Identity> outcome;
    if (!places.tryAcquire()) {
      outcome = Uni.createFrom().failure(new OverloadedException("Too many tokens await a check"));
    } else {
      outcome =
          attempt(token, NEW_KEY_RETRIES)
              .ifNoItem()
              .after(MAX_WAIT)
              .failWith(() -> new TimeoutException("No answer within " + MAX_WAIT))
              .map(this::identityOf)
              .onFailure()
              .transform(TokenVerifier::explain)
              .eventually(() -> places.release());
    }
    return outcome.subscribeAsCompletionStage();
  }

  private Uni<SecurityIdentity> attempt(String token, int retries) {
    return Uni.createFrom()
        .<SecurityIdentity>deferred(() -> provider.authenticate(new AccessTokenCredential(token)))
        .onFailure(failure -> retries > 0 && mayWaitForKey(failure))
        .recoverWithUni(
            () ->
                Uni.createFrom()
                    .voidItem()
                    .onItem()
                    .delayIt()
                    .by(NEW_KEY_PAUSE)
                    .chain(() -> attempt(token, retries - 1)));
  }

  /** Tokens of keys that never come must leave places for the others. */
  private boolean mayWaitForKey(Throwable failure) {
    return cause(failure, UnresolvableKeyException.class).isPresent()
        && places.availablePermits() > MAX_PENDING / 2;
  }

  private Identity identityOf(SecurityIdentity verified) {
    if (keys.age().filter(age -> age.compareTo(keysMaxAge) > 0).isPresent()) {
      throw new OIDCException("its keys are older than refcache.access.keys.max-age");
    }
    String name = verified.getPrincipal().getName();
    if (name == null || name.isEmpty()) {
      throw NotSignedInException.refused("names no principal");
    }
    Long seconds = null;
    if (verified.getPrincipal() instanceof JsonWebToken token) {
      seconds = token.getExpirationTime();
    } else if (verified.getAttributes().get("introspection") instanceof TokenIntrospection answer) {
      seconds = answer.getLong("exp");
    }
    Instant expiry =
        seconds == null || seconds >= Identity.NEVER.getEpochSecond() / 2
            ? Identity.NEVER
            : Instant.ofEpochSecond(seconds).plus(expiryGrace);
    return new Identity(name, verified.getRoles().stream().sorted().toList(), expiry);
  }

  private static Throwable explain(Throwable failure) {
    if (failure instanceof NotSignedInException) {
      return failure;
    }
    Optional<InvalidJwtException> invalid = cause(failure, InvalidJwtException.class);
    if (invalid.isEmpty() && causes(failure).anyMatch(TokenVerifier::isIssuersFault)) {
      WARNINGS.warn(
          "issuer", "Cannot get an answer from the token issuer: " + root(failure).getMessage());
      return new UnavailableException("The token issuer cannot be reached", failure);
    }
    String cause = invalid.map(TokenVerifier::describe).orElse("is not valid");
    // The library's messages quote the token, so they stay out of the log too.
    LOG.debugf("A bearer token %s (%s)", cause, root(failure).getClass().getSimpleName());
    return NotSignedInException.refused(cause);
  }

  private static boolean isIssuersFault(Throwable failure) {
    return failure instanceof OIDCException
        || failure instanceof SocketException
        || failure instanceof UnknownHostException
        || failure instanceof SSLException
        || failure instanceof TimeoutException
        || failure instanceof VertxException;
  }

  private static String describe(InvalidJwtException invalid) {
    if (invalid.hasExpired()) {
      return "has expired";
    } else if (invalid.hasErrorCode(ErrorCodes.NOT_YET_VALID)) {
      return "is not valid yet";
    } else if (invalid.hasErrorCode(ErrorCodes.ISSUER_INVALID)
        || invalid.hasErrorCode(ErrorCodes.ISSUER_MISSING)) {
      return "is from another issuer";
    } else if (invalid.hasErrorCode(ErrorCodes.AUDIENCE_INVALID)
        || invalid.hasErrorCode(ErrorCodes.AUDIENCE_MISSING)) {
      return "is for another audience";
    } else if (invalid.hasErrorCode(ErrorCodes.SIGNATURE_INVALID)
        || cause(invalid, UnresolvableKeyException.class).isPresent()) {
      return "is not signed with a key of the issuer";
    } else if (invalid.hasErrorCode(ErrorCodes.EXPIRATION_MISSING)
        || invalid.hasErrorCode(ErrorCodes.ISSUED_AT_MISSING)) {
      return "needs the claims 'exp' and 'iat'";
    }
    return "is not valid";
  }

  private static Throwable root(Throwable failure) {
    return causes(failure).reduce(failure, (outer, inner) -> inner);
  }

  private static <T> Optional<T> cause(Throwable failure, Class<T> type) {
    return causes(failure).filter(type::isInstance).map(type::cast).findFirst();
  }

  private static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(16);
  }
}

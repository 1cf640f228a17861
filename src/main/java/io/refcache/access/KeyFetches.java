package io.refcache.access;

import io.quarkus.arc.Unremovable;
import io.quarkus.oidc.common.OidcEndpoint;
import io.quarkus.oidc.common.OidcRequestFilter;
import io.quarkus.oidc.common.OidcResponseFilter;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Optional;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.lang.JoseException;
import org.jspecify.annotations.Nullable;

/**
 * Gives each fetch of the issuer's keys by {@code quarkus-oidc} a deadline, and notes successes.
 */
@Singleton
@Unremovable
@OidcEndpoint(OidcEndpoint.Type.JWKS)
public final class KeyFetches implements OidcRequestFilter, OidcResponseFilter {
  private volatile @Nullable Long lastSuccessNanos;

  /** Empty if none were ever fetched, as with a fixed public key. */
  Optional<Duration> age() {
    return Optional.ofNullable(lastSuccessNanos)
        .map(then -> Duration.ofNanos(System.nanoTime() - then));
  }

  /** Fetches that hang would otherwise fill the pool of connections for good. */
  @Override
  public Uni<Void> filter(OidcRequestFilterContext fetch) {
    fetch.request().timeout(TokenVerifier.MAX_WAIT.toMillis());
    return Uni.createFrom().voidItem();
  }

  @Override
  public Uni<Void> filter(OidcResponseFilterContext answer) {
    if (answer.statusCode() == 200 && isKeySet(String.valueOf(answer.responseBody()))) {
      lastSuccessNanos = System.nanoTime();
    }
    return Uni.createFrom().voidItem();
  }

  private static boolean isKeySet(String body) {
    try {
      return new JsonWebKeySet(body).getJsonWebKeys() != null;
    } catch (JoseException e) {
      return false;
    }
  }
}

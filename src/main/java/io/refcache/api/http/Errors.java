package io.refcache.api.http;

import io.refcache.access.DeniedException;
import io.refcache.access.NotSignedInException;
import io.refcache.model.GoneException;
import io.refcache.model.OverloadedException;
import io.refcache.model.RepositoryException;
import io.refcache.model.StorageRefusedException;
import io.refcache.model.TooLargeException;
import io.refcache.model.UnavailableException;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** Decides how every failure is answered. */
public final class Errors {
  private static final RateLimitedLog LOG = new RateLimitedLog(Errors.class);

  private Errors() {}

  public static ApiException translate(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof ApiException error) {
      return error;
    } else if (failure instanceof RepositoryException refusal) {
      return new ApiException(refusal.status(), message, Map.of(), refusal);
    } else if (failure instanceof CompletionException && failure.getCause() != null) {
      return translate(failure.getCause());
    } else if (failure instanceof NotSignedInException refusal) {
      return new ApiException(401, message, Map.of("WWW-Authenticate", refusal.challenge()), null);
    } else if (failure instanceof DeniedException) {
      return ApiException.of(403, message);
    } else if (failure instanceof GoneException) {
      return ApiException.of(410, message);
    } else if (failure instanceof TooLargeException) {
      return ApiException.of(413, message);
    } else if (failure instanceof OverloadedException || failure instanceof CancellationException) {
      return ApiException.of(429, message);
    } else if (failure instanceof StorageRefusedException) {
      // Clients repeat a 503, and take any other 5xx for a commit that may have landed.
      return ApiException.of(424, failure);
    } else if (failure instanceof UnavailableException) {
      return ApiException.of(503, failure);
    }
    List<StackTraceElement> trace = Stream.of(failure.getStackTrace()).limit(12).toList();
    LOG.warn(failure.getClass() + " " + trace, "A request failed: " + failure + " at " + trace);
    return ApiException.of(500, "The request failed. The server's log has the cause.");
  }
}

package io.refcache.api.nessie;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.refcache.access.Api;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Protocol;
import io.refcache.model.RepositoryException;
import io.vertx.core.MultiMap;
import jakarta.inject.Singleton;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.error.ImmutableNessieError;

/**
 * Nessie's error body. Refcache's own routes have it too, and so has a path that no protocol owns.
 */
@Singleton
public final class NessieProtocol implements Protocol {
  @Override
  public boolean owns(String path) {
    return path.startsWith("/api/v2");
  }

  @Override
  public Api api() {
    return Api.NESSIE_V2;
  }

  @Override
  public byte[] errorBody(ApiException error, MultiMap requestHeaders) {
    var body =
        ImmutableNessieError.builder()
            .status(error.status())
            .reason(HttpResponseStatus.valueOf(error.status()).reasonPhrase())
            .message(String.valueOf(error.getMessage()))
            .errorCode(codeOf(error.status()));
    if (error.getCause() instanceof RepositoryException refusal) {
      // Older clients reject details.
      boolean withDetails =
          String.valueOf(requestHeaders.get("Nessie-Client-Spec")).matches("[2-9]|[1-9][0-9]+");
      body.errorCode(refusal.code()).errorDetails(withDetails ? refusal.details() : null);
    }
    return NessieJson.write(body.build());
  }

  /** The code that Nessie's clients know best for a status. */
  private static ErrorCode codeOf(int status) {
    return switch (status) {
      case 400, 408, 413, 422 -> ErrorCode.BAD_REQUEST;
      case 403 -> ErrorCode.FORBIDDEN;
      case 415 -> ErrorCode.UNSUPPORTED_MEDIA_TYPE;
      case 429 -> ErrorCode.TOO_MANY_REQUESTS;
      case 503 -> ErrorCode.SERVICE_UNAVAILABLE;
      default -> ErrorCode.UNKNOWN;
    };
  }
}

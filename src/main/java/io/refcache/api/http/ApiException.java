package io.refcache.api.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import org.jspecify.annotations.Nullable;
import org.projectnessie.error.ErrorCode;
import org.projectnessie.error.ImmutableNessieError;
import org.projectnessie.error.NessieErrorDetails;

/** A request that is answered with Nessie's error body. The message is fit for clients. */
public final class ApiException extends RuntimeException {
  private final int status;
  private final ErrorCode code;
  private final transient @Nullable NessieErrorDetails details;
  private @Nullable String challenge;

  public ApiException(ErrorCode code, String message, @Nullable NessieErrorDetails details) {
    this(code.httpStatus(), code, message, details);
  }

  private ApiException(
      int status, ErrorCode code, String message, @Nullable NessieErrorDetails details) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
    this.details = details;
  }

  public static ApiException badRequest(String message) {
    return of(400, message);
  }

  static ApiException unauthorized(String message, String challenge) {
    ApiException error = of(401, message);
    error.challenge = challenge;
    return error;
  }

  /** An error with the code that Nessie's clients know best for {@code status}. */
  public static ApiException of(int status, String message) {
    ErrorCode code =
        switch (status) {
          case 400, 408, 413, 422 -> ErrorCode.BAD_REQUEST;
          case 403 -> ErrorCode.FORBIDDEN;
          case 415 -> ErrorCode.UNSUPPORTED_MEDIA_TYPE;
          case 429 -> ErrorCode.TOO_MANY_REQUESTS;
          case 503 -> ErrorCode.SERVICE_UNAVAILABLE;
          default -> ErrorCode.UNKNOWN;
        };
    return new ApiException(status, code, message, null);
  }

  public int status() {
    return status;
  }

  /** The {@code WWW-Authenticate} header of a 401; null for other errors. */
  public @Nullable String challenge() {
    return challenge;
  }

  /** Whether the same request may succeed in a moment. */
  public boolean isTemporary() {
    return status == 429 || status == 503;
  }

  /**
   * The error body.
   *
   * @param clientSpec the request's {@code Nessie-Client-Spec}; older clients reject details
   */
  public byte[] body(@Nullable String clientSpec) {
    boolean withDetails = clientSpec != null && clientSpec.matches("[2-9]|[1-9][0-9]+");
    return Json.write(
        ImmutableNessieError.builder()
            .status(status)
            .reason(HttpResponseStatus.valueOf(status).reasonPhrase())
            .message(String.valueOf(getMessage()))
            .errorCode(code)
            .errorDetails(withDetails ? details : null)
            .build());
  }
}

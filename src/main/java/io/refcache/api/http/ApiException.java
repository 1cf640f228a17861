package io.refcache.api.http;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A refusal with its HTTP status. The message is fit for clients; the protocol writes the body. */
public final class ApiException extends RuntimeException {
  private final int status;
  private final transient Map<String, String> headers;

  /** A protocol may take details for its body from {@code cause}. */
  ApiException(int status, String message, Map<String, String> headers, @Nullable Throwable cause) {
    super(message, cause, false, false);
    this.status = status;
    this.headers = headers;
  }

  public static ApiException of(int status, String message) {
    return new ApiException(
        status,
        message,
        status == 429 || status == 503 ? Map.of("Retry-After", "1") : Map.of(),
        null);
  }

  /** With the cause's message. */
  public static ApiException of(int status, Throwable cause) {
    return new ApiException(
        status, String.valueOf(cause.getMessage()), of(status, "").headers(), cause);
  }

  public static ApiException badRequest(String message) {
    return of(400, message);
  }

  public static ApiException badRequest(String message, Throwable cause) {
    return new ApiException(400, message, Map.of(), cause);
  }

  public static ApiException methodNotAllowed(String method, String allowed) {
    return new ApiException(
        405, "This route takes " + allowed + ", not " + method, Map.of("Allow", allowed), null);
  }

  public int status() {
    return status;
  }

  public Map<String, String> headers() {
    return headers;
  }
}

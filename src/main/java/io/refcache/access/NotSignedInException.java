package io.refcache.access;

/** The request has no acceptable token. The message is fit for clients and quotes no token. */
public final class NotSignedInException extends RuntimeException {
  private final String challenge;

  private NotSignedInException(String message, String challenge) {
    super(message, null, false, false);
    this.challenge = challenge;
  }

  public static NotSignedInException noToken() {
    return new NotSignedInException(
        "This server needs the header 'Authorization: Bearer <token>'", "Bearer");
  }

  public static NotSignedInException refused(String cause) {
    return new NotSignedInException("The bearer token " + cause, "Bearer error=\"invalid_token\"");
  }

  /** The value of {@code WWW-Authenticate}. */
  public String challenge() {
    return challenge;
  }
}

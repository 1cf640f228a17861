package io.refcache.cli;

/** A failure that scripts can tell from others by the exit status. */
public final class CommandFailure extends RuntimeException {
  /** 2 is that of wrong arguments. */
  public enum Reason {
    OTHER(1),
    /** The result, which is printed already, tells what is wrong. */
    IN_RESULT(1),
    CONFLICT(3),
    NOT_FOUND(4),
    DENIED(5),
    UNAVAILABLE(6);

    final int exitStatus;

    Reason(int exitStatus) {
      this.exitStatus = exitStatus;
    }

    public static Reason of(int httpStatus) {
      return switch (httpStatus) {
        case 409 -> CONFLICT;
        case 404, 410 -> NOT_FOUND;
        case 401, 403 -> DENIED;
        case 429, 502, 503, 504 -> UNAVAILABLE;
        default -> OTHER;
      };
    }
  }

  public final Reason reason;

  public CommandFailure(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  public static CommandFailure inResult(String summary) {
    return new CommandFailure(Reason.IN_RESULT, summary);
  }
}

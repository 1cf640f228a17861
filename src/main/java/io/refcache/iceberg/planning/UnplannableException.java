package io.refcache.iceberg.planning;

/** A plan from the server could give this client wrong rows, or it could not read the plan. */
public final class UnplannableException extends RuntimeException {
  UnplannableException(String cause) {
    super(
        "The client must plan this scan itself, because "
            + cause
            + ". Load the table again, or turn off the client's scan planning on the server.",
        null,
        false,
        false);
  }
}

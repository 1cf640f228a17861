package io.refcache.iceberg.planning;

/** A plan from the server could give this client wrong rows, or it could not read the plan. */
public final class UnplannableException extends RuntimeException {
  UnplannableException(String cause) {
    super(
        "The client must plan this scan itself, because "
            + cause
            + ". Turn off its scan planning on the server, or load the table again if that has changed since its last load.",
        null,
        false,
        false);
  }
}

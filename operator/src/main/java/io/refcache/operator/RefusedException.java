package io.refcache.operator;

/** The spec cannot be put into effect, for a reason that its author can mend. */
final class RefusedException extends RuntimeException {
  final String reason;

  RefusedException(String reason, String message) {
    super(message, null, false, false);
    this.reason = reason;
  }
}

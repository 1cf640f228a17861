package io.refcache.api.access;

/** The caller lacks a permission, which the message names. */
public final class DeniedException extends RuntimeException {
  DeniedException(Action action) {
    super(
        "Missing permission "
            + action.permission()
            + (action.key() == null ? "" : " for key '" + action.key() + "'")
            + (action.ref().isEmpty() ? "" : " on reference '" + action.ref() + "'"),
        null,
        false,
        false);
  }
}

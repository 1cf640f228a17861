package io.refcache.access;

/** The caller lacks a permission, which the message names. */
public final class DeniedException extends RuntimeException {
  private final Action action;

  DeniedException(Action action) {
    super(
        "Missing permission "
            + action.permission()
            + (action.key() == null ? "" : " for key '" + action.key() + "'")
            + (action.ref().isEmpty() ? "" : " on reference '" + action.ref() + "'"),
        null,
        false,
        false);
    this.action = action;
  }

  public Action action() {
    return action;
  }

  /** For a key that the caller did not name, and may not know of. */
  public DeniedException withoutKey() {
    return new DeniedException(new Action(action.permission(), action.ref()));
  }
}

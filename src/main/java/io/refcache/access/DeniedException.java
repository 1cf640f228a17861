package io.refcache.access;

/** The caller lacks a permission, which the message names. */
public final class DeniedException extends RuntimeException {
  private final Action action;

  DeniedException(Action action) {
    this(action, "");
  }

  private DeniedException(Action action, String reason) {
    super(action.denial() + reason, null, false, false);
    this.action = action;
  }

  /**
   * For a write that would take something from where the caller may not read it to where they may.
   * It names no key.
   */
  public static DeniedException gaining(Action atSource, String target) {
    return new DeniedException(
        new Action(atSource.permission(), atSource.ref()),
        ", for something that you could then read on '" + target + "'");
  }

  public Action action() {
    return action;
  }

  /** For a key that the caller did not name, and may not know of. */
  public DeniedException withoutKey() {
    return new DeniedException(new Action(action.permission(), action.ref()));
  }
}

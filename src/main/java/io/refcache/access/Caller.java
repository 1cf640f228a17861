package io.refcache.access;

/** The sender of one request. No method blocks, unless it says so. */
public interface Caller {
  /** The caller where there is no sign-in and no rule. */
  Caller ANYONE =
      new Caller() {
        @Override
        public String principal() {
          return "";
        }

        @Override
        public String view() {
          return "";
        }

        @Override
        public boolean may(Action action) {
          return action.permission() != Permission.MANAGE_ACCESS;
        }
      };

  /** The name that goes into commits; empty if nobody signed in. */
  String principal();

  /**
   * Callers with equal views must get equal answers from {@link #may}. Permissions are checked when
   * a result is computed and the view is part of its key, so a hit needs no check.
   */
  String view();

  /** Blocks only if it is asked whether a ref may be reset or deleted. */
  boolean may(Action action);

  /** The same caller, as the keys of a merge are judged. */
  default Caller merging() {
    return this;
  }

  /** Whether the caller has a permission whatever the ref, the key and its type. */
  default boolean mayEverywhere(Permission permission) {
    return !isLimited();
  }

  /**
   * The same caller, whose questions name another protocol. The view stays: no two protocols share
   * a kind of result.
   */
  default Caller using(Api api) {
    return this;
  }

  /** Whether rules or grants limit what the caller may do with the catalog. */
  default boolean isLimited() {
    return false;
  }

  /**
   * Whether what the caller may read can differ between two refs. Equal for callers with equal
   * views.
   */
  default boolean isLimitedByRef() {
    return false;
  }

  /** Whether a new request with the same token would be allowed the same. Blocks only on a miss. */
  default boolean isCurrent() {
    return true;
  }

  default boolean maySeeHistoryOf(String ref) {
    return may(new Action(Permission.VIEW_REFERENCE, ref))
        && may(new Action(Permission.LIST_COMMIT_LOG, ref));
  }

  /** Whether the caller may move the ref anywhere. May block. */
  default boolean owns(String ref) {
    return may(new Action(Permission.ASSIGN_REFERENCE_TO_HASH, ref))
        || (may(new Action(Permission.DELETE_REFERENCE, ref))
            && may(new Action(Permission.CREATE_REFERENCE, ref)));
  }

  default void require(Action action) {
    if (!may(action)) {
      throw new DeniedException(action);
    }
  }

  default void require(Permission permission, String ref) {
    require(new Action(permission, ref));
  }
}

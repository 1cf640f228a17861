package io.refcache.access;

/** The values of {@code op} in Nessie's authorization rules. */
public enum Permission {
  VIEW_REFERENCE,
  CREATE_REFERENCE,
  ASSIGN_REFERENCE_TO_HASH,
  DELETE_REFERENCE,
  READ_ENTRIES,
  LIST_COMMIT_LOG,
  COMMIT_CHANGE_AGAINST_REFERENCE,
  READ_CONTENT_KEY,
  READ_ENTITY_VALUE,
  CREATE_ENTITY,
  UPDATE_ENTITY,
  DELETE_ENTITY,
  READ_REPOSITORY_CONFIG,
  UPDATE_REPOSITORY_CONFIG,

  /**
   * Refcache's own: to give a table files that another table has. It is asked with no ref, so that
   * no rule for one branch grants it.
   */
  REGISTER_TABLE,
  /** Refcache's own: to merge into a ref without the right to commit to it. */
  MERGE_INTO_REFERENCE,
  /** Refcache's own: to manage all keys and grants. It is asked with no ref. */
  MANAGE_ACCESS
}

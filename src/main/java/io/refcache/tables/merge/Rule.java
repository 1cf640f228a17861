package io.refcache.tables.merge;

/**
 * The reasons why two sides' changes are not combined. The tests take each out, to show that it is
 * needed.
 */
enum Rule {
  /** Both sides removed or row-deleted the same file: rows would return or double. */
  SAME_FILES,
  /** One snapshot cannot keep the order of rows and equality deletes. */
  SOURCE_EQUALITY_DELETES,
  /** Rewritten rows would escape them. */
  TARGET_EQUALITY_DELETES,
  /** A new sequence number would bring deleted rows back. */
  ROWS_UNDER_DELETES,
  /** Format 3 stores row ids in rewritten files, and both sides give out the same ones. */
  ROW_IDS,
  /** Both sides got the same rows, and one has since moved them to another file. */
  SHARED_COMMITS,
  /** A delete saw only its own side's rows. */
  ISOLATION,
  /** Data files hold column ids, so one id cannot stand for two columns. */
  COLUMN_IDS,
  /** The other side's files lack the values. */
  REQUIRED_COLUMNS
}

package io.refcache.store.postgres.connection;

/** The label under which a round trip to the database is counted. */
public enum QueryKind {
  REFS,
  OBJECTS,
  CHANGE,
  MEMBERS,
  USAGE,
  OTHER
}

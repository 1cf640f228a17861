package io.refcache.cluster.coherence;

/** What a node can send: statements to the database, and messages to peers. */
enum Call {
  JOIN,
  WRITE,
  RENEW,
  READ_MEMBERS,
  REVOKE,
  REMOVE,
  LEAVE,
  SETTLE,
  READ_REFS,
  HOLD,
  RELEASE,
  PROBE;

  /** Whether a second copy can arrive. The store sends joins and changes at most once. */
  boolean isRepeatable() {
    return this != JOIN && this != WRITE;
  }
}

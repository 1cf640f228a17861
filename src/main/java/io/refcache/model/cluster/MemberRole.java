package io.refcache.model.cluster;

/** What a member does. Fixed for a session: changing it takes a new join. */
public enum MemberRole {
  /** Answers from its ref cache, so every writer needs its acknowledgement. */
  CACHING,
  /** Serves, and will cache once every other serving node has reached it. */
  CANDIDATE,
  /** Serves without a ref cache. */
  SERVING,
  /** A command: it writes, but serves nobody and listens nowhere. */
  TOOL
}

package io.refcache.blackbox;

import org.jspecify.annotations.Nullable;

/**
 * An attempt to change a ref. Times are from {@link System#nanoTime}.
 *
 * @param id unique in a history; a commit carries it as its message
 * @param expected the hash that the client named; none for a create
 * @param result the target of a create or assign, or the hash of an acknowledged commit
 */
record Write(
    String id,
    Kind kind,
    String ref,
    @Nullable String expected,
    @Nullable String result,
    Outcome outcome,
    int node,
    long start,
    long end) {

  enum Kind {
    COMMIT,
    CREATE,
    ASSIGN,
    DELETE
  }

  enum Outcome {
    /** A 200: it took effect exactly once, before the answer. */
    ACKNOWLEDGED,
    /** A 4xx: it never takes effect. */
    REFUSED,
    /** A 5xx or no answer: it takes effect at most once, at any later time. */
    UNKNOWN
  }

  /** The latest instant at which this can have taken effect. */
  long deadline() {
    return outcome == Outcome.ACKNOWLEDGED ? end : Long.MAX_VALUE;
  }
}

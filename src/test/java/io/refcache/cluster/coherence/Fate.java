package io.refcache.cluster.coherence;

import static io.refcache.cluster.coherence.Timeline.MILLISECOND;
import static io.refcache.cluster.coherence.Timeline.NEVER;
import static io.refcache.cluster.coherence.Timeline.SECOND;

/**
 * What happens to one call. All are delays in nanoseconds.
 *
 * @param there until the call takes effect
 * @param back from then until its reply arrives
 * @param failure until the caller is told that it failed, unless the reply came first
 * @param again until a second copy takes effect
 */
record Fate(long there, long back, long failure, long again) {
  static final long TIMEOUT = 3 * SECOND;
  static final Fate LOST = new Fate(NEVER, NEVER, TIMEOUT, NEVER);
  static final Fate REFUSED = new Fate(NEVER, NEVER, MILLISECOND, NEVER);

  static Fate delivered(long there, long back) {
    return new Fate(there, back, TIMEOUT, NEVER);
  }

  /** The connection breaks after {@code failure}, and the call takes effect all the same. */
  static Fate broken(long failure, long there) {
    return new Fate(there, NEVER, failure, NEVER);
  }

  Fate repeatedAfter(long delay) {
    return new Fate(there, back, failure, delay);
  }
}

package io.refcache.cluster.coherence;

import java.time.Duration;

/** Every interval of the protocol, as a share of the lease term. */
public record Timing(Duration term) {
  /** A tenth short of the term, for clocks that run at different rates. */
  Duration lease() {
    return term.multipliedBy(9).dividedBy(10);
  }

  Duration heartbeat() {
    return term.dividedBy(4);
  }

  /** How long a member may leave a hold unanswered before it is revoked. */
  public Duration maxWait() {
    return term.multipliedBy(3).dividedBy(8);
  }

  /** Between attempts at anything that is waited for. */
  Duration retry() {
    return term.dividedBy(40);
  }

  /** How long a write may take to get its holds acknowledged and its claim accepted. */
  Duration writeDeadline() {
    return term.multipliedBy(5);
  }

  /** How long a client waits for an unknown outcome to be settled. Settling itself goes on. */
  Duration settleDeadline() {
    return term.multipliedBy(3).dividedBy(2);
  }

  /** The wait before caching: it doubles with each lease lost in a row, up to four terms. */
  Duration backOff(int losses) {
    return term.multipliedBy(1L << Math.min(losses, 3)).dividedBy(2);
  }

  /** After caching for this long, earlier losses are forgotten. */
  Duration probation() {
    return term.multipliedBy(10);
  }
}

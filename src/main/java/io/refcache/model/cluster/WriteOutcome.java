package io.refcache.model.cluster;

import io.refcache.model.ChangeResult;
import io.refcache.model.UnavailableException;

/** The database's answer to a change and its {@link WriteClaim}. */
public sealed interface WriteOutcome {
  /** The claim stood. */
  record Decided(ChangeResult result) implements WriteOutcome {}

  /** No connection was to be had, so the change surely did not land. */
  record NotSent(UnavailableException cause) implements WriteOutcome {}

  /** The claim did not stand, and nothing was stored. */
  enum Refused implements WriteOutcome {
    UNACKNOWLEDGED,
    FENCED,
    WRITER_GONE
  }
}

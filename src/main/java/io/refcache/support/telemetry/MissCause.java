package io.refcache.support.telemetry;

import java.util.Locale;

/** Why a read needed the database or storage. Of several, the one that is listed last counts. */
public enum MissCause {
  /** No cache keeps what it asked for. */
  UNCACHED,
  FIRST_USE,
  COMMIT,
  NEGATIVE_TTL,
  TTL,
  EVICTION,
  NO_LEASE;

  /** In metrics and in the status document. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}

package io.refcache.cluster.coherence;

/** A rule of the protocol that the simulation can switch off, by a port or a reader that lies. */
enum Rule {
  /** Rule 1. Off: all stays of a node share one cache. */
  JOIN_STARTS_EMPTY,
  /** Rule 2. Off: readers do not look at the lease. */
  HIT_NEEDS_LEASE,
  /** Rule 3a. Off: the cache ignores removals. */
  HOLD_EVICTS,
  /** Rule 3b. Off: readers take their fill after the query, so no hold voids it. */
  HOLD_VOIDS_FILLS,
  /** Rule 3c. Off: a hold evicts and voids, and ends at once. */
  HOLD_BARS_FILLS,
  /** Rule 3 for listings. Off: a listing is kept under the session, whatever its token. */
  HOLD_COVERS_LISTINGS,
  /** Rule 4a. Off: the database does not look at the acknowledgements. */
  ALL_HAVE_ACKNOWLEDGED,
  /** Rule 4b. Off: the database takes a change from a writer without a row. */
  WRITER_HAS_ROW,
  /** Rule 5. Off: settling raises no fence, so the hold ends while the statement may yet land. */
  RELEASE_NEEDS_OUTCOME,
  /** Rule 5. Off: a receiver drops a hold after one term. */
  NO_RELEASE_ON_TIMER,
  /** Rule 6. Off: tables show a quarter of each member's term. */
  REMOVAL_WAITS_FOR_TERM,
  /** Rule 6. Off: the database removes a row whose counter has moved on. */
  REMOVAL_CHECKS_COUNTER,
  /** Rule 7. Off: a ticket that was drawn beside another hold is valid. */
  TICKET_NEEDS_LONE_HOLD,
  /** Rule 7. Off: a ticket outlasts a later hold. */
  HOLD_VOIDS_TICKET,
  /** Rule 7. Off: a release is taken to name the hold's latest ticket, whenever that was drawn. */
  TICKET_PRECEDES_STATEMENT,
  /** Rule 8. Off: a change of several keys, such as a rename, names only the first. */
  HOLD_NAMES_EVERY_KEY,
  /** Rule 8. Off: a hold with no list names no key. */
  NO_LIST_NAMES_ALL,
  /** Rule 9. Off: keys get the tip that was cached last, even if a hold has evicted it since. */
  KEY_TIP_IS_CURRENT,
  /** Rule 9. Off: readers of a key do not look at the lease. */
  KEY_HIT_NEEDS_LEASE
}

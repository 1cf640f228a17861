package io.refcache.blackbox;

/** The kinds of fault. A new one needs a constant here and a case in {@link Saboteur}. */
enum Fault {
  SCALE_OUT("scaling 1 to 3", 3),
  SCALE_IN("scaling 3 to 1", 3),
  KILL("kill -9", 10),
  FREEZE("SIGSTOP", 14),
  PEER_REFUSES("management port refuses", 10),
  PEER_SWALLOWS("management port swallows", 10),
  COMMIT_LOST("database link cut, commit lost", 60),
  REPLY_LOST("database link cut, reply lost", 80),
  DATABASE_RESTART("database killed and restarted", 8),
  ROLLING_RESTART("rolling restart", 3),
  CLEANUP("cleanup with no grace period", 6),
  STORAGE_REFUSES("storage refuses", 2),
  STORAGE_SWALLOWS("storage swallows", 2),
  FAILOVER("failover to the standby", 4),
  STANDBY_AWAY("synchronous standby away", 1),
  DATABASE_DROPS("packets to the database dropped", 2),
  PEER_DROPS("packets to a node's management port dropped", 3),
  BLACK_HOLE("black hole during a large commit", 1);

  final String label;

  /** Slow faults are rarer, to keep the long run near ten minutes. */
  final int timesInLongRun;

  Fault(String label, int timesInLongRun) {
    this.label = label;
    this.timesInLongRun = timesInLongRun;
  }

  /** Whether this needs two database servers or a network namespace, and so a run of its own. */
  boolean isOutage() {
    return compareTo(FAILOVER) >= 0;
  }

  /** Whether this needs a warehouse, and so the run with tables. */
  boolean isOfStorage() {
    return this == STORAGE_REFUSES || this == STORAGE_SWALLOWS;
  }

  /** Whether this is routine operation, during which no request may fail. */
  boolean isPlanned() {
    return this == SCALE_OUT || this == SCALE_IN || this == ROLLING_RESTART || this == CLEANUP;
  }
}

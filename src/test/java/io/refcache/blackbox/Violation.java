package io.refcache.blackbox;

/** Something that a correct server cannot do, with the evidence in words. */
record Violation(Kind kind, String evidence) {
  enum Kind {
    /** A read returned what had been replaced before it began. */
    STALE_READ,
    /** A read returned what was not yet there, or never was. */
    PHANTOM_READ,
    /** A listing shows tips that never stood together. */
    TORN_LISTING,
    /** An acknowledged write is missing from its ref's past. */
    LOST_WRITE,
    /** A commit is in its ref's past twice. */
    DOUBLED_COMMIT,
    /** A write that was answered with a 4xx is in its ref's past. */
    REFUSED_WRITE_LANDED,
    /** A write took effect after one that began only when it was over. */
    REORDERED_WRITE,
    /** A ref held a hash that does not lead back, through clients' writes, to a create. */
    UNEXPLAINED_TIP
  }
}

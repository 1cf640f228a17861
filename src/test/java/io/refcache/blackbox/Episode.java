package io.refcache.blackbox;

/**
 * One fault, from its start until every running node has committed and answered from cache again.
 *
 * @param healed when the fault was taken away, and any restarted node was ready
 * @param hits the ref cache hits that were counted, on all nodes, to prove the recovery
 */
record Episode(Schedule.Step step, long start, long healed, long end, long hits) {
  boolean covers(long instant) {
    return start <= instant && instant < end;
  }
}

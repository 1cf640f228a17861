package io.refcache.blackbox;

import java.util.Map;

/**
 * An answered read. Times are from {@link System#nanoTime}: before sending and after receiving.
 *
 * @param tips each ref's hash, or {@link #ABSENT}; several refs if this was a listing
 */
record Read(int node, long start, long end, Map<String, String> tips) {
  static final String ABSENT = "absent";
}

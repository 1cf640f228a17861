package io.refcache.blackbox;

import java.util.ArrayDeque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Commits as the server's log shows them. Whenever one is here, so are all its ancestors. */
final class Ancestry {
  /** The parent of first commits, as the API defines it: the SHA-256 of "empty". */
  static final String NO_ANCESTOR =
      "2e1cfa82b035c26cbbbdae632cea070514eb8b773f616aaeaf668e2f0be8f10d";

  private static final int LONGEST_PAGE = 250;

  private final Map<String, History.Commit> commits = new ConcurrentHashMap<>();

  /**
   * Reads back from a hash to a commit that is here already.
   *
   * @param log gives a page of the log, from a hash and of a length
   * @return false if a page could not be read
   */
  boolean learn(String tip, BiFunction<String, Integer, Map<String, History.Commit>> log) {
    var found = new ArrayDeque<Map.Entry<String, History.Commit>>();
    Map<String, History.Commit> page = Map.of();
    String hash = tip;
    while (!hash.equals(NO_ANCESTOR) && !commits.containsKey(hash)) {
      if (!page.containsKey(hash)) {
        page = log.apply(hash, Math.min(LONGEST_PAGE, 4 + 2 * found.size()));
      }
      History.Commit commit = page.get(hash);
      if (commit == null) {
        return false;
      }
      found.push(Map.entry(hash, commit));
      hash = commit.parent();
    }
    found.forEach(oldestFirst -> commits.put(oldestFirst.getKey(), oldestFirst.getValue()));
    return true;
  }

  Map<String, History.Commit> commits() {
    return commits;
  }
}

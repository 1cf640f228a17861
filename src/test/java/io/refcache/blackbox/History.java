package io.refcache.blackbox;

import java.util.List;
import java.util.Map;

/**
 * All that clients saw. Deciding linearizability is NP-complete in general; three habits of the
 * clients reveal the order of the writes, which makes it nearly linear:
 *
 * <ol>
 *   <li>No ref takes the same hash twice: a create or assign aims at a hash new to that ref.
 *   <li>An assign or delete expects a hash that was seen on that ref before it was sent.
 *   <li>The ancestry of that hash is recorded first, and so is that of each final tip.
 * </ol>
 *
 * @param commits by hash, as the server's commit log shows them
 * @param finalTips of every ref, read after all else. Each ref starts out absent.
 */
record History(
    List<Read> reads,
    List<Write> writes,
    Map<String, Commit> commits,
    Map<String, String> finalTips) {

  record Commit(String parent, String writeId) {}
}

package io.refcache.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * What reaches the database in one transaction.
 *
 * @param updates each of another ref; none for a change of a shared value
 * @param objects every object made for this change, whether or not a cache knows it
 * @param adoptedCommits older commits that the change makes reachable other than through an
 *     expected tip (the target of a create or assign, the source of a merge). The database checks
 *     that they still exist, and a running cleanup spares them.
 * @param events in order. Each of the updates is recorded with all of them.
 * @param keys the {@link #hashOf hashes} of all keys whose contents differ between the expected tip
 *     and the new one. Null unless the change only adds commits to one branch, and alters at most
 *     {@link #MOST_KEYS}.
 */
public record Change(
    List<RefUpdate> updates,
    List<EncodedObject> objects,
    Set<Hash> adoptedCommits,
    List<Receipt> receipts,
    List<RefEvent> events,
    @Nullable ValueUpdate value,
    @Nullable List<Integer> keys) {
  public static final int MOST_KEYS = 1000;

  public Change(
      List<RefUpdate> updates,
      List<EncodedObject> objects,
      Set<Hash> adoptedCommits,
      List<Receipt> receipts,
      List<RefEvent> events) {
    this(updates, objects, adoptedCommits, receipts, events, null, null);
  }

  public static Change of(ValueUpdate value, RefEvent... events) {
    return new Change(List.of(), List.of(), Set.of(), List.of(), List.of(events), value, null);
  }

  /** The same on every node. Keys that share a hash are held together, which does no harm. */
  public static int hashOf(ContentKey key) {
    return key.getElements().hashCode();
  }

  /** What every caching node must let go of first. */
  public List<String> names() {
    return value != null ? List.of(value.name()) : updates.stream().map(RefUpdate::name).toList();
  }
}

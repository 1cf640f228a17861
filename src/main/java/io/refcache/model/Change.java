package io.refcache.model;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What reaches the database in one transaction.
 *
 * @param updates each of another ref; none for a change of a shared value
 * @param objects every object made for this change, whether or not a cache knows it
 * @param adoptedCommits older commits that the change makes reachable other than through an
 *     expected tip (the target of a create or assign, the source of a merge). The database checks
 *     that they still exist, and a running cleanup spares them.
 * @param events in order. Each of the updates is recorded with all of them.
 */
public record Change(
    List<RefUpdate> updates,
    List<EncodedObject> objects,
    Set<Hash> adoptedCommits,
    List<Receipt> receipts,
    List<RefEvent> events,
    @Nullable ValueUpdate value) {
  public Change(
      List<RefUpdate> updates,
      List<EncodedObject> objects,
      Set<Hash> adoptedCommits,
      List<Receipt> receipts,
      List<RefEvent> events) {
    this(updates, objects, adoptedCommits, receipts, events, null);
  }

  public static Change of(ValueUpdate value) {
    return new Change(List.of(), List.of(), Set.of(), List.of(), List.of(), value);
  }

  /** What every caching node must let go of first. */
  public List<String> names() {
    return value != null ? List.of(value.name()) : updates.stream().map(RefUpdate::name).toList();
  }
}

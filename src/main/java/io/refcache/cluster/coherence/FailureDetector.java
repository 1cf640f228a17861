package io.refcache.cluster.coherence;

import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * This node's view of the members, and the removal of those whose lease has surely ended. The view
 * may lag: the database checks every write against the real table.
 */
final class FailureDetector {
  /** The renewal that set {@code counter} was sent before {@code since}. */
  private record Sighting(long counter, long since) {}

  private final UUID node;
  private final Environment environment;
  private final Map<UUID, Sighting> sightings = new HashMap<>();
  private final Set<UUID> revoked = new HashSet<>();
  private final Set<UUID> removing = new HashSet<>();
  private volatile List<Member> members = List.of();
  private @Nullable CompletableFuture<Void> refreshing;

  FailureDetector(UUID node, Environment environment) {
    this.node = node;
    this.environment = environment;
  }

  List<Member> members() {
    return members;
  }

  boolean isOwn(Member member) {
    return member.node().equals(node);
  }

  /** Takes in a table that has just arrived. */
  synchronized void observe(MemberTable table) {
    long now = environment.scheduler().nanoTime();
    members = table.members();
    Set<UUID> present = new HashSet<>();
    for (Member member : table.members()) {
      present.add(member.id());
      Sighting sighting = sightings.get(member.id());
      if (sighting == null || sighting.counter() != member.counter()) {
        sightings.put(member.id(), new Sighting(member.counter(), now));
      } else if (now - sighting.since() >= member.term().toNanos() && !isOwn(member)) {
        remove(member);
      }
    }
    sightings.keySet().retainAll(present);
    revoked.retainAll(present);
  }

  /** While the database is away all counters stand still, and nobody is to blame. */
  synchronized void restartWatch() {
    sightings.clear();
  }

  /** Rereads the table. Callers share a read under way. */
  synchronized CompletableFuture<Void> refresh() {
    if (refreshing == null || refreshing.isDone()) {
      refreshing = environment.authority().read().thenAccept(this::observe);
    }
    return refreshing;
  }

  /** Makes the member's renewals fail, so that its counter stands still. */
  synchronized void revoke(Member member) {
    if (!member.revoked() && revoked.add(member.id())) {
      environment.events().revoking(member);
      Futures.whenDone(
          environment.authority().revoke(member.id()),
          this::observe,
          failure -> forget(revoked, member));
    }
  }

  private void remove(Member member) {
    if (removing.add(member.id())) {
      Futures.whenDone(
          environment.authority().remove(member.id(), member.counter()),
          table -> {
            observe(table);
            forget(removing, member);
          },
          failure -> forget(removing, member));
    }
  }

  private synchronized void forget(Set<UUID> underWay, Member member) {
    underWay.remove(member.id());
  }
}

package io.refcache.cluster.coherence;

import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/**
 * Finds out which candidates this node reaches. A candidate that some writer cannot reach would
 * stall that writer if it began to cache.
 */
final class Probes {
  /** Other members are probed now and then, only so that a fault shows before a write meets it. */
  private static final int ROUNDS_BETWEEN_CHECKS = 8;

  private final UUID node;
  private final Transport transport;
  private final Set<UUID> reached = new HashSet<>();
  private final Set<UUID> underWay = new HashSet<>();
  private int round;

  Probes(UUID node, Transport transport) {
    this.node = node;
    this.transport = transport;
  }

  synchronized Set<UUID> reachedCandidates() {
    return Set.copyOf(reached);
  }

  synchronized void probe(List<Member> members) {
    boolean checkAll = round++ % ROUNDS_BETWEEN_CHECKS == 0;
    reached.retainAll(members.stream().map(Member::id).toList());
    for (Member member : members) {
      boolean due =
          member.role() == MemberRole.CANDIDATE
              || (checkAll && member.role() == MemberRole.CACHING);
      if (due && !member.node().equals(node) && underWay.add(member.id())) {
        Futures.whenDone(
            transport.probe(member),
            answerer -> finish(member, answerer.equals(member.id())),
            failure -> finish(member, false));
      }
    }
  }

  private synchronized void finish(Member member, boolean answered) {
    underWay.remove(member.id());
    if (answered && member.role() == MemberRole.CANDIDATE) {
      reached.add(member.id());
    } else {
      reached.remove(member.id());
    }
  }
}

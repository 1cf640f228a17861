package io.refcache.cluster.peers;

import io.refcache.model.cluster.MemberTable;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/** The members that run version 0.2.0, which sends a token itself and knows no proofs. */
final class EarlierPeers {
  private record Seen(List<MemberTable.Earlier> members, long askedAt) {}

  private final long termNanos;
  private volatile Seen seen = new Seen(List.of(), System.nanoTime());

  EarlierPeers(Duration term) {
    this.termNanos = term.toNanos();
  }

  MemberTable observe(Supplier<MemberTable> statement) {
    long askedAt = System.nanoTime();
    MemberTable table = statement.get();
    synchronized (this) {
      if (askedAt - seen.askedAt() >= 0) {
        seen = new Seen(table.earlier(), askedAt);
      }
    }
    return table;
  }

  boolean exist() {
    return !seen.members().isEmpty();
  }

  /** A row alone is not enough: it outlasts its process, whose address may be another's by now. */
  boolean oneLivesAt(String address) {
    Seen last = seen;
    return last.members().stream()
            .anyMatch(each -> each.beating() && address.equals(each.member().address()))
        && System.nanoTime() - last.askedAt() < termNanos;
  }
}

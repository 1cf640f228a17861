package io.refcache.peers;

import io.refcache.model.cluster.MemberTable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** The members that run release 0.2.0, which sends a token itself and knows no proofs. */
final class EarlierPeers {
  private record Seen(List<MemberTable.Earlier> members, long askedAt) {}

  private final long termNanos;
  private final AtomicReference<Seen> seen =
      new AtomicReference<>(new Seen(List.of(), System.nanoTime()));

  EarlierPeers(Duration term) {
    this.termNanos = term.toNanos();
  }

  MemberTable observe(Supplier<MemberTable> statement) {
    long askedAt = System.nanoTime();
    MemberTable table = statement.get();
    seen.updateAndGet(
        last -> askedAt - last.askedAt() < 0 ? last : new Seen(table.earlier(), askedAt));
    return table;
  }

  boolean exist() {
    return !seen.get().members().isEmpty();
  }

  /** A row alone is not enough: it outlasts its process, whose address may be another's by now. */
  boolean oneLivesAt(String address) {
    Seen last = seen.get();
    return last.members().stream()
            .anyMatch(each -> each.beating() && address.equals(each.member().address()))
        && System.nanoTime() - last.askedAt() < termNanos;
  }
}

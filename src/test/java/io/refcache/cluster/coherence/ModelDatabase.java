package io.refcache.cluster.coherence;

import static java.util.stream.Collectors.joining;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.Ref;
import io.refcache.model.RefUpdate;
import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import io.refcache.model.cluster.MemberTable;
import io.refcache.model.cluster.Renewal;
import io.refcache.model.cluster.WriteClaim;
import io.refcache.model.cluster.WriteOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The schema's functions, each as one atomic step, and every state that the refs have had. */
final class ModelDatabase {
  private static final UUID CACHE_GENERATION = new UUID(0, 0);

  private static final class Row {
    final Joining joining;
    long counter;
    boolean revoked;
    long fence;
    long finishedBelow;
    Set<UUID> reaches = Set.of();

    Row(Joining joining) {
      this.joining = joining;
    }
  }

  private final Predicate<Rule> holds;
  private final Runnable onChange;
  private final Map<UUID, Row> members = new LinkedHashMap<>();
  private final List<Map<String, Ref>> states = new ArrayList<>(List.of(Map.of()));
  private final Map<Hold.Id, ChangeResult> log = new HashMap<>();
  private final IdentityHashMap<Change, Integer> landings = new IdentityHashMap<>();

  ModelDatabase(Predicate<Rule> holds, Runnable onChange) {
    this.holds = holds;
    this.onChange = onChange;
  }

  /** The number of changes so far. */
  int version() {
    return states.size() - 1;
  }

  Map<String, Ref> refs() {
    return states.get(version());
  }

  /** The state at {@code version}, and all since. */
  List<Map<String, Ref>> statesSince(int version) {
    return states.subList(version, states.size());
  }

  int landings(Change change) {
    return landings.getOrDefault(change, 0);
  }

  MemberTable read() {
    List<Member> table = new ArrayList<>();
    for (Row row : members.values()) {
      Joining joined = row.joining;
      Duration term =
          holds.test(Rule.REMOVAL_WAITS_FOR_TERM) ? joined.term() : joined.term().dividedBy(4);
      table.add(
          new Member(
              joined.id(),
              joined.node(),
              joined.role(),
              joined.address(),
              term,
              row.counter,
              row.revoked,
              row.finishedBelow,
              row.reaches,
              ""));
    }
    return new MemberTable(table, CACHE_GENERATION, version(), Instant.EPOCH, 0, List.of());
  }

  /** As {@code join_members}. */
  MemberTable join(Joining joining) {
    Predicate<Row> ofNode = row -> row.joining.node().equals(joining.node());
    members.values().removeIf(ofNode.and(row -> row.joining.number() < joining.number()));
    if (members.values().stream().noneMatch(ofNode)) {
      members.put(joining.id(), new Row(joining));
    }
    return read();
  }

  /** As {@code renew_member}. */
  MemberTable renew(Renewal renewal) {
    Row row = members.get(renewal.id());
    if (row != null
        && !row.revoked
        && row.counter >= renewal.confirmedCounter()
        && row.counter < renewal.counter()) {
      row.counter = renewal.counter();
      row.finishedBelow = renewal.finishedBelow();
      row.reaches = renewal.reaches();
    }
    return read();
  }

  MemberTable revoke(UUID member) {
    Row row = members.get(member);
    if (row != null) {
      row.revoked = true;
    }
    return read();
  }

  /** As {@code remove_member}. */
  MemberTable remove(UUID member, long counter) {
    Row row = members.get(member);
    if (row != null && (row.counter == counter || !holds.test(Rule.REMOVAL_CHECKS_COUNTER))) {
      members.remove(member);
    }
    return read();
  }

  /** As {@code leave_members}. */
  MemberTable leave(UUID node) {
    members.values().removeIf(row -> row.joining.node().equals(node));
    return read();
  }

  /** As {@code apply_change}, without objects, receipts and turns. */
  WriteOutcome write(Change change, WriteClaim claim) {
    WriteOutcome.Refused refusal = check(claim);
    if (refusal != null) {
      return refusal;
    }
    Map<String, Ref> next = new HashMap<>(refs());
    List<Ref> written = new ArrayList<>();
    for (RefUpdate update : change.updates()) {
      if (!Objects.equals(next.remove(update.name()), update.expected())) {
        return new WriteOutcome.Decided(new ChangeResult.Overtaken());
      }
      if (update.tip() != null) {
        var ref = new Ref(update.name(), update.type(), update.tip(), version() + 1L);
        next.put(ref.name(), ref);
        written.add(ref);
      }
    }
    var applied = new ChangeResult.Applied(written, false);
    states.add(next);
    log.put(new Hold.Id(claim.writer(), claim.holdNumber()), applied);
    landings.merge(change, 1, Integer::sum);
    onChange.run();
    return new WriteOutcome.Decided(applied);
  }

  private WriteOutcome.@Nullable Refused check(WriteClaim claim) {
    Row writer = members.get(claim.writer());
    if (writer == null && holds.test(Rule.WRITER_HAS_ROW)) {
      return WriteOutcome.Refused.WRITER_GONE;
    } else if (writer != null && writer.fence > claim.fence()) {
      return WriteOutcome.Refused.FENCED;
    }
    for (Row row : members.values()) {
      if (row.joining.role() == MemberRole.CACHING
          && !claim.acknowledged().contains(row.joining.id())
          && holds.test(Rule.ALL_HAVE_ACKNOWLEDGED)) {
        return WriteOutcome.Refused.UNACKNOWLEDGED;
      }
    }
    return null;
  }

  /** As {@code settle_change}. */
  Optional<ChangeResult> settle(WriteClaim claim, long fence) {
    Row writer = members.get(claim.writer());
    if (writer != null && holds.test(Rule.RELEASE_NEEDS_OUTCOME)) {
      writer.fence = Math.max(writer.fence, fence);
    }
    return Optional.ofNullable(log.get(new Hold.Id(claim.writer(), claim.holdNumber())));
  }
}

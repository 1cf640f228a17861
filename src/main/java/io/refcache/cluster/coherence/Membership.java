package io.refcache.cluster.coherence;

import static java.util.stream.Collectors.joining;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import io.refcache.model.cluster.MemberTable;
import io.refcache.model.cluster.Renewal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * This node's part in the protocol: it joins, renews its lease, and joins anew whenever it loses
 * its row or changes its role. No method blocks.
 */
public final class Membership {
  /** One failed heartbeat may be one broken connection. */
  private static final int FAILURES_MEANING_DOWN = 2;

  private final UUID node;
  private final Timing timing;
  private final Environment environment;
  private final FailureDetector detector;
  private final Probes probes;

  private volatile MemberSession session;
  private volatile int failuresInARow;
  private MemberRole restingRole;
  private boolean left;
  private long joinNumber;
  private long confirmedCounter;
  private long sentCounter;
  private long joinedAt;
  private int losses;
  private @Nullable MemberTable previous;

  /**
   * @param role a {@code CANDIDATE} goes on to cache when it may; other roles stay as they are
   */
  public Membership(UUID node, MemberRole role, Timing timing, Environment environment) {
    this.node = node;
    this.restingRole = role;
    this.timing = timing;
    this.environment = environment;
    this.detector = new FailureDetector(node, environment);
    this.probes = new Probes(node, environment.transport());
    this.session = new MemberSession(role, environment);
  }

  public synchronized void start() {
    join(restingRole);
  }

  public UUID node() {
    return node;
  }

  /** The present session, which may not be confirmed yet. Takes no lock. */
  public MemberSession session() {
    return session;
  }

  /** The members as last seen. */
  public List<Member> members() {
    return detector.members();
  }

  /** The other serving nodes as last seen. */
  public Stream<Member> peers() {
    return members().stream()
        .filter(member -> member.role() != MemberRole.TOOL && !member.node().equals(node));
  }

  /** Whether the present session's row is known to have been written. */
  public boolean isJoined() {
    return session.isActive();
  }

  public boolean isDatabaseDown() {
    return failuresInARow >= FAILURES_MEANING_DOWN;
  }

  /**
   * Changes refs under a hold. {@code steps} must run its tasks one at a time, and may stop once
   * the result is complete.
   */
  public CompletableFuture<ChangeResult> write(Change change, Executor steps) {
    return new WriteCoordinator(change, this, detector, timing, environment, steps).start();
  }

  /**
   * Puts a peer's hold in force.
   *
   * @param tipMayFollow false if the writer's releases are always plain
   */
  public Acknowledgement receiveHold(Hold hold, boolean tipMayFollow) {
    MemberSession receiver = session;
    if (tipMayFollow && receiver.role() == MemberRole.CACHING) {
      return new Acknowledgement(receiver.id(), receiver.guard().holdForTicket(hold, false));
    }
    receiver.guard().hold(hold);
    return new Acknowledgement(receiver.id(), OptionalLong.empty());
  }

  public void receiveRelease(Release release) {
    MemberSession receiver = session;
    Release.NewTip tip = release.newTip();
    // Every session numbers its tickets from zero.
    if (tip != null && tip.member().equals(receiver.id())) {
      environment.events().stored(tip.objects());
      receiver.guard().release(release.hold(), tip.ticket(), tip.state());
    } else {
      receiver.guard().release(release.hold());
    }
  }

  /** Stops caching for good but goes on serving, so that no writer waits for this node. */
  public synchronized void stopCaching() {
    if (restingRole == MemberRole.CANDIDATE && !left) {
      restingRole = MemberRole.SERVING;
      join(restingRole);
    }
  }

  /** Ends the session, then removes its row. */
  public synchronized CompletableFuture<MemberTable> leave() {
    left = true;
    session.end();
    return environment.authority().leave(node);
  }

  /** Why this node does not answer from its ref cache, for people. Empty if it does. */
  public synchronized String status() {
    if (session.isCaching()) {
      return "";
    } else if (restingRole != MemberRole.CANDIDATE || left) {
      return "the ref cache is off, or the node is stopping";
    } else if (failuresInARow > 0) {
      return "the database does not answer";
    } else if (!session.isActive()) {
      return "joining";
    } else if (session.role() == MemberRole.CACHING) {
      return "the lease ran out before its renewal was answered";
    } else if (isBackingOff()) {
      return losses == 0 ? "starting" : "backing off after a lost lease";
    }
    List<Member> doubters = doubters();
    return doubters.isEmpty()
        ? "joining"
        : doubters.stream()
            .limit(5)
            .map(member -> member.address() != null ? member.address() : "node " + member.node())
            .collect(joining(", ", "not reached by ", ""));
  }

  /** The database has shown that the row of {@code lost} is revoked or gone. */
  synchronized void rejoin(MemberSession lost) {
    if (isCurrent(lost)) {
      if (lost.role() == MemberRole.CACHING) {
        losses = elapsed(timing.probation()) ? 1 : losses + 1;
        environment.events().leaseLost();
      }
      join(restingRole);
    }
  }

  private void join(MemberRole role) {
    // The old session ends before its row goes, and the new one takes holds before its row exists.
    session.end();
    var joining = new MemberSession(role, environment);
    session = joining;
    confirmedCounter = 0;
    sentCounter = 0;
    joinedAt = now();
    String address = environment.transport().ownAddress();
    var row = new Joining(joining.id(), node, ++joinNumber, role, address, timing.term());
    new Heartbeat(joining).await(environment.authority().join(row));
  }

  private synchronized void beat(MemberSession beating) {
    if (!isCurrent(beating)) {
      return;
    }
    if (!beating.isActive()) {
      // The join may have landed, but a session that begins at an unknown time is of no use.
      join(restingRole);
      return;
    }
    var renewal =
        new Renewal(
            beating.id(),
            confirmedCounter,
            ++sentCounter,
            beating.finishedBelow(),
            environment.transport().ownAddress(),
            probes.reachedCandidates(),
            status());
    new Heartbeat(beating).await(environment.authority().renew(renewal));
  }

  private synchronized void answered(Heartbeat heartbeat, MemberTable table) {
    MemberSession beating = heartbeat.sender;
    if (!isCurrent(beating)) {
      return;
    }
    failuresInARow = 0;
    Optional<Member> row = table.find(beating.id());
    if (mayHaveGoneBack(table) || (row.isPresent() && row.get().counter() < confirmedCounter)) {
      environment.events().databaseWentBack();
    }
    previous = table;
    detector.observe(table);
    if (row.isEmpty() || row.get().revoked() || row.get().counter() != sentCounter) {
      rejoin(beating);
      return;
    }
    environment.events().heartbeatAnswered(table);
    confirmedCounter = sentCounter;
    beating.guard().releaseFinished(table, heartbeat.arrivalMark);
    beating.extendLease(heartbeat.sentAt + timing.lease().toNanos());
    if (beating.role() == MemberRole.CANDIDATE && !isBackingOff() && doubters().isEmpty()) {
      join(MemberRole.CACHING);
      return;
    }
    if (beating.role() != MemberRole.TOOL) {
      probes.probe(table.members());
    }
    Duration untilNext = timing.heartbeat().minusNanos(now() - heartbeat.sentAt);
    environment.scheduler().schedule(untilNext, () -> beat(beating));
  }

  /** A failover can lose less than a heartbeat's worth, which no counter shows. */
  private boolean mayHaveGoneBack(MemberTable table) {
    return previous != null
        && (table.latestVersion() < previous.latestVersion()
            || !table.serverStart().equals(previous.serverStart()));
  }

  private synchronized void failed(MemberSession beating, Throwable cause) {
    if (isCurrent(beating)) {
      int failures = failuresInARow + 1;
      failuresInARow = failures;
      detector.restartWatch();
      environment.events().heartbeatFailed(cause, failures);
      Duration wait = isDatabaseDown() ? timing.heartbeat() : timing.retry();
      environment.scheduler().schedule(wait, () -> beat(beating));
    }
  }

  /** The serving nodes that have not shown that they reach this one. */
  private List<Member> doubters() {
    return peers().filter(member -> !member.reaches().contains(session.id())).toList();
  }

  private boolean isBackingOff() {
    return !elapsed(timing.backOff(losses));
  }

  private boolean elapsed(Duration sinceJoin) {
    return now() - joinedAt >= sinceJoin.toNanos();
  }

  private boolean isCurrent(MemberSession candidate) {
    return candidate == session && !left;
  }

  private long now() {
    return environment.scheduler().nanoTime();
  }

  /** A join or a renewal. Made before its statement is sent, which its two marks rely on. */
  private final class Heartbeat {
    private final MemberSession sender;
    private final long sentAt = now();
    private final long arrivalMark;

    Heartbeat(MemberSession sender) {
      this.sender = sender;
      this.arrivalMark = sender.guard().arrivalMark();
    }

    void await(CompletableFuture<MemberTable> reply) {
      Futures.whenDone(reply, table -> answered(this, table), cause -> failed(sender, cause));
    }
  }
}

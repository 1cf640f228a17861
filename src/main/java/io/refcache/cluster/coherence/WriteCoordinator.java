package io.refcache.cluster.coherence;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.OutcomeUnknownException;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefLookup;
import io.refcache.model.UnavailableException;
import io.refcache.model.cluster.WriteClaim;
import io.refcache.model.cluster.WriteOutcome;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One change on its way: hold, acknowledgements, statement, release. */
final class WriteCoordinator {

  private final Change change;
  private final Membership membership;
  private final FailureDetector detector;
  private final Timing timing;
  private final Environment environment;
  private final Executor steps;
  private final long deadline;
  private final CompletableFuture<ChangeResult> result = new CompletableFuture<>();

  /** A statement that was lost with its connection is sent once more, under a new hold. */
  private boolean resent;

  WriteCoordinator(
      Change change,
      Membership membership,
      FailureDetector detector,
      Timing timing,
      Environment environment,
      Executor steps) {
    this.change = change;
    this.membership = membership;
    this.detector = detector;
    this.timing = timing;
    this.environment = environment;
    this.steps = steps;
    this.deadline = environment.scheduler().nanoTime() + timing.writeDeadline().toNanos();
  }

  CompletableFuture<ChangeResult> start() {
    steps.execute(this::attempt);
    return result;
  }

  private void attempt() {
    MemberSession session = membership.session();
    if (membership.isDatabaseDown() || isLate()) {
      fail(null);
    } else if (!session.isActive()) {
      // Peers drop the holds of a writer without a row, so none is sent before the join has landed.
      later(timing.retry().dividedBy(10), this::attempt);
    } else {
      begin(session);
    }
  }

  private void begin(MemberSession session) {
    Hold.Id id;
    try {
      id = session.openHold();
    } catch (OverloadedException e) {
      result.completeExceptionally(e);
      return;
    }
    Attempt attempt;
    try {
      attempt = new Attempt(session, id);
    } catch (RuntimeException e) {
      // A number left open would keep heartbeats from ever making up for a lost release.
      session.finishHold(id);
      fail(new UnavailableException("This node's cache could not take the write.", e));
      return;
    }
    attempt.gather();
  }

  private boolean isLate() {
    return environment.scheduler().nanoTime() - deadline > 0;
  }

  private void later(Duration delay, Runnable step) {
    environment.scheduler().schedule(delay, () -> steps.execute(step));
  }

  /** Only for when nothing was changed. */
  private void fail(@Nullable Throwable cause) {
    String reason =
        cause instanceof UnavailableException
            ? cause.getMessage()
            : "The database is not available.";
    result.completeExceptionally(new UnavailableException(reason + " Nothing was changed.", cause));
  }

  /** The part of a write that runs under one hold. */
  private final class Attempt {
    private final MemberSession session;
    private final Hold hold;

    private final Acknowledgements acknowledgements;
    private @Nullable Throwable lostTo;
    private boolean isSettled;

    Attempt(MemberSession session, Hold.Id id) {

      this.session = session;
      this.hold = Hold.on(id, change);
      OptionalLong ticket = OptionalLong.empty();
      if (session.isCaching()) {
        ticket = session.guard().holdForTicket(hold, true);
      } else {
        session.guard().hold(hold);
      }
      this.acknowledgements =
          new Acknowledgements(
              hold,
              new Acknowledgement(session.id(), ticket),
              detector,
              timing,
              environment,
              steps,
              deadline);
    }

    void gather() {
      acknowledgements.gather(this::send, this::giveUp);
    }

    private void send() {
      if (isLate()) {
        giveUp(null);
        return;
      }
      // A ticket that comes later may have been drawn after a later change.
      Map<UUID, Acknowledgement> before = acknowledgements.received();
      var claim =
          new WriteClaim(session.id(), hold.id().number(), session.fence(), before.keySet());
      Futures.whenDone(
          environment.authority().write(change, claim),
          steps,
          outcome -> answered(outcome, before),
          cause -> {
            lostTo = cause;
            later(timing.settleDeadline(), () -> giveUpWaiting(cause));
            settle(claim, session.raiseFence());
          });
    }

    private void answered(WriteOutcome outcome, Map<UUID, Acknowledgement> before) {
      if (outcome instanceof WriteOutcome.Decided decided) {
        if (decided.result() instanceof ChangeResult.Applied applied) {
          RefLookup state = RefLookup.of(applied.refs().stream().findAny());
          // Peers first: one of them may be waiting for its turn.
          releasePeers(member -> newTip(before.get(member), state));
          environment.events().stored(change.objects());
          releaseSelf(newTip(before.get(session.id()), state));
        } else {
          release();
        }
        result.complete(decided.result());
      } else if (outcome instanceof WriteOutcome.NotSent notSent) {
        giveUp(notSent.cause());
      } else if (outcome == WriteOutcome.Refused.UNACKNOWLEDGED) {
        Futures.whenDone(detector.refresh(), steps, refreshed -> gather(), this::giveUp);
      } else if (outcome == WriteOutcome.Refused.FENCED) {
        send();
      } else {
        release();
        membership.rejoin(session);
        attempt();
      }
    }

    /** Does not use {@code steps} until the hold is released: the client may have left by then. */
    private void settle(WriteClaim claim, long fence) {
      Futures.whenDone(
          environment.authority().settle(change, claim, fence),
          landed -> {
            release();
            steps.execute(() -> settled(landed));
          },
          cause ->
              environment
                  .scheduler()
                  .schedule(timing.retry().multipliedBy(4), () -> settle(claim, fence)));
    }

    private void settled(Optional<ChangeResult> landed) {
      isSettled = true;
      if (landed.isPresent()) {
        environment.events().stored(change.objects());
        result.complete(landed.get());
      } else if (resent || result.isDone()) {
        fail(lostTo);
      } else {
        resent = true;
        attempt();
      }
    }

    private void giveUpWaiting(Throwable cause) {
      if (!isSettled) {
        result.completeExceptionally(
            new OutcomeUnknownException("The database stopped answering", cause));
      }
    }

    /** Only for when no statement of this attempt can land any more. */
    private void giveUp(@Nullable Throwable cause) {
      release();
      fail(cause);
    }

    private Release.@Nullable NewTip newTip(@Nullable Acknowledgement from, RefLookup state) {
      return from == null || from.ticket().isEmpty() || change.value() != null
          ? null
          : new Release.NewTip(from.member(), from.ticket().getAsLong(), state, change.objects());
    }

    private void release() {
      releasePeers(member -> null);
      releaseSelf(null);
    }

    private void releasePeers(Function<UUID, Release.@Nullable NewTip> tips) {
      session.finishHold(hold.id());
      acknowledgements.release(member -> new Release(hold.id(), tips.apply(member)));
    }

    private void releaseSelf(Release.@Nullable NewTip own) {
      if (own == null) {
        session.guard().release(hold.id());
      } else {
        session.guard().release(hold.id(), own.ticket(), own.state());
      }
    }
  }
}

package io.refcache.cluster.coherence;

import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Takes one hold to every caching member. A member that stays silent is revoked, and waited for
 * until its row is gone. Runs on its write's executor.
 */
final class Acknowledgements {
  private record Request(Member member, long firstSentAt) {}

  /** One wait for all members. Replies and timers of an earlier wait find it replaced. */
  private record Wait(Runnable onComplete, Consumer<Throwable> onFailure) {}

  private final Hold hold;
  private final FailureDetector detector;
  private final Timing timing;
  private final Environment environment;
  private final Executor steps;
  private final long deadline;
  private final Map<UUID, Acknowledgement> acknowledged = new HashMap<>();
  private final Map<UUID, Request> requests = new LinkedHashMap<>();
  private final Set<UUID> toAskAgain = new HashSet<>();
  private @Nullable Wait wait;

  /** The writer has put the hold in force on itself, and answered with {@code own}. */
  Acknowledgements(
      Hold hold,
      Acknowledgement own,
      FailureDetector detector,
      Timing timing,
      Environment environment,
      Executor steps,
      long deadline) {
    this.hold = hold;
    this.detector = detector;
    this.timing = timing;
    this.environment = environment;
    this.steps = steps;
    this.deadline = deadline;
    acknowledged.put(own.member(), own);
  }

  /** Those that have come so far, by member. */
  Map<UUID, Acknowledgement> received() {
    return Map.copyOf(acknowledged);
  }

  /** Calls back once no known caching member is missing, or when that cannot be had. */
  void gather(Runnable onComplete, Consumer<Throwable> onFailure) {
    var begun = new Wait(onComplete, onFailure);
    wait = begun;
    advance();
    pollLater(begun);
  }

  /** Sends the release to all who may have the hold. Not to be called while gathering. */
  void release(Function<UUID, Release> forMember) {
    requests.forEach(
        (id, sent) -> {
          Acknowledgement answer = acknowledged.get(id);
          boolean awaited = answer != null && answer.ticket().isPresent();
          environment.transport().release(sent.member(), forMember.apply(id), awaited);
        });
  }

  private void advance() {
    Wait current = wait;
    if (current == null) {
      return;
    }
    List<Member> missing = missing();
    if (missing.isEmpty()) {
      wait = null;
      current.onComplete().run();
      return;
    }
    for (Member member : missing) {
      if (requests.putIfAbsent(member.id(), new Request(member, now())) == null) {
        ask(member);
      }
    }
  }

  private void ask(Member member) {
    Futures.whenDone(
        environment.transport().hold(member, hold),
        steps,
        answer -> {
          if (answer.member().equals(member.id())) {
            acknowledged.put(member.id(), answer);
            advance();
          } else {
            toAskAgain.add(member.id());
          }
        },
        failure -> toAskAgain.add(member.id()));
  }

  @SuppressWarnings("ReferenceEquality") // Two waits may have equal callbacks.
  private boolean isCurrent(Wait candidate) {
    return wait == candidate;
  }

  private void pollLater(Wait polled) {
    if (isCurrent(polled)) {
      environment.scheduler().schedule(timing.retry(), () -> steps.execute(() -> poll(polled)));
    }
  }

  /** A missing member may have left, or moved to another address, so the table is read first. */
  private void poll(Wait polled) {
    if (isCurrent(polled)) {
      Futures.whenDone(
          detector.refresh(), steps, refreshed -> escalate(polled), cause -> fail(polled, cause));
    }
  }

  private void escalate(Wait polled) {
    if (now() - deadline > 0) {
      fail(polled, new IllegalStateException("A caching member neither answers nor leaves"));
    }
    if (!isCurrent(polled)) {
      return;
    }
    for (Member member : missing()) {
      Request request = requests.get(member.id());
      if (request != null && now() - request.firstSentAt() >= timing.maxWait().toNanos()) {
        detector.revoke(member);
      }
      if (toAskAgain.remove(member.id())) {
        ask(member);
      }
    }
    advance();
    pollLater(polled);
  }

  private void fail(Wait failed, Throwable cause) {
    if (isCurrent(failed)) {
      wait = null;
      failed.onFailure().accept(cause);
    }
  }

  /** Another row of this node means that the writer's is gone, which the database will say. */
  private List<Member> missing() {
    List<Member> missing = new ArrayList<>();
    for (Member member : detector.members()) {
      if (member.role() == MemberRole.CACHING
          && !acknowledged.containsKey(member.id())
          && !detector.isOwn(member)) {
        missing.add(member);
      }
    }
    return missing;
  }

  private long now() {
    return environment.scheduler().nanoTime();
  }
}

package io.refcache.blackbox;

import static io.refcache.blackbox.Read.ABSENT;
import static io.refcache.blackbox.Violation.Kind.DOUBLED_COMMIT;
import static io.refcache.blackbox.Violation.Kind.LOST_WRITE;
import static io.refcache.blackbox.Violation.Kind.PHANTOM_READ;
import static io.refcache.blackbox.Violation.Kind.REFUSED_WRITE_LANDED;
import static io.refcache.blackbox.Violation.Kind.REORDERED_WRITE;
import static io.refcache.blackbox.Violation.Kind.STALE_READ;
import static io.refcache.blackbox.Violation.Kind.TORN_LISTING;
import static io.refcache.blackbox.Violation.Kind.UNEXPLAINED_TIP;
import static io.refcache.blackbox.Write.Outcome.ACKNOWLEDGED;
import static io.refcache.blackbox.Write.Outcome.REFUSED;
import static io.refcache.blackbox.Write.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CheckerTest {
  private final HistoryBuilder history = new HistoryBuilder().create(1, 2, "a", "a0", ACKNOWLEDGED);

  private List<Violation.Kind> endingAt(String tip) {
    return history.endingAt(Map.of("a", tip));
  }

  @Test
  void readsDuringACommitMaySeeEitherTip() {
    history.commit(10, 20, "a", "a0", "a1", ACKNOWLEDGED);
    history.read(11, 15, "a", "a1").read(14, 30, "a", "a0").read(21, 22, "a", "a1");
    assertThat(endingAt("a1")).isEmpty();
  }

  @Test
  void theOldTipAfterAnAcknowledgementIsStale() {
    history.commit(10, 20, "a", "a0", "a1", ACKNOWLEDGED).read(21, 22, "a", "a0");
    assertThat(endingAt("a1")).containsExactly(STALE_READ);
  }

  @Test
  void theOldTipAfterAnotherClientSawTheNewOneIsStale() {
    history.commit(10, 20, "a", "a0", "a1", ACKNOWLEDGED);
    history.read(11, 12, "a", "a1").read(13, 14, "a", "a0").read(15, 16, "a", "a1");
    assertThat(endingAt("a1")).containsExactly(STALE_READ);
  }

  @Test
  void aTipFromTheFutureOrFromNowhereIsAPhantom() {
    history.commit(10, 20, "a", "a0", "a1", ACKNOWLEDGED);
    history.read(5, 6, "a", "a1").read(7, 8, "a", "other");
    assertThat(endingAt("a1")).containsExactly(PHANTOM_READ, PHANTOM_READ);
  }

  @Test
  void anUnknownCommitMayLandLongAfterItsAnswerOrNever() {
    history.commit(10, 11, "a", "a0", "a1", UNKNOWN).read(50, 51, "a", "a0");
    assertThat(endingAt("a0")).isEmpty();
    assertThat(endingAt("a1")).isEmpty();
  }

  @Test
  void anUnknownCommitHasLandedOnceAnotherIsAcknowledgedOnTopOfIt() {
    history.commit(10, 11, "a", "a0", "a1", UNKNOWN).commit(12, 13, "a", "a1", "a2", ACKNOWLEDGED);
    history.read(14, 15, "a", "a0");
    assertThat(endingAt("a2")).containsExactly(STALE_READ);
  }

  @Test
  void absenceAfterACreateIsStale() {
    history.read(0, 1, "a", ABSENT).read(3, 4, "a", ABSENT);
    assertThat(endingAt("a0")).containsExactly(STALE_READ);
  }

  @Test
  void aTipAfterADeleteIsStale() {
    history.delete(10, 11, "a", "a0", ACKNOWLEDGED).read(12, 13, "a", "a0");
    assertThat(endingAt(ABSENT)).containsExactly(STALE_READ);
  }

  @Test
  void absenceIsMatchedWithTheRightOfSeveralDeletes() {
    history.delete(10, 11, "a", "a0", UNKNOWN).create(20, 21, "a", "a1", ACKNOWLEDGED);
    history.delete(30, 31, "a", "a1", ACKNOWLEDGED).create(40, 41, "a", "a2", UNKNOWN);
    history.read(15, 16, "a", ABSENT).read(15, 35, "a", ABSENT).read(45, 46, "a", ABSENT);
    assertThat(endingAt("a2")).isEmpty();

    history.read(25, 26, "a", ABSENT);
    assertThat(endingAt("a2")).containsExactly(STALE_READ);
  }

  @Test
  void aRefThatWasSeenAbsentDuringItsDeleteCannotReturn() {
    history.delete(10, 20, "a", "a0", ACKNOWLEDGED);
    history.read(11, 12, "a", ABSENT).read(13, 14, "a", "a0");
    assertThat(endingAt(ABSENT)).containsExactly(STALE_READ);
  }

  @Test
  void anUnknownCreateMayLandAfterALaterLife() {
    history.delete(3, 4, "a", "a0", ACKNOWLEDGED).create(5, 6, "a", "late", UNKNOWN);
    history.create(10, 11, "a", "a1", ACKNOWLEDGED).delete(12, 13, "a", "a1", ACKNOWLEDGED);
    history.read(20, 21, "a", "late").delete(22, 23, "a", "late", ACKNOWLEDGED);
    assertThat(endingAt(ABSENT)).isEmpty();
  }

  @Test
  void twoCommitsOnOneParentLoseOne() {
    history.commit(10, 20, "a", "a0", "a1", ACKNOWLEDGED);
    history.commit(10, 20, "a", "a0", "a2", ACKNOWLEDGED);
    assertThat(endingAt("a2")).containsExactly(LOST_WRITE);
  }

  @Test
  void anAssignMayDiscardOnlyTheCommitsThatItExpected() {
    history.commit(10, 11, "a", "a0", "a1", ACKNOWLEDGED);
    history.assign(12, 20, "a", "a1", "other", ACKNOWLEDGED);
    assertThat(endingAt("other")).isEmpty();

    history.commit(12, 20, "a", "a1", "a2", ACKNOWLEDGED);
    assertThat(endingAt("other")).containsExactly(LOST_WRITE);
  }

  @Test
  void aRefThatVanishesOrIsCreatedTwiceLosesACreate() {
    assertThat(endingAt(ABSENT)).containsExactly(LOST_WRITE);
    history.create(1, 2, "a", "a1", ACKNOWLEDGED);
    assertThat(endingAt("a1")).containsExactly(LOST_WRITE);
  }

  @Test
  void aDeleteThatLeavesTheRefIsLost() {
    history.delete(10, 11, "a", "a0", ACKNOWLEDGED);
    assertThat(endingAt("a0")).containsExactly(LOST_WRITE);
  }

  @Test
  void aCommitThatLandsTwiceIsDoubled() {
    history.commit(10, 20, "a", "a0", "a1", ACKNOWLEDGED).landedAs("a1", "a2");
    assertThat(endingAt("a2")).containsExactly(DOUBLED_COMMIT);
  }

  @Test
  void noKindOfRefusedWriteMayLand() {
    history.commit(10, 11, "a", "a0", "a1", REFUSED).assign(12, 13, "a", "a1", "a2", REFUSED);
    history.delete(14, 15, "a", "a2", REFUSED).create(16, 17, "a", "a3", REFUSED);
    assertThat(endingAt("a0")).isEmpty();
    assertThat(endingAt("a3")).hasSize(4).containsOnly(REFUSED_WRITE_LANDED);
  }

  @Test
  void aCommitCannotLandOnTopOfALaterOne() {
    history.commit(10, 11, "a", "a1", "a2", ACKNOWLEDGED);
    history.commit(20, 21, "a", "a0", "a1", ACKNOWLEDGED);
    assertThat(endingAt("a2")).containsExactly(REORDERED_WRITE);
  }

  @Test
  void aTipThatNobodyWroteIsUnexplained() {
    assertThat(endingAt("other")).contains(UNEXPLAINED_TIP);
  }

  @Test
  void aListingMayNotOmitACreatedRef() {
    history.create(3, 4, "b", "b0", ACKNOWLEDGED).list(5, 6, Map.of("a", "a0", "b", ABSENT));
    assertThat(history.endingAt(Map.of("a", "a0", "b", "b0"))).containsExactly(STALE_READ);
  }

  @Test
  void aListingIsOneInstant() {
    history.commit(10, 11, "a", "a0", "a1", ACKNOWLEDGED).create(12, 13, "b", "b0", ACKNOWLEDGED);
    history.list(5, 20, Map.of("a", "a1", "b", ABSENT)).list(5, 20, Map.of("a", "a0", "b", "b0"));
    assertThat(history.endingAt(Map.of("a", "a1", "b", "b0"))).containsExactly(TORN_LISTING);
  }

  @Test
  void twoListingsMustAgreeOnTheOrderOfConcurrentWrites() {
    history.commit(10, 20, "a", "a0", "a1", ACKNOWLEDGED).create(10, 20, "b", "b0", ACKNOWLEDGED);
    history.list(10, 20, Map.of("a", "a1", "b", ABSENT));
    assertThat(history.endingAt(Map.of("a", "a1", "b", "b0"))).isEmpty();

    history.list(10, 20, Map.of("a", "a0", "b", "b0"));
    assertThat(history.endingAt(Map.of("a", "a1", "b", "b0"))).containsExactly(TORN_LISTING);
  }
}

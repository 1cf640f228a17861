package io.refcache.cluster.coherence;

import static io.refcache.cluster.coherence.Timeline.MILLISECOND;
import static io.refcache.cluster.coherence.Timeline.SECOND;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.cluster.coherence.Clients.Outcome;
import io.refcache.cluster.coherence.Clients.Request;
import io.refcache.model.RefLookup;
import io.refcache.model.cluster.MemberRole;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One race a test, between two caching nodes. Every answer is also checked for staleness. */
class RaceTest {
  private static final String MAIN = "main";
  private static final long MOMENT = 30 * MILLISECOND;

  private final World world = new World(1, null);
  private final Network network = world.network;
  private final Clients clients = world.clients;
  private final SimulatedNode writer = world.start("writer", MemberRole.CANDIDATE);
  private final SimulatedNode reader = world.start("reader", MemberRole.CANDIDATE);

  @BeforeEach
  void cacheMain() {
    world.advance(4 * SECOND);
    commit();
    assertCachesPresentTip();
  }

  @AfterEach
  void nothingWasStaleOrLost() {
    world.advance(15 * SECOND);
    clients.checkWrites();
    assertThat(world.violations()).isEmpty();
    assertThat(reader.session().guard().holdCount()).isZero();
    assertCachesPresentTip();
  }

  @Test
  void aSlowLoadDoesNotPutTheOldTipBack() {
    reader.session().guard().evict(MAIN);
    network.next(reader, Call.READ_REFS, Fate.delivered(MILLISECOND, SECOND));
    read();
    commit();
    world.advance(SECOND);
    assertThat(reader.hit(MAIN)).isEqualTo(present(MAIN));
  }

  @Test
  void aLoadBetweenHoldAndChangeIsNotCached() {
    network.next(writer, Call.WRITE, Fate.delivered(SECOND, MILLISECOND));
    commit();
    read();
    assertThat(reader.hit(MAIN)).isNull();
  }

  @Test
  void creatingARefEndsItsCachedAbsenceAndTheCachedListing() {
    clients.read(reader, "dev");
    clients.list(reader);
    world.advance(MOMENT);
    assertThat(reader.hit("dev")).isEqualTo(new RefLookup.Missing());
    assertThat(reader.listingHit()).isNotNull();
    clients.commit(writer, "dev");
    world.advance(MOMENT);
    assertThat(reader.hit("dev")).isEqualTo(present("dev"));
    assertThat(reader.listingHit()).isNull();
  }

  @Test
  void aWritersSlowReplyDoesNotCacheOverALaterCommit() {
    network.next(reader, Call.WRITE, Fate.delivered(MILLISECOND, SECOND));
    Request slow = clients.commit(reader, MAIN);
    world.advance(MOMENT);
    commit();
    world.advance(SECOND);
    assertThat(slow.outcome).isEqualTo(Outcome.APPLIED);
    assertThat(reader.hit(MAIN)).isNull();
  }

  @Test
  void aLateReleaseDoesNotCacheOverALaterCommit() {
    network.next(writer, Call.RELEASE, Fate.delivered(3 * MOMENT, 0));
    commit();
    commit();
    world.advance(2 * MOMENT);
    assertThat(reader.session().guard().holdCount()).isZero();
    assertThat(reader.hit(MAIN)).isNull();
  }

  @Test
  void aFlushVoidsTheTicket() {
    network.next(writer, Call.RELEASE, Fate.delivered(2 * MOMENT, 0));
    commit();
    reader.session().guard().evictAll();
    world.advance(2 * MOMENT);
    assertThat(reader.session().guard().holdCount()).isZero();
    assertThat(reader.hit(MAIN)).isNull();
  }

  @Test
  void aTicketOfAnEarlierSessionIsVoid() {
    var hold = new Hold(new Hold.Id(writer.session().id(), Long.MAX_VALUE), List.of(MAIN), false);
    long ticket = reader.receiveHold(hold).ticket().orElseThrow();
    var tip = new Release.NewTip(world.newId(), ticket, new RefLookup.Missing(), List.of());
    reader.receiveRelease(new Release(hold.id(), tip));
    assertThat(reader.hit(MAIN)).isNull();
  }

  @Test
  void aLostReleaseIsMadeUpForByHeartbeats() {
    network.next(writer, Call.RELEASE, Fate.LOST);
    commit();
    assertThat(reader.session().guard().holdCount()).isOne();
  }

  @Test
  void aHoldThatArrivesAgainAfterItsReleaseEnds() {
    network.next(writer, Call.HOLD, Fate.delivered(0, 0).repeatedAfter(2 * MOMENT));
    commit();
    assertThat(reader.session().guard().holdCount()).isZero();
    world.advance(MOMENT + MILLISECOND);
    assertThat(reader.session().guard().holdCount()).isOne();
  }

  @Test
  void aCommitWhoseReplyIsLostIsReportedAsApplied() {
    network.next(writer, Call.WRITE, Fate.broken(10 * MILLISECOND, MILLISECOND));
    assertThat(commit().outcome).isEqualTo(Outcome.APPLIED);
  }

  @Test
  void aStatementThatArrivesAfterItWasGivenUpIsFencedOut() {
    network.next(writer, Call.WRITE, Fate.broken(5 * MILLISECOND, SECOND));
    network.next(writer, Call.SETTLE, Fate.delivered(2 * MOMENT, 0));
    Request request = commit();
    network.next(writer, Call.WRITE, Fate.REFUSED);
    world.advance(4 * MOMENT);
    assertThat(request.outcome).isEqualTo(Outcome.NOT_APPLIED);
    assertCachesPresentTip();
  }

  @Test
  void aDeadWritersStatementCannotLandOnceItsHoldIsDropped() {
    network.next(writer, Call.WRITE, Fate.delivered(5 * SECOND, 0));
    Request request = commit();
    writer.process.crash();
    world.advance(4 * SECOND);
    assertCachesPresentTip();
    world.advance(2 * SECOND);
    assertThat(world.database.landings(request.change)).isZero();
  }

  @Test
  void aFrozenNodeWakesWithoutALease() {
    reader.process.pause(4 * SECOND);
    Request request = commit();
    world.advance(3 * SECOND);
    assertThat(request.outcome).isEqualTo(Outcome.APPLIED);
    assertThat(reader.session().guard().get(MAIN)).isNotNull();
    assertThat(reader.hit(MAIN)).isNull();
  }

  @Test
  void aRenewalsLateReplyGivesNoLease() {
    network.next(reader, Call.RENEW, new Fate(0, 4 * SECOND, Timeline.NEVER, Timeline.NEVER));
    network.cut(writer.address(), reader.address());
    Request request = commit();
    for (int i = 0; i < 5_000; i++) {
      world.advance(MILLISECOND);
      clients.checkAllHits();
    }
    assertThat(request.outcome).isEqualTo(Outcome.APPLIED);
    network.heal();
  }

  @Test
  void aNodeThatBeginsToCacheDuringAWriteIsHeldToo() {
    SimulatedNode newcomer = world.start("newcomer", MemberRole.CANDIDATE);
    network.next(writer, Call.WRITE, new Fate(4 * SECOND, 0, Timeline.NEVER, Timeline.NEVER));
    Request request = commit();
    world.advance(3 * SECOND);
    clients.read(newcomer, MAIN);
    world.advance(MOMENT);
    assertThat(newcomer.hit(MAIN)).isNotNull();
    world.advance(2 * SECOND);
    assertThat(request.outcome).isEqualTo(Outcome.APPLIED);
    assertThat(newcomer.hit(MAIN)).isEqualTo(present(MAIN));
  }

  @Test
  void aTableFromBeforeAWriterJoinedDoesNotEndItsHold() {
    network.next(reader, Call.RENEW, Fate.delivered(0, SECOND));
    world.advance(600 * MILLISECOND);
    SimulatedNode tool = world.start("tool", MemberRole.TOOL);
    network.next(tool, Call.WRITE, Fate.delivered(2 * SECOND, 0));
    clients.commit(tool, MAIN);
    world.advance(1_500 * MILLISECOND);
    assertThat(reader.session().guard().holdCount()).isOne();
  }

  @Test
  void aWriteThatOutlastsItsSessionDoesNotWaitForItsOwnNode() {
    SimulatedNode newcomer = world.start("newcomer", MemberRole.CANDIDATE);
    network.cut(newcomer.address(), newcomer.address());
    while (newcomer.session().role() != MemberRole.CACHING) {
      // Each write waits long enough for the session to change under the last of them.
      network.next(newcomer, Call.HOLD, Fate.delivered(0, 3 * MOMENT));
      clients.commit(newcomer, List.of("dev"));
      world.advance(MOMENT);
    }
    MemberSession caching = newcomer.session();
    world.advance(3 * SECOND);
    assertThat(newcomer.session()).isSameAs(caching);
  }

  @Test
  void aWriteThatItsOwnNodeCannotHoldLeavesNoHoldOpen() {
    UUID stranger = world.newId();
    for (int number = 0; number < FillGuard.MOST_HOLDS; number++) {
      writer.receiveHold(new Hold(new Hold.Id(stranger, number), List.of(), false));
    }
    assertThat(commit().outcome).isEqualTo(Outcome.NOT_APPLIED);
    world.advance(SECOND);
    network.next(writer, Call.RELEASE, Fate.LOST);
    assertThat(commit().outcome).isEqualTo(Outcome.APPLIED);
  }

  private Request commit() {
    Request request = clients.commit(writer, MAIN);
    world.advance(MOMENT);
    return request;
  }

  private void read() {
    clients.read(reader, MAIN);
    world.advance(MOMENT);
  }

  private void assertCachesPresentTip() {
    read();
    assertThat(reader.hit(MAIN))
        .isEqualTo(RefLookup.of(Optional.ofNullable(world.database.refs().get(MAIN))));
  }

  private RefLookup present(String name) {
    return new RefLookup.Found(world.database.refs().get(name));
  }
}

package io.refcache.usage;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.usage.UsageGap;
import io.refcache.usage.report.UsageReports;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Which ends of nodes and failures of counting make idleness uncertain. */
class UsageGapsTest {
  private static final Counting COUNTING = new Counting();
  private static final UsageReports REPORTS = new UsageReports(COUNTING.database);
  private static final Duration MONTH = Duration.ofDays(30);

  private final UUID node = UUID.randomUUID();
  private int joins;

  @BeforeEach
  void forget() {
    COUNTING.server.execute(
        """
        delete from members; delete from node_heartbeats; delete from usage_gaps;
        update repository set home = home(), copied_at = null
        """);
  }

  @AfterAll
  static void close() {
    COUNTING.close();
  }

  @Test
  void joiningAnewAndLeavingAreNoGap() {
    join(node);
    join(node);
    assertThat(REPORTS.gapWithin(MONTH)).isNull();

    COUNTING.server.execute("select leave_members('" + node + "')");
    assertThat(REPORTS.gapWithin(MONTH)).isNull();
  }

  @Test
  void aLostNodeIsAGapFromItsSilenceOnAndAfterASuccessorHasItsAddress() {
    join(node);
    COUNTING.server.execute("update node_heartbeats set last_seen = now() - interval '3 days'");
    assertGap("killed");

    COUNTING.server.execute("select remove_member(id, counter) from members");
    assertGap("killed");

    COUNTING.server.execute("update node_heartbeats set lost_at = now() - interval '2 days'");
    join(UUID.randomUUID());
    assertThat(COUNTING.rows("node_heartbeats")).as("the lost one is forgotten").isOne();
    assertGap("killed");
    assertThat(REPORTS.gapWithin(Duration.ofDays(1))).isNull();
  }

  @Test
  void aNodeThatReturnsLeavesNoGap() {
    join(node);
    COUNTING.server.execute("select remove_member(id, counter) from members");
    join(node);

    assertThat(REPORTS.gapWithin(MONTH)).isNull();
  }

  @Test
  void aFullBufferIsAGapOnlyIfItDropsARef() {
    var counter = COUNTING.node(null, 4000);
    IntStream.range(0, 100).forEach(i -> counter.read("main", 1, "t" + i));
    counter.write();
    assertThat(REPORTS.gapWithin(MONTH)).isNull();

    IntStream.range(0, 100).forEach(i -> counter.read("ref" + i, 1));
    counter.write();
    assertGap("buffer-mb");
  }

  @Test
  void refsThatAreDroppedDuringAnOutageAreAGapAfterIt() {
    var counter = COUNTING.node(null, 4000);
    counter.loseDatabase();
    IntStream.range(0, 20).forEach(i -> counter.read("ref" + i, 1).write());
    counter.regainDatabase();

    assertThat(counter.write()).isTrue();
    assertGap("buffer-mb");
  }

  @Test
  void countsThatWaitAreAGapThatPasses() {
    var counter = COUNTING.node();
    counter.loseDatabase();
    counter.read("main", 1).write();
    counter.regainDatabase();
    counter.counts().doChores();
    assertGap("cannot write yet");

    counter.write();
    COUNTING.server.execute("update usage_gaps set until = until - interval '1 minute'");
    counter.counts().doChores();
    assertThat(REPORTS.gapWithin(MONTH)).isNull();
  }

  @Test
  void aRestoredDumpIsAGap() {
    COUNTING.server.execute("update repository set home = 'another database'");

    assertGap("dump");
  }

  /** As nodes of every version do, all at one address. */
  private void join(UUID joining) {
    COUNTING.server.execute(
        "select join_members(gen_random_uuid(), '%s', %d, 'SERVING', 'host:9000', 3600000)"
            .formatted(joining, ++joins));
  }

  private static void assertGap(String cause) {
    assertThat(REPORTS.gapWithin(MONTH))
        .isNotNull()
        .extracting(UsageGap::cause)
        .asString()
        .contains(cause);
  }
}

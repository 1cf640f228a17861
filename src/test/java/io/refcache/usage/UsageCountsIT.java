package io.refcache.usage;

import static io.refcache.usage.Counting.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.model.UnavailableException;
import io.refcache.model.usage.Usage;
import io.refcache.model.usage.UsageShare;
import io.refcache.model.usage.UsageSubject;
import io.refcache.testing.TcpProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.ContentKey;

/** Counting without Redis. */
class UsageCountsIT {
  private static final Counting COUNTING = new Counting();

  @BeforeEach
  void forget() {
    COUNTING.server.execute("delete from usage_counts; delete from usage_writers");
  }

  @AfterAll
  static void close() {
    COUNTING.close();
  }

  @Test
  void noUseIsLostWhileThreadsCountAndTheNodeWrites() {
    var node = COUNTING.node();
    List<Thread> threads =
        Stream.generate(() -> new Thread(() -> node.read("main", 50_000, "t"))).limit(4).toList();

    threads.forEach(Thread::start);
    long seen = 0;
    while (threads.stream().anyMatch(Thread::isAlive)) {
      assertThat(node.write()).isTrue();
      long now = node.ref("main").usage().reads();
      assertThat(now).isBetween(seen, 200_000L);
      seen = now;
    }
    node.counts().finish();

    assertThat(COUNTING.storedReads("main")).isEqualTo(200_000);
    assertThat(COUNTING.stored(table("t")).reads()).isEqualTo(200_000);
  }

  /** More cached answers than shortcuts, so that they share slots, and two for each table. */
  @Test
  void answersThatAreServedAgainCountForTheirOwnTable() {
    var node = COUNTING.node();
    List<List<ContentKey>> answers =
        IntStream.range(0, 6000).mapToObj(i -> List.of(ContentKey.of("t" + i / 2))).toList();

    for (int second = 0; second < 2; second++) {
      for (int round = 0; round < 3; round++) {
        answers.forEach(keys -> node.counts().count(false, null, keys, null));
      }
      node.write();
    }

    assertThat(COUNTING.server.query("select reads from usage_counts"))
        .hasSize(3000)
        .containsOnly("12");
  }

  @Test
  void aWriteWhoseAcknowledgementWasLostCountsOnce() {
    var node = COUNTING.node().read("main", 1);
    node.write();

    node.link().pause(TcpProxy.Direction.TO_CLIENT);
    assertThat(node.read("main", 10).write()).isFalse();
    assertThat(COUNTING.storedReads("main")).as("written, unknown to the node").isEqualTo(11);
    assertThat(node.waiting()).isEqualTo(10);
    node.regainDatabase();
    assertThat(node.read("main", 100).ref("main").usage().reads()).isEqualTo(111);

    assertThat(node.write()).isTrue();
    assertThat(COUNTING.storedReads("main")).isEqualTo(111);
    assertThat(node.waiting()).isZero();
  }

  @Test
  void aWriteWhoseConnectionBreaksAfterItArrivedCountsOnce() {
    var node = COUNTING.node().read("main", 7);
    // The first statement that names a kind of subject is the one that carries the counts.
    var cut = node.link().cutAfterRequest(request -> request.contains("REF"));

    assertThat(node.write()).isTrue();

    assertThat(cut).succeedsWithin(Duration.ofSeconds(30));
    assertThat(COUNTING.storedReads("main")).isEqualTo(7);
  }

  @Test
  void duringAnOutageATotalIsPartialOrUnavailableButNeverZero() {
    var node = COUNTING.node().read("main", 5, "asked", "unasked");
    COUNTING.node().read("elsewhere", 3).write();
    assertThat(node.counts().usageOf(table("asked")).partial()).isFalse();
    node.write();

    node.loseDatabase();
    assertThat(node.read("main", 2, "asked", "unasked").write()).isFalse();
    node.read("main", 1);

    assertThat(node.ref("main").usage().reads()).isEqualTo(8);
    assertThat(node.ref("main").partial()).isTrue();
    assertThat(node.counts().usageOf(table("asked")).usage().reads()).isEqualTo(7);
    assertThatThrownBy(() -> node.counts().usageOf(table("unasked")))
        .isInstanceOf(UnavailableException.class);
    assertThatThrownBy(() -> node.ref("elsewhere")).isInstanceOf(UnavailableException.class);

    node.regainDatabase();
    assertThat(node.ref("elsewhere").usage().reads()).isEqualTo(3);
    assertThat(node.write()).isTrue();
    assertThat(COUNTING.storedReads("main")).isEqualTo(8);
  }

  @Test
  void aFullBufferDropsOnlyNewTablesAndSaysHowMany() {
    var node = COUNTING.node(null, 4000);
    node.loseDatabase();

    for (int i = 0; i < 100; i++) {
      node.read("main", 1, "first", "t" + i);
      if (i % 40 == 0) {
        assertThat(node.write()).isFalse();
      }
    }
    node.regainDatabase();
    node.write();

    double dropped = node.meters().get("refcache.usage.dropped").counter().count();
    long kept =
        Long.parseLong(
            COUNTING
                .server
                .query("select sum(reads) from usage_counts where kind = 'TABLE'")
                .get(0));
    assertThat(COUNTING.rows("usage_counts")).isBetween(10L, 30L);
    assertThat(kept + dropped).isEqualTo(200);
    assertThat(COUNTING.storedReads("main")).isEqualTo(100);
    assertThat(COUNTING.stored(table("first")).reads()).isEqualTo(100);
  }

  @Test
  void oddKeysAndLargeBatchesAreWritten() {
    var node = COUNTING.node(null, 8 << 20);
    List<ContentKey> odd =
        Stream.of("a.b", "a*b", "it's", "{x}", "a/b\\c%", "表".repeat(500), "lone\ud800")
            .map(name -> ContentKey.of(name))
            .toList();
    Instant before = Instant.now().minusMillis(1);

    node.counts().count(true, "main", odd, null);
    node.counts().count(false, null, List.of(ContentKey.of("a", "b")), null);
    node.read("main", 1, IntStream.range(0, 12_000).mapToObj(i -> "t" + i).toArray(String[]::new));
    assertThat(node.write()).isTrue();

    assertThat(COUNTING.rows("usage_counts")).isEqualTo(12_000 + odd.size() + 2);
    for (ContentKey key : odd) {
      Usage usage = node.counts().usageOf(Subjects.table(key)).usage();
      assertThat(usage).isEqualTo(new Usage(0, 1, null, usage.lastCommit()));
      assertThat(usage.lastCommit()).isBetween(before, Instant.now());
    }
  }

  /** Old and partial copies of batches arrive at any time, and rows are folded in between. */
  @Test
  void anyRepeatOfAnyBatchCountsOnce() {
    var random = new Random(6);
    record Copy(UUID writer, long batch, Map<UsageSubject, Usage> amounts) {}
    List<UsageSubject> subjects = List.of(table("a"), table("b"), table("c"));
    List<Copy> open =
        new ArrayList<>(
            Stream.generate(() -> new Copy(UUID.randomUUID(), 1, new HashMap<>()))
                .limit(2)
                .toList());
    List<Copy> copies = new ArrayList<>();
    Map<UsageSubject, Usage> expected = new HashMap<>();

    for (long step = 0; step < 200; step++) {
      int node = random.nextInt(open.size());
      Copy batch = open.get(node);
      UsageSubject subject = subjects.get(random.nextInt(subjects.size()));
      long now = System.currentTimeMillis();
      Usage use = Usage.ofMillis(random.nextInt(9), random.nextInt(3), now, now);
      batch.amounts().merge(subject, use, Usage::plus);
      expected.merge(subject, use, Usage::plus);
      copies.add(
          new Copy(batch.writer(), batch.batch(), Map.of(subject, batch.amounts().get(subject))));

      Copy repeat = copies.get(Math.max(0, copies.size() - 1 - random.nextInt(12)));
      COUNTING.store.add(repeat.writer(), repeat.batch(), repeat.amounts());
      if (random.nextInt(5) == 0) {
        COUNTING.store.add(batch.writer(), batch.batch(), batch.amounts());
        open.set(node, new Copy(batch.writer(), batch.batch() + 1, new HashMap<>()));
      }
      if (random.nextInt(10) == 0) {
        ageWriters("1 hour");
        COUNTING.store.tidy();
      }

      var total = COUNTING.store.totals(List.of(subject)).get(subject);
      Usage sum = total.stored();
      for (Copy each : open) {
        Usage waiting = each.amounts().getOrDefault(subject, Usage.NONE);
        sum = sum.plus(total.lacking(new UsageShare(each.writer(), each.batch(), waiting)));
      }
      assertThat(sum).as("step %d", step).isEqualTo(expected.get(subject));
    }
  }

  @Test
  void rowsDoNotPileUpAsNodesComeAndGo() {
    for (int i = 0; i < 5; i++) {
      COUNTING.node().read("main", 1, "t").counts().finish();
    }
    var killed = COUNTING.node();
    killed.read("main", 1, "t").write();
    killed.read("main", 1).write();
    COUNTING.store.tidy();
    assertThat(COUNTING.rows("usage_counts")).as("a row for each node").isEqualTo(12);

    ageWriters("6 minutes");
    COUNTING.store.tidy();
    assertThat(COUNTING.rows("usage_counts")).as("and the killed node's receipt").isEqualTo(3);

    ageWriters("8 days");
    COUNTING.store.tidy();
    assertThat(COUNTING.rows("usage_counts")).isEqualTo(2);
    assertThat(COUNTING.rows("usage_writers")).isZero();
    assertThat(COUNTING.storedReads("main")).isEqualTo(7);
    assertThat(COUNTING.stored(table("t")).reads()).isEqualTo(6);
  }

  @Test
  void refsDeletedADayAgoAndTablesUnusedForAYearAreForgotten() {
    COUNTING.node().read("main", 1, "old", "used").read("gone", 1).read("just-gone", 1).write();
    COUNTING.server.execute(
        """
        update usage_counts set last_read = now() - interval '401 days';
        insert into ref_log (version, name, writer, hold_number, changed_at) values
          (1, 'gone', gen_random_uuid(), 1, now() - interval '25 hours'),
          (2, 'just-gone', gen_random_uuid(), 1, now() - interval '23 hours')
        """);
    COUNTING.node().read(null, 1, "used").write();

    COUNTING.store.tidy();

    assertThat(COUNTING.server.query("select encode(name, 'escape') from usage_counts"))
        .containsExactlyInAnyOrder("main", "just-gone", "used", "used");
  }

  private static void ageWriters(String age) {
    COUNTING.server.execute("update usage_writers set seen_at = now() - interval '" + age + "'");
  }
}

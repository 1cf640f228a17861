package io.refcache.tools.cleanup;

import static io.refcache.tools.Site.QUIET;
import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refcache.model.Hash;
import io.refcache.model.RepositoryException;
import io.refcache.testing.ConcurrentTest;
import io.refcache.tools.Site;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.error.ErrorCode;

/** A cleanup's reports of progress are where these tests step in. */
class CleanupTest {
  private static final Executor OWN_THREAD = work -> new Thread(work).start();
  private static final String WAITING =
      "select 1 from pg_stat_activity where datname = current_database() and wait_event = ";

  private final Site site = new Site();
  private final Hash base = site.put("main", 0, "orders");

  @AfterEach
  void close() {
    site.close();
  }

  @ConcurrentTest
  void deletesJustWhatNoRefReachesAndEmptiesCaches() {
    List<Hash> live = site.storedIds();
    Hash dead = deletedBranch(3);
    assertThat(site.server.node().objects().find(dead)).isPresent();

    Cleanup.Report planned = Cleanup.dryRun(site.tool, ZERO, QUIET);
    assertThat(site.storedIds()).hasSize(live.size() + 9);
    Cleanup.Report done = Cleanup.run(site.tool, ZERO, ZERO, QUIET);

    assertThat(done).isEqualTo(new Cleanup.Report(false, 3, 9, planned.bytes(), live.size()));
    assertThat(planned.objects()).isEqualTo(9);
    assertThat(site.storedIds()).containsExactlyInAnyOrderElementsOf(live);
    assertThat(site.server.node().objects().find(dead)).isEmpty();
  }

  @ConcurrentTest
  void theGracePeriodRunsFromWhenARefLetGo() {
    deletedBranch(2);
    site.database.execute("update objs set written_at = now() - interval '30 days'");
    site.database.execute("update ref_log set changed_at = now() - interval '2 days'");
    assertThat(Cleanup.run(site.tool, Duration.ofDays(3), ZERO, QUIET).objects()).isZero();
    assertThat(site.database.query("select name from ref_log")).contains("scratch");

    assertThat(Cleanup.run(site.tool, Duration.ofDays(1), ZERO, QUIET).commits()).isEqualTo(2);
    assertThat(site.database.query("select name from ref_log")).containsExactly("main");
  }

  @ConcurrentTest
  void findsTipsBeyondTheFirstPageOfRefsAndOfTheLog() {
    Hash tagged = deletedBranch(1);
    Hash adopted = deletedBranch(1);
    Hash left = deletedBranch(1);
    Hash dead = deletedBranch(1);
    site.database.execute(
        """
        update objs set written_at = now() - interval '30 days';
        update ref_log set changed_at = now() - interval '30 days';
        insert into refs (name, type, tip)
        select 'tag' || n, 'TAG', '\\x%1$s' from generate_series(1, 10500) as n;
        insert into refs (name, type, tip) values ('the-last', 'TAG', '\\x%2$s');
        insert into ref_log (version, name, adopted, writer, hold_number) values (
          nextval('ref_versions'), 'wide', array_fill('\\x%1$s'::bytea, '{10500}') || '\\x%3$s'::bytea,
          gen_random_uuid(), 0);
        insert into ref_log (version, name, writer, hold_number)
        select nextval('ref_versions'), 'busy', gen_random_uuid(), 0 from generate_series(1, 20500);
        insert into ref_log (version, name, old_tip, writer, hold_number)
        values (nextval('ref_versions'), 'late', '\\x%4$s', gen_random_uuid(), 0)
        """
            .formatted(base, tagged, adopted, left));

    assertThat(Cleanup.run(site.tool, Duration.ofDays(1), ZERO, QUIET).commits()).isEqualTo(1);
    assertThat(site.storedIds()).contains(tagged, adopted, left).doesNotContain(dead);
  }

  @ConcurrentTest
  void aYoungCommitKeepsItsOldAncestors() {
    Hash young = deletedBranch(2);
    site.database.execute("delete from ref_log");
    site.database.execute(
        "update objs set written_at = now() - interval '30 days' where id <> '\\x" + young + "'");

    assertThat(Cleanup.run(site.tool, Duration.ofDays(1), ZERO, QUIET).objects()).isZero();
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @ValueSource(strings = {"reachable objects found", "objects listed", "commits condemned"})
  void sparesAnOldCommitThatARefOrAMergeAdoptsMeanwhile(String moment) {
    Hash tagged = deletedBranch(2);
    Hash merged = deletedBranch(2);
    Hash dead = deletedBranch(2);

    cleanUpWith(
        moment,
        () -> {
          site.branch("late", tagged);
          site.merge(merged, "main");
        });

    assertThat(site.storedIds()).contains(tagged, merged).doesNotContain(dead);
    site.assertEveryCommitIsWhole();
  }

  @ConcurrentTest
  void refusesARefAtACommitThatIsGoneButStillCached() {
    Hash dead = deletedBranch(2);
    var refusals = new ArrayList<ErrorCode>();

    cleanUpWith(
        "commits swept",
        () -> {
          try {
            site.branch("late", dead);
          } catch (RepositoryException e) {
            refusals.add(e.code());
          }
        });

    assertThat(refusals).containsExactly(ErrorCode.REFERENCE_NOT_FOUND);
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @ValueSource(strings = {"objects listed", "commits swept"})
  void sparesOldObjectsThatANewCommitWritesAgain(String moment) {
    site.branch("old", base);
    site.put("old", 7, "orders");
    site.delete("old");

    // The same table at the same snapshot: the content and the index node are the dead ones.
    Cleanup.Report report = cleanUpWith(moment, () -> site.put("main", 7, "orders"));

    assertThat(report.objects()).isEqualTo(1);
    site.assertEveryCommitIsWhole();
  }

  @ConcurrentTest
  void oneThatEndsBetweenTwoBatchesLeavesWholeCommitsAndTheNextFinishes() {
    List<Hash> live = site.storedIds();
    deletedBranch(600);

    Runnable kill =
        () -> {
          throw new ArithmeticException();
        };
    assertThatThrownBy(() -> cleanUpWith("commits swept", kill))
        .isInstanceOf(ArithmeticException.class);
    site.assertEveryCommitIsWhole();

    assertThat(Cleanup.run(site.tool, ZERO, ZERO, QUIET).commits()).isEqualTo(100);
    assertThat(site.storedIds()).containsExactlyInAnyOrderElementsOf(live);
  }

  @ConcurrentTest
  void aSecondOneIsRefusedAndOneThatLostItsLockDeletesNothing() {
    Hash dead = deletedBranch(1);
    Runnable rivals =
        () -> {
          assertThatThrownBy(() -> Cleanup.run(site.server.node().stores(), ZERO, ZERO, QUIET))
              .hasMessageContaining("is running");
          site.database.execute("update repository set epoch = epoch + 1");
        };

    assertThatThrownBy(() -> cleanUpWith("commits condemned", rivals))
        .hasMessageContaining("taken over");
    assertThat(site.storedIds()).contains(dead);
  }

  @ConcurrentTest
  void waitsForAWriteThatIsUnderWayWhenItBegins() throws SQLException {
    site.branch("old", base);
    site.put("old", 7, "orders");
    site.delete("old");
    CompletableFuture<Hash> write;
    CompletableFuture<Cleanup.Report> cleanup;
    try (var blocker = site.database.connect();
        var statement = blocker.createStatement()) {
      // Stops the write after it has stored its objects, with the old epoch.
      blocker.setAutoCommit(false);
      statement.execute("select from refs where name = 'main' for update");
      write = CompletableFuture.supplyAsync(() -> site.put("main", 7, "orders"), OWN_THREAD);
      await().until(() -> !site.database.query(WAITING + "'transactionid'").isEmpty());
      cleanup =
          CompletableFuture.supplyAsync(
              () -> Cleanup.run(site.tool, ZERO, ZERO, QUIET), OWN_THREAD);
      await()
          .during(Duration.ofMillis(300))
          .until(() -> !site.database.query(WAITING + "'advisory'").isEmpty());
    }

    assertThat(write.join()).isEqualTo(site.tip("main"));
    assertThat(cleanup.join().objects()).isEqualTo(1);
    site.assertEveryCommitIsWhole();
  }

  @ConcurrentTest
  void refusesADamagedRepository() {
    site.put("main", 1, "orders");
    site.database.execute("update objs set data = data || '\\x00' where id = '\\x" + base + "'");
    List<Hash> stored = site.storedIds();

    assertThatThrownBy(() -> Cleanup.run(site.tool, ZERO, ZERO, QUIET))
        .hasMessageContainingAll(base.toString(), "damaged");
    assertThat(site.storedIds()).hasSameSizeAs(stored);
  }

  @ConcurrentTest
  void staysRightBesideRandomWritesThatReviveAndRepeatWhatIsDead() {
    var running = new AtomicBoolean(true);
    var revived = new AtomicInteger();
    var writers = new ArrayList<CompletableFuture<Void>>();
    for (int i = 0; i < 2; i++) {
      int seed = i;
      writers.add(
          CompletableFuture.runAsync(
              () -> churn("work" + seed, new Random(seed), running, revived), OWN_THREAD));
    }
    long deleted = 0;
    try {
      for (int round = 0; round < 4 || deleted == 0; round++) {
        deleted += Cleanup.run(site.tool, ZERO, ZERO, QUIET).commits();
        writers.forEach(writer -> assertThat(writer).isNotDone());
      }
    } finally {
      running.set(false);
      writers.forEach(CompletableFuture::join);
    }

    assertThat(revived).hasPositiveValue();
    site.assertEveryCommitIsWhole();
  }

  private void churn(String name, Random random, AtomicBoolean running, AtomicInteger revived) {
    var former = new ArrayList<>(List.of(base));
    site.branch(name, base);
    while (running.get()) {
      former.add(site.put(name, random.nextInt(50), "orders"));
      Hash old = former.get(former.size() - 1 - random.nextInt(Math.min(former.size(), 200)));
      try {
        switch (random.nextInt(4)) {
          case 0 -> site.assign(name, old);
          case 1 -> site.merge(old, name);
          default -> site.assign(name, base);
        }
        revived.incrementAndGet();
      } catch (RepositoryException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.REFERENCE_NOT_FOUND);
      }
    }
  }

  /** Runs a cleanup, and {@code action} when it first reports {@code moment}. */
  private Cleanup.Report cleanUpWith(String moment, Runnable action) {
    var due = new AtomicBoolean(true);
    Cleanup.Report report =
        Cleanup.run(
            site.tool,
            ZERO,
            ZERO,
            (count, what) -> {
              if (what.equals(moment) && due.getAndSet(false)) {
                action.run();
              }
            });
    assertThat(due).as("the moment came").isFalse();
    return report;
  }

  /** Each commit makes three objects. Returns the last. */
  private Hash deletedBranch(int commits) {
    site.branch("scratch", base);
    String key = "table" + site.storedIds().size();
    for (int i = 0; i < commits; i++) {
      site.put("scratch", i, key);
    }
    Hash tip = site.tip("scratch");
    site.delete("scratch");
    return tip;
  }
}

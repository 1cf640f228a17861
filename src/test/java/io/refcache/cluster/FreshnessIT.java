package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static io.refcache.testing.TestClient.putTable;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.TcpProxy.Direction;
import io.refcache.testing.TestClient;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class FreshnessIT extends ThreeNodes {
  private final TestClient writer = A.api().forLoad();
  private final TestClient reader = B.api().forLoad();

  @Test
  void noneOfTwoThousandReadsJustAfterACommitOnAnotherNodeIsStale() {
    int rounds = 2_000;
    int stale = 0;
    double hitsBefore = refHits(B);

    try (var ignored = new Clients().repeat(2, () -> reader.head(branch))) {
      for (int round = 0; round < rounds; round++) {
        String tip = writer.commitTable(branch, EMPTY, "table" + round).hash();
        if (!reader.head(branch).equals(tip)) {
          stale++;
        }
      }
    }

    assertThat(stale).isZero();
    assertThat(refHits(B) - hitsBefore).as("hits on B").isGreaterThan(rounds / 4.0);
  }

  @Test
  void noReaderSeesATableGoBackWhileHoldsAreDelayedAndSentAgain() {
    var created = writer.commitTable(branch, EMPTY, "counter");
    String id = created.ok().text("/addedContents/0/contentId");
    String tip = created.hash();
    var highestSeen = new AtomicLong(1);
    Runnable read =
        () -> {
          long floor = highestSeen.get();
          long seen = Long.parseLong(reader.content(branch, "counter").text("/content/snapshotId"));
          assertThat(seen).isGreaterThanOrEqualTo(floor);
          highestSeen.accumulateAndGet(seen, Math::max);
        };
    B.peerLink().delay(Direction.TO_SERVER, Duration.ofMillis(5));
    double hitsBefore = refHits(B);

    try (var ignored = new Clients().repeat(16, read)) {
      for (int snapshot = 2; snapshot <= 50; snapshot++) {
        if (snapshot % 5 == 0) {
          // The hold arrives and its acknowledgement does not, so it is sent again.
          var unused = B.peerLink().cutAfterRequest(request -> request.contains(branch));
        }
        tip =
            writer.commit(branch, tip, "count", List.of(putTable("counter", id, snapshot))).hash();
        highestSeen.accumulateAndGet(snapshot, Math::max);
      }
    }

    assertThat(refHits(B)).isGreaterThan(hitsBefore);
  }

  @Test
  @Tag("multi-node")
  void aResetADeletionAndARecreationShowAtOnce() {
    String first = commit(A, "first");
    String second = commit(A, "second");

    warm(B);
    A.api().assign(branch, second, first).ok();
    assertThat(B.api().head(branch)).isEqualTo(first);

    warm(B);
    A.api().delete(branch, first).ok();
    assertThat(B.api().ref(branch).status()).isEqualTo(404);

    C.api().createBranch(branch, second).ok();
    assertThat(B.api().head(branch)).isEqualTo(second);
  }

  @Test
  @Tag("multi-node")
  void aBranchCachedAsMissingIsThereOnceAnotherNodeHasCreatedIt() {
    String name = branch + "-etl";
    double before = B.metric("refcache_cache_negative_hits_total");
    assertThat(B.api().ref(name).status()).isEqualTo(404);
    assertThat(B.api().ref(name).status()).isEqualTo(404);
    assertThat(B.metric("refcache_cache_negative_hits_total")).isGreaterThan(before);

    A.api().createBranch(name, EMPTY).ok();

    assertThat(B.api().head(name)).isEqualTo(EMPTY);
    B.api().commitTable(name, EMPTY, "table").ok();
  }

  @Test
  void readingARefDoesNotProlongItsLifeInTheCache() {
    commit(A, "table");
    warm(C);

    resetBranchByHand();

    eventually().until(() -> C.api().head(branch).equals(EMPTY));
  }

  @Test
  @Tag("multi-node")
  void manyReadersOfWhatIsNotCachedShareTheirQueries() {
    commit(A, "table");
    B.databaseLink().delay(Direction.TO_CLIENT, Duration.ofMillis(50));
    var queries = B.countDataQueries();

    Clients.together(64, number -> B.api().content(branch, "table").ok());

    // One each for the ref, the commit, the index and the table, and some for a late release.
    assertThat(queries).hasValueBetween(1, 12);
  }
}

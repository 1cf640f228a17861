package io.refcache.cluster.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.refcache.cluster.node.TestNode;
import io.refcache.model.Ref;
import io.refcache.model.RefQuery;
import io.refcache.store.SharedValues;
import io.refcache.support.NonBlocking;
import io.refcache.testing.TestDatabase;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SharedValuesTest {
  private final TestDatabase database = TestDatabase.create();
  @AutoClose private final TestNode a = new TestNode(database, "refcache.lease.term", "5s");
  @AutoClose private final TestNode b = new TestNode(database, "refcache.lease.term", "5s");

  @Test
  void everyNodeSeesAChangeAtOnceAndLosesNoUpdate() {
    SharedValues one = a.awaitCaching().node().values();
    SharedValues other = b.awaitCaching().node().values();
    for (int round = 0; round < 50; round++) {
      String wanted = round % 5 == 0 ? "" : "round " + round;
      other.get("#name");
      one.update("#name", present -> wanted);
      assertThat(other.get("#name")).isEqualTo(wanted);
    }

    var beside = CompletableFuture.runAsync(() -> count(other));
    count(one);
    beside.join();
    assertThat(one.get("#count")).isEqualTo(other.get("#count")).hasSize(40);
    assertThat(a.refs().list(RefQuery.ALL).refs()).extracting(Ref::name).containsExactly("main");
  }

  @Test
  void aHitAsksNobodyAlsoWhereThereIsNoValue() {
    SharedValues values = b.awaitCaching().node().values();
    a.awaitCaching().node().values().update("#set", present -> "x");
    assertThat(NonBlocking.attempt(() -> values.get("#unset"))).isEmpty();

    await()
        .until(
            () ->
                values.get("#set").equals("x")
                    && NonBlocking.attempt(() -> values.get("#set")).isPresent());
    values.get("#unset");
    assertThat(NonBlocking.attempt(() -> values.get("#unset"))).contains("");
  }

  private static void count(SharedValues values) {
    IntStream.range(0, 20).forEach(unused -> values.update("#count", present -> present + "|"));
  }
}

package io.refcache.catalog;

import static io.refcache.catalog.Catalog.assertRefused;
import static io.refcache.catalog.Catalog.at;
import static io.refcache.catalog.Catalog.conflictsOf;
import static io.refcache.catalog.Catalog.delete;
import static io.refcache.catalog.Catalog.list;
import static io.refcache.catalog.Catalog.newTable;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.projectnessie.error.ErrorCode.BAD_REQUEST;
import static org.projectnessie.error.ErrorCode.REFERENCE_NOT_FOUND;

import io.refcache.api.nessie.NessieReceipts;
import io.refcache.catalog.merge.MergeOptions;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefType;
import io.refcache.model.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.projectnessie.model.Operation;

@Timeout(60)
class GroupCommitTest {
  private final Catalog node = new Catalog();
  private final Catalog peer = node.anotherNode(1);
  private final Revision start = at("main", node.commit("main", newTable("t")));

  @Test
  void anUncontendedCommitIsOneReadAndOneWriteOnItsOwnThread() {
    var threads = new ArrayList<Thread>();
    node.refs.afterNext("apply", () -> threads.add(Thread.currentThread()));
    node.refs.takeCalls();

    node.commit(start, newTable("x"));

    assertThat(node.refs.takeCalls()).containsExactly("find", "apply");
    assertThat(threads).containsExactly(Thread.currentThread());
  }

  @Test
  void queuedCommitsShareOneWriteAndKeepTheirOwnVerdicts() throws Exception {
    var results =
        behindOneCommit(
            () -> {},
            List.of(
                () -> node.commit(start, newTable("x")),
                () -> conflictsOf(() -> node.commit(start, newTable("y"), newTable("x"))),
                () -> node.commit(start, newTable("z"))));

    assertThat(results.get(1).get()).isEqualTo(List.of("KEY_EXISTS x"));
    Object last = results.get(2).get();
    assertThat(node.refs.takeCalls()).containsExactly("find", "apply", "find", "apply");
    assertThat(results.get(0).get()).isEqualTo(node.resolve("main~1"));
    assertThat(last).isEqualTo(node.resolve("main"));
    node.assertStoresExactlyWhatIsReachable("main");
  }

  @Test
  void anUnknownOutcomeFailsTheWholeBatchWithoutARetry() {
    Runnable cut =
        () -> {
          throw new UnavailableException("cut", null);
        };
    Callable<Object> commit = () -> node.commit(start, newTable("x"));
    var results = behindOneCommit(() -> node.refs.afterNext("apply", cut), List.of(commit, commit));

    // Not even the second one's conflict stands: it rests on the first.
    results.forEach(
        result -> assertThatThrownBy(result::get).hasCauseInstanceOf(UnavailableException.class));
    assertThat(node.refs.takeCalls()).containsExactly("find", "apply", "find", "apply");
    node.commit(start, newTable("after"));
  }

  @Test
  void anOvertakenCommitIsJudgedAgain() {
    node.refs.afterNext("find", () -> peer.commit(start, newTable("x")));
    node.commit(start, newTable("y"));
    node.refs.afterNext("find", () -> peer.commit(start, newTable("z")));
    node.refs.takeCalls();

    assertThat(conflictsOf(() -> node.commit(start, newTable("z"))))
        .containsExactly("KEY_EXISTS z");
    assertThat(node.refs.takeCalls()).containsExactly("find", "apply", "awaitTurn", "endTurn");
    assertThat(node.contents("main")).containsOnlyKeys("t", "x", "y", "z");
  }

  @Test
  void aLateArrivalIsNotRefusedOnAHeadThatWasReadBeforeIt() throws Exception {
    var late = new ArrayList<FutureTask<Object>>();
    Runnable afterTurn =
        () -> {
          node.refs.endTurn("main");
          Revision newer = at("main", peer.commit(start, newTable("newer")));
          late.add(queue(() -> node.commit(newer, delete("newer"))));
        };
    node.refs.afterNext(
        "find",
        () -> {
          peer.commit(start, newTable("x"));
          node.refs.afterNext("awaitTurn", afterTurn);
        });

    assertThat(conflictsOf(() -> node.commit(start, newTable("x"))))
        .containsExactly("KEY_EXISTS x");
    assertThat(late.get(0).get()).isEqualTo(node.resolve("main"));
  }

  @Test
  void aFullQueueRefusesAtOnce() throws Exception {
    var queued = new ArrayList<FutureTask<Object>>();
    peer.refs.afterNext(
        "find",
        () -> {
          queued.add(queue(() -> peer.commit(start, newTable("second"))));
          assertThatThrownBy(() -> peer.commit(start, newTable("third")))
              .isInstanceOf(OverloadedException.class);
        });

    peer.commit(start, newTable("first"));

    assertThat(queued.get(0).get()).isEqualTo(node.resolve("main"));
    assertThat(node.contents("main")).containsOnlyKeys("t", "first", "second");
  }

  @Test
  void aCommitThatCleanupRemovedCannotBeAdopted() {
    node.branch("old", start.start());
    Hash gone = node.commit("old", newTable("x"));
    var context = new WriteContext("", null, changes -> node.objects.all().remove(gone));

    assertRefused(
        REFERENCE_NOT_FOUND,
        gone.toString(),
        () ->
            node.repository.merge(
                start, at(null, gone), null, MergeOptions.NORMAL, Catalog.noTables(), context));
    assertThat(node.resolve("main")).isEqualTo(start.start());
  }

  @Test
  void manyWritersOnThreeNodesAndALargeMergeAllFinish() throws Exception {
    List<Catalog> nodes = List.of(node, node.anotherNode(100), node.anotherNode(100));
    node.branch("big", start.start());
    node.commit(
        "big", IntStream.range(0, 5000).mapToObj(i -> newTable("b" + i)).toArray(Operation[]::new));
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    var tasks = new ArrayList<FutureTask<Object>>();
    for (int writer = 0; writer < 64; writer++) {
      Catalog own = nodes.get(writer % 3);
      String prefix = "w" + writer + "-";
      Runnable commits =
          () ->
              IntStream.range(0, 25)
                  .forEach(
                      i -> acknowledged.add(own.commit(start, newTable(prefix + i)).toString()));
      tasks.add(new FutureTask<>(commits, "done"));
    }
    tasks.add(32, new FutureTask<>(() -> node.merge("big", "main", MergeOptions.NORMAL)));
    tasks.forEach(task -> new Thread(task).start());
    for (FutureTask<Object> task : tasks) {
      task.get();
    }

    var log = list(node.repository.history(node.resolve("main"), null, false));
    log.forEach(entry -> acknowledged.remove(entry.getCommitMeta().getHash()));
    assertThat(acknowledged).as("lost commits").isEmpty();
    assertThat(log.size()).isEqualTo(1 + 1 + 64 * 25);
    assertThat(node.contents("main").size()).isEqualTo(1 + 5000 + 64 * 25);
    node.assertStoresExactlyWhatIsReachable("main");
  }

  @Test
  void everyKindOfWriteGivesItsFirstResultToARetry() {
    Revision side = at("side", start.start());
    retried("create", c -> it -> c.repository.create("side", RefType.BRANCH, start, it));
    retried("commit", c -> it -> c.commit(side, it, newTable("x")));
    Revision source = node.head("side");
    var options = MergeOptions.NORMAL;
    retried(
        "merge",
        c -> it -> c.repository.merge(start, source, null, options, Catalog.noTables(), it));
    List<Revision> next = List.of(at("side", node.commit("side", newTable("y"))));
    retried(
        "transplant",
        c -> it -> c.repository.transplant(start, next, null, options, Catalog.noTables(), it));
    retried("assign", c -> it -> c.repository.assign(next.get(0), null, start, it));
    retried("delete", c -> it -> c.repository.delete(side, null, it));

    assertRefused(
        BAD_REQUEST,
        "different request",
        () -> node.commit(start, keyed("merge", "other"), newTable("z")));
  }

  private void retried(String key, Function<Catalog, Function<WriteContext, Object>> write) {
    Object first = write.apply(node).apply(keyed(key, key));
    peer.refs.takeCalls();
    assertThat(write.apply(peer).apply(keyed(key, key))).isEqualTo(first);
    assertThat(peer.refs.takeCalls()).containsExactly("find", "findReceipts");
  }

  @Test
  void aRetryThatRacesItsFirstAttemptCommitsOnce() throws Exception {
    Callable<Object> write = () -> node.commit(start, keyed("a", "a"), newTable("x"));
    var inOneBatch = behindOneCommit(() -> {}, List.of(write, write));
    assertThat(inOneBatch.get(1).get()).isEqualTo(inOneBatch.get(0).get());

    var onPeer = new ArrayList<Object>();
    node.refs.afterNext(
        "findReceipts", () -> onPeer.add(peer.commit(start, keyed("b", "b"), newTable("y"))));
    assertThat(node.commit(start, keyed("b", "b"), newTable("y"))).isEqualTo(onPeer.get(0));
    assertThat(node.resolve("main~3")).isEqualTo(start.start());
  }

  @Test
  void aBatchLooksAllItsReceiptsUpAtOnce() throws Exception {
    Object first = node.commit(start, keyed("old", "old"), newTable("old"));
    var results =
        behindOneCommit(
            () -> {},
            List.of(
                () -> node.commit(start, keyed("a", "a"), newTable("a")),
                () -> node.commit(start, keyed("b", "b"), newTable("b")),
                () -> node.commit(start, keyed("old", "old"), newTable("old"))));

    assertThat(results.get(2).get()).isEqualTo(first);
    assertThat(node.refs.takeCalls())
        .containsExactly("find", "apply", "find", "findReceipts", "apply");
  }

  private static WriteContext keyed(String key, String request) {
    var idempotency =
        new WriteContext.Idempotency(
            key, Hash.digest(request.getBytes(UTF_8)), new NessieReceipts());
    return new WriteContext("", idempotency, changes -> {});
  }

  /** Lets writes queue, in order, while another commit is in the database. */
  private List<FutureTask<Object>> behindOneCommit(Runnable then, List<Callable<Object>> writes) {
    var results = new ArrayList<FutureTask<Object>>();
    node.refs.takeCalls();
    node.refs.afterNext(
        "apply",
        () -> {
          writes.forEach(write -> results.add(queue(write)));
          then.run();
        });
    node.commit(start, newTable("ahead"));
    return results;
  }

  /** Starts a write, and returns once it waits in the queue. */
  private static FutureTask<Object> queue(Callable<Object> write) {
    var result = new FutureTask<>(write);
    var thread = new Thread(result);
    thread.start();
    while (thread.isAlive() && thread.getState() != Thread.State.TIMED_WAITING) {
      Thread.onSpinWait();
    }
    return result;
  }
}

package io.refcache.cache.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResultCacheTest {
  private static final long CAPACITY = 1 << 20;
  private static final Hash TIP = Hash.digest(new byte[] {1});

  private record Sized(int heapBytes) implements Result {}

  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final ResultCache<Result> cache = new ResultCache<>(CAPACITY, registry);
  private final ExecutorService threads = Executors.newCachedThreadPool();

  @AfterEach
  void stopThreads() {
    threads.shutdownNow();
  }

  @Test
  void aChangeOfARefDropsWhatDependsOnItAndNothingElse() {
    var dropped =
        List.of(
            key(ResultKind.REFERENCE, "main"),
            key(ResultKind.MISSING_REFERENCE, "main"),
            key(ResultKind.REFERENCE_WITH_METADATA, "etl", "main"),
            new ResultKey(ResultKind.REFERENCES, List.of(), this, "", ""),
            new ResultKey(ResultKind.REFERENCES_WITH_METADATA, List.of(), this, "", ""));
    var kept = List.of(key(ResultKind.REFERENCE, "etl"), key(ResultKind.ENTRIES, "main"));
    Stream.concat(dropped.stream(), kept.stream()).forEach(key -> put(key, 100));
    assertThat(dropped).allMatch(key -> cache.peek(key) != null);

    cache.dropDependentsOf("main");

    assertThat(dropped).allMatch(key -> cache.peek(key) == null);
    assertThat(kept).allMatch(key -> cache.peek(key) != null);
    assertThat(bytes()).isEqualTo(kept.stream().mapToInt(key -> key.heapBytes() + 100).sum());
  }

  @Test
  void aLoadUnderWayDoesNotSurviveAClear() throws Exception {
    var key = key(ResultKind.ENTRIES, "main");
    var finish = new CompletableFuture<Result>();
    Future<Result> slow = startLoad(key, finish);

    cache.clear();

    assertThat(cache.get(key, () -> new Sized(2))).isEqualTo(new Sized(2));
    finish.complete(new Sized(1));
    assertThat(slow.get()).isEqualTo(new Sized(1));
    assertThat(cache.peek(key)).isEqualTo(new Sized(2));
  }

  @Test
  void concurrentMissesShareOneLoad() throws Exception {
    var key = key(ResultKind.ENTRIES, "main");
    var finish = new CompletableFuture<Result>();
    Future<Result> first = startLoad(key, finish);
    Future<Result> second = startWaiting(key, new Sized(2));

    finish.complete(new Sized(1));

    assertThat(second.get()).isEqualTo(new Sized(1)).isSameAs(first.get());
  }

  @Test
  void aResultThatCannotBeSharedIsLoadedByEachCaller() throws Exception {
    var key = key(ResultKind.ENTRIES, "main");
    var finish = new CompletableFuture<Result>();
    Future<Result> first = startLoad(key, finish);
    Future<Result> second = startWaiting(key, new Sized(2));

    finish.complete(null);

    assertThat(first.get()).isNull();
    assertThat(second.get()).isEqualTo(new Sized(2));
  }

  @Test
  void floodsOfMissingNamesAndOddQueriesLeaveHotResultsAndTheBound() {
    var hot = IntStream.range(0, 200).mapToObj(i -> key(ResultKind.CONTENT, "hot" + i)).toList();
    var loads = new AtomicInteger();
    for (int round = 0; round < 20; round++) {
      loads.set(0);
      hot.forEach(key -> cache.get(key, () -> new Sized(1000 + loads.incrementAndGet())));
      // Each round's flood alone is larger than the cache.
      for (int i = 0; round > 3 && i < 1000; i++) {
        put(key(ResultKind.MISSING_REFERENCE, "missing" + round + "-" + i), 1000);
        put(key(ResultKind.ENTRIES, "odd" + round + "-" + i), 1000);
      }
      assertThat(bytes()).isLessThanOrEqualTo(CAPACITY);
    }
    // Collisions in Caffeine's sketch cost up to a dozen; a cache that floods empty loses all 200.
    assertThat(loads.get()).isLessThan(40);
  }

  @Test
  void aResultPastTheHardCapIsReturnedButNotKept() {
    var key = key(ResultKind.ENTRIES, "main");

    assertThat(cache.get(key, () -> new Sized(2 << 20))).isNotNull();

    assertThat(cache.peek(key)).isNull();
    assertThat(bytes()).isZero();
  }

  @Test
  void aFailureOfTheCacheIsCountedAndBypassed() {
    Result unweighable =
        () -> {
          throw new IllegalStateException("broken");
        };

    assertThat(cache.get(key(ResultKind.ENTRIES, "main"), () -> unweighable)).isSameAs(unweighable);
    assertThat(registry.get("refcache.cache.errors").meter().measure())
        .anyMatch(measurement -> measurement.getValue() == 1);
  }

  @Test
  void onlyCommitKeyedResultsHaveAPortableNameAndItTellsViewsApart() {
    var key = key(ResultKind.ENTRIES, "main");
    var otherView = new ResultKey(key.kind(), key.refs(), null, "", "auditor");

    assertThat(key.portableName()).isEqualTo(key(ResultKind.ENTRIES, "main").portableName());
    assertThat(key.portableName()).isNotEqualTo(otherView.portableName());
    assertThat(key(ResultKind.REFERENCE_WITH_METADATA, "main").portableName()).isNull();
  }

  private Future<Result> startLoad(ResultKey key, CompletableFuture<Result> finish) {
    var started = new CompletableFuture<Boolean>();
    Future<Result> load =
        threads.submit(() -> cache.get(key, () -> started.complete(true) ? finish.join() : null));
    started.join();
    return load;
  }

  private Future<Result> startWaiting(ResultKey key, Result own) {
    var thread = new CompletableFuture<Thread>();
    Future<Result> load =
        threads.submit(
            () -> {
              thread.complete(Thread.currentThread());
              return cache.get(key, () -> own);
            });
    await().until(() -> thread.join().getState() == Thread.State.WAITING);
    return load;
  }

  private void put(ResultKey key, int bytes) {
    cache.get(key, () -> new Sized(bytes));
  }

  private long bytes() {
    return (long) registry.get("refcache.cache.size.bytes").gauge().value();
  }

  private static ResultKey key(ResultKind kind, String... names) {
    var refs = Stream.of(names).map(name -> new RefState(name, RefType.BRANCH, TIP)).toList();
    return new ResultKey(kind, refs, null, "", "");
  }
}

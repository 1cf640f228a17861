package io.refcache.cluster.cache.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.cache.results.ResultKind.Cost;
import io.refcache.cluster.cache.results.ResultKind.Source;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ResultCacheTest {
  private static final long CAPACITY = 1 << 20;
  private static final Hash TIP = Hash.digest(new byte[] {1});

  private static final ResultKind OF_COMMITS = new ResultKind("a", 1, Source.COMMITS, Cost.SCAN);
  private static final ResultKind OF_REFS = new ResultKind("b", 1, Source.REFS, Cost.SCAN);
  private static final ResultKind OF_ALL_REFS = new ResultKind("c", 1, Source.ALL_REFS, Cost.SCAN);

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
            key(OF_REFS, "main"),
            key(ResultKind.MISSING_REF, "main"),
            key(OF_REFS, "etl", "main"),
            new ResultKey(OF_ALL_REFS, List.of(), this, "", ""));
    var kept = List.of(key(OF_REFS, "etl"), key(OF_COMMITS, "main"));
    Stream.concat(dropped.stream(), kept.stream()).forEach(key -> put(key, 100));
    assertThat(dropped).allMatch(key -> cache.peek(key) != null);

    cache.dropDependentsOf("main");

    assertThat(dropped).allMatch(key -> cache.peek(key) == null);
    assertThat(kept).allMatch(key -> cache.peek(key) != null);
    assertThat(bytes()).isEqualTo(kept.stream().mapToInt(key -> key.heapBytes() + 100).sum());
  }

  @Test
  void aLoadUnderWayDoesNotSurviveAClear() throws Exception {
    var key = key(OF_COMMITS, "main");
    var finish = new CompletableFuture<Result>();
    Future<Result> slow = startLoad(key, finish);

    cache.clear();

    assertThat(get(key, () -> new Sized(2))).isEqualTo(new Sized(2));
    finish.complete(new Sized(1));
    assertThat(slow.get()).isEqualTo(new Sized(1));
    assertThat(cache.peek(key)).isEqualTo(new Sized(2));
  }

  @Test
  void concurrentMissesShareOneLoad() throws Exception {
    var key = key(OF_COMMITS, "main");
    var finish = new CompletableFuture<Result>();
    Future<Result> first = startLoad(key, finish);
    Future<Result> second = startWaiting(key, new Sized(2));

    finish.complete(new Sized(1));

    assertThat(second.get()).isEqualTo(new Sized(1)).isSameAs(first.get());
  }

  @Test
  void aResultThatCannotBeSharedIsLoadedByEachCaller() throws Exception {
    var key = key(OF_COMMITS, "main");
    var finish = new CompletableFuture<Result>();
    Future<Result> first = startLoad(key, finish);
    Future<Result> second = startWaiting(key, new Sized(2));

    finish.complete(null);

    assertThat(first.get()).isNull();
    assertThat(second.get()).isEqualTo(new Sized(2));
  }

  @Test
  void floodsOfMissingNamesAndOddQueriesLeaveHotResultsAndTheBound() {
    var hot = IntStream.range(0, 200).mapToObj(i -> key(OF_COMMITS, "hot" + i)).toList();
    var loads = new AtomicInteger();
    for (int round = 0; round < 20; round++) {
      loads.set(0);
      hot.forEach(key -> get(key, () -> new Sized(1000 + loads.incrementAndGet())));
      // Each round's flood alone is larger than the cache.
      for (int i = 0; round > 3 && i < 1000; i++) {
        put(key(ResultKind.MISSING_REF, "missing" + round + "-" + i), 1000);
        put(key(OF_COMMITS, "odd" + round + "-" + i), 1000);
      }
      assertThat(bytes()).isLessThanOrEqualTo(CAPACITY);
    }
    // Collisions in Caffeine's sketch cost up to a dozen; a cache that floods empty loses all 200.
    assertThat(loads.get()).isLessThan(40);
  }

  @Test
  void aResultPastTheHardCapIsReturnedButNotKept() {
    var key = key(OF_COMMITS, "main");

    assertThat(get(key, () -> new Sized(2 << 20))).isNotNull();

    assertThat(cache.peek(key)).isNull();
    assertThat(bytes()).isZero();
  }

  @Test
  void aFailureOfTheCacheIsCountedAndBypassed() {
    Result unweighable =
        () -> {
          throw new IllegalStateException("broken");
        };

    assertThat(get(key(OF_COMMITS, "main"), () -> unweighable)).isSameAs(unweighable);
    assertThat(registry.get("refcache.cache.errors").meter().measure())
        .anyMatch(measurement -> measurement.getValue() == 1);
  }

  @Test
  void onlyCommitKeyedResultsHaveAPortableNameAndItTellsViewsApart() {
    var key = key(OF_COMMITS, "main");
    var otherView = new ResultKey(key.kind(), key.refs(), null, "", "auditor");

    assertThat(key.portableName()).isEqualTo(key(OF_COMMITS, "main").portableName());
    assertThat(key.portableName()).isNotEqualTo(otherView.portableName());
    assertThat(key(OF_REFS, "main").portableName()).isNull();
  }

  private Future<Result> startLoad(ResultKey key, CompletableFuture<Result> finish) {
    var started = new CompletableFuture<Boolean>();
    Future<Result> load =
        threads.submit(() -> get(key, () -> started.complete(true) ? finish.join() : null));
    started.join();
    return load;
  }

  private Future<Result> startWaiting(ResultKey key, Result own) {
    var thread = new CompletableFuture<Thread>();
    Future<Result> load =
        threads.submit(
            () -> {
              thread.complete(Thread.currentThread());
              return get(key, () -> own);
            });
    await().until(() -> thread.join().getState() == Thread.State.WAITING);
    return load;
  }

  /** Null stands for a result that is streamed. */
  private Result get(ResultKey key, Supplier<Result> loader) {
    Computed<Result> computed =
        cache.get(
            key,
            () -> {
              Result result = loader.get();
              return result == null
                  ? new Computed.Streaming<>(() -> {})
                  : new Computed.Complete<>(result);
            });
    return computed instanceof Computed.Complete<Result> complete ? complete.result() : null;
  }

  private void put(ResultKey key, int bytes) {
    get(key, () -> new Sized(bytes));
  }

  private long bytes() {
    return (long) registry.get("refcache.cache.size.bytes").gauge().value();
  }

  private static ResultKey key(ResultKind kind, String... names) {
    var refs = Stream.of(names).map(name -> new RefState(name, RefType.BRANCH, TIP)).toList();
    return new ResultKey(kind, refs, null, "", "");
  }
}

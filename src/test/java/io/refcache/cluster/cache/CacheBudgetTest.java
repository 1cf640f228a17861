package io.refcache.cluster.cache;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.benmanes.caffeine.cache.Ticker;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.RefType;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.settings.CacheSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.model.IcebergTable;

class CacheBudgetTest {
  private static final int CAPACITY = 4 << 20;

  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final CacheBudget budget = new CacheBudget(CAPACITY);
  private final CachingObjectStore objects =
      new CachingObjectStore(ids -> Map.of(), budget, meters);
  private final Memoizer<String> answers =
      new Memoizer<>(new ResultCache<Result>(budget, null, meters), "test", any -> 1000);
  private final RefCacheFactory factory =
      new RefCacheFactory(
          new CacheSettings(
              CAPACITY,
              Duration.ofHours(1),
              Duration.ofHours(1),
              Duration.ZERO,
              Duration.ZERO,
              Duration.ZERO),
          budget,
          Ticker.systemTicker(),
          new CacheMetrics(meters, "refs"));
  private final CaffeineRefEntries refs = (CaffeineRefEntries) factory.newEntries();

  CacheBudgetTest() {
    factory.watch(() -> refs);
  }

  @ParameterizedTest
  @ValueSource(strings = {"refs", "objects", "results"})
  void eachKindAloneCanHaveNearlyAllOfIt(String kind) {
    fill(kind);

    assertThat(share(kind)).isBetween(0.9, 1.0);
  }

  @Test
  void answersInUseTakeThePlaceOfObjectsThatNobodyReads() {
    fill("objects");

    for (int round = 0; round < 10; round++) {
      IntStream.range(0, 2_500).forEach(i -> answers.get("a" + i, () -> ""));
    }

    assertThat(share("results")).isGreaterThan(0.7);
    assertThat(share("results") + share("objects")).isLessThanOrEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"refs,results", "results,refs"})
  void refsAndThePoolEndAtHalfEachWhoeverCameFirst(String first, String second) {
    fill(first);
    fill(second);

    assertThat(List.of(share(first), share(second)))
        .allSatisfy(share -> assertThat(share).isBetween(0.45, 0.5));
    assertThat(
            meters.get("refcache.cache.capacity.bytes").gauges().stream()
                .mapToDouble(Gauge::value)
                .sum())
        .isEqualTo(CAPACITY);
  }

  @Test
  void aFloodOfMissingNamesTakesNothingFromAFullPool() {
    fill("results");
    double before = share("results");

    for (int i = 0; i < 50_000; i++) {
      refs.put("missing" + i, new RefLookup.Missing());
      factory.balance(refs);
    }

    assertThat(share("results")).isEqualTo(before);
    assertThat(share("results") + share("refs")).isLessThanOrEqualTo(1);
  }

  private void fill(String kind) {
    for (int i = 0; i < 20_000; i++) {
      switch (kind) {
        case "refs" ->
            refs.put("r" + i, new RefLookup.Found(new Ref("r" + i, RefType.BRANCH, Hash.EMPTY, 1)));
        case "objects" ->
            objects.remember(
                List.of(ObjectCodec.encodeContent(IcebergTable.of("location", i, 0, 0, 0, "id"))));
        default -> answers.put("a" + i, "");
      }
      factory.balance(refs);
    }
  }

  private double share(String kind) {
    return meters.get("refcache.cache.size.bytes").tag("cache", kind).gauge().value() / CAPACITY;
  }
}

package io.refcache.cluster.cache;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.model.EncodedObject;
import io.refcache.model.Hash;
import io.refcache.model.StoredObject;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.ObjectStore;
import io.refcache.support.NonBlocking;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.IcebergTable;

class CachingObjectStoreTest {
  private static final int CAPACITY = 100_000;

  private final Map<Hash, StoredObject> stored = new HashMap<>();
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final CacheBudget budget = new CacheBudget(CAPACITY);
  private Runnable afterQuery = () -> {};
  private int queries;

  private final CachingObjectStore cache =
      new CachingObjectStore(
          new ObjectStore() {
            @Override
            public Map<Hash, StoredObject> findAll(Collection<Hash> ids) {
              queries++;
              var found = new HashMap<>(stored);
              found.keySet().retainAll(ids);
              afterQuery.run();
              return found;
            }
          },
          budget,
          meters);

  @Test
  void anObjectIsLoadedOnceAndItsAbsenceEveryTime() {
    StoredObject object = table(0).object();
    assertThat(cache.find(object.id())).isEmpty();
    stored.put(object.id(), object);

    assertThat(cache.find(object.id())).contains(object);
    assertThat(cache.findAll(List.of(object.id()))).containsValue(object);
    assertThat(queries).isEqualTo(2);
  }

  @Test
  void aLoadUnderWayDoesNotSurviveAFlush() {
    StoredObject object = table(0).object();
    stored.put(object.id(), object);
    afterQuery =
        () -> {
          stored.clear();
          budget.flush();
        };

    assertThat(cache.findAll(List.of(object.id()))).hasSize(1);
    assertThat(cache.find(object.id())).isEmpty();
  }

  @Test
  void anAttemptFromMemoryNeverQueries() {
    StoredObject object = table(0).object();
    stored.put(object.id(), object);

    assertThat(NonBlocking.attempt(() -> cache.find(object.id()))).isEmpty();
    assertThat(queries).isZero();
    assertThat(cache.find(object.id())).isPresent();
    assertThat(NonBlocking.attempt(() -> cache.find(object.id()))).contains(Optional.of(object));
  }

  @Test
  void staysWithinItsBytes() {
    for (int i = 0; i < 2_000; i++) {
      cache.remember(List.of(table(i)));
    }

    assertThat(meters.get("refcache.cache.size.bytes").gauge().value())
        .isBetween(CAPACITY / 2.0, (double) CAPACITY);
  }

  private static EncodedObject table(int snapshot) {
    return ObjectCodec.encodeContent(IcebergTable.of("location", snapshot, 0, 0, 0, "id"));
  }
}

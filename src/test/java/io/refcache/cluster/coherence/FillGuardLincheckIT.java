package io.refcache.cluster.coherence;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.model.Hash;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.RefType;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jetbrains.lincheck.Lincheck;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.EntriesResponse.Entry;

/** Lincheck's model checker interleaves loads, holds and hits at every shared access. */
class FillGuardLincheckIT {
  private static final int INTERLEAVINGS = 200;
  private static final String NAME = "main";
  private static final Hash TIP = Hash.EMPTY;
  private static final Hold PEERS = new Hold(new Hold.Id(new UUID(0, 1), 0), List.of(NAME), false);
  private static final Hold OWN = new Hold(new Hold.Id(new UUID(0, 2), 0), List.of(NAME), false);
  private static final Hold ON_ALL = new Hold(new Hold.Id(new UUID(0, 3), 0), List.of(), true);

  @Test
  void aLoadRacesAPeersWrite() {
    explore(shared -> List.of(shared::load, () -> shared.write(PEERS), shared::hit));
  }

  @Test
  void twoLoadsRaceAHoldOnEverything() {
    explore(shared -> List.of(shared::load, shared::load, () -> shared.write(ON_ALL)));
  }

  @Test
  void anOwnWriteRacesAPeersWriteAndALoad() {
    explore(shared -> List.of(shared::writeAndCache, () -> shared.write(PEERS), shared::load));
  }

  @Test
  void aListingRacesTwoWrites() {
    explore(shared -> List.of(shared::list, () -> shared.write(PEERS), () -> shared.write(OWN)));
  }

  @Test
  void aFillTakenAfterItsQueryIsCaught() {
    assertThatThrownBy(
            () -> explore(shared -> List.of(shared::loadWrongly, () -> shared.write(PEERS))))
        .hasMessageContaining("Stale hit");
  }

  private interface Race {
    List<Runnable> threads(Shared shared);
  }

  private static void explore(Race race) {
    Lincheck.runConcurrentTest(
        INTERLEAVINGS,
        () -> {
          var shared = new Shared();
          List<Runnable> tasks = race.threads(shared);
          var threads = new Thread[tasks.size()];
          for (int i = 0; i < threads.length; i++) {
            Runnable task = tasks.get(i);
            threads[i] = new Thread(() -> shared.run(task));
            threads[i].start();
          }
          try {
            for (Thread thread : threads) {
              thread.join();
            }
          } catch (InterruptedException e) {
            throw new AssertionError(e);
          }
          shared.checkAtRest();
        });
  }

  /** A guard over one ref, and a counter for that ref's version in the database. */
  private static final class Shared {
    private final FillGuard guard = new FillGuard(new OneEntry(), () -> 0, name -> {});
    private final AtomicLong database = new AtomicLong();
    private volatile @Nullable Object listingToken;
    private volatile long listedVersion;
    private volatile @Nullable RuntimeException failure;

    void run(Runnable task) {
      try {
        task.run();
      } catch (RuntimeException e) {
        failure = e;
      }
    }

    void load() {
      FillGuard.Fill fill = guard.begin(NAME);
      complete(fill, database.get());
    }

    void loadWrongly() {
      long version = database.get();
      complete(guard.begin(NAME), version);
    }

    void list() {
      Object token = guard.refSetToken();
      listedVersion = database.get();
      listingToken = token;
    }

    void write(Hold hold) {
      guard.hold(hold);
      database.incrementAndGet();
      hit();
      guard.release(hold.id());
    }

    void writeAndCache() {
      long ticket = guard.holdForTicket(OWN, true).orElseThrow();
      guard.release(OWN.id(), ticket, found(database.incrementAndGet()));
    }

    @SuppressWarnings("ReferenceEquality") // Tokens compare by identity.
    void hit() {
      long atStart = database.get();
      if (guard.get(NAME) instanceof RefLookup.Found found && found.ref().version() < atStart) {
        throw new IllegalStateException("Stale hit");
      }
      Object token = guard.refSetToken();
      if (token != null && token == listingToken && listedVersion < atStart) {
        throw new IllegalStateException("Stale listing");
      }
    }

    void checkAtRest() {
      RuntimeException failed = failure;
      if (failed != null) {
        throw failed;
      }
      hit();
      load();
      if (guard.get(NAME) == null || guard.refSetToken() == null) {
        throw new IllegalStateException("Nothing can be cached, though all holds have ended");
      }
    }

    private static void complete(FillGuard.@Nullable Fill fill, long version) {
      if (fill != null) {
        fill.complete(found(version));
      }
    }

    private static RefLookup found(long version) {
      return new RefLookup.Found(new Ref(NAME, RefType.BRANCH, TIP, version));
    }
  }

  /** So small that the interleavings are the guard's, not a map's. */
  private static final class OneEntry implements RefEntries {
    private volatile @Nullable RefLookup entry;

    @Override
    public @Nullable RefLookup get(String name) {
      return entry;
    }

    @Override
    public @Nullable Entry peek(String name) {
      RefLookup cached = entry;
      return cached == null ? null : new Entry(cached, Duration.ofDays(1));
    }

    @Override
    public void put(String name, RefLookup lookup) {
      entry = lookup;
    }

    @Override
    public void remove(String name) {
      entry = null;
    }

    @Override
    public void clear() {
      entry = null;
    }
  }
}

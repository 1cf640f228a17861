package io.refcache.api.nessie.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.refcache.api.http.events.EventConnection;
import io.refcache.api.http.events.Subscriber;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.model.Ref;
import io.refcache.model.RefLookup;
import io.refcache.model.RefType;
import io.refcache.model.UnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class WatchesTest {
  private static final class Client implements EventConnection {
    final List<String> received = new CopyOnWriteArrayList<>();
    volatile CompletableFuture<?> delivery = CompletableFuture.completedFuture(null);
    volatile boolean open = true;
    final AtomicInteger looks = new AtomicInteger();

    @Override
    public CompletableFuture<?> send(String text) {
      received.add(text);
      return delivery;
    }

    @Override
    public boolean isOpen() {
      looks.incrementAndGet();
      return open;
    }

    @Override
    public boolean hasExpired() {
      return false;
    }

    @Override
    public void end() {
      open = false;
    }

    @Override
    public void drop() {
      open = false;
    }
  }

  private final Client client = new Client();
  private final Watcher watcher = new Watcher("main", tip(0).tip(), client, 0);

  @Test
  void aSlowClientSkipsToTheLatestTip() {
    client.delivery = new CompletableFuture<>();
    var tip = new AtomicInteger(1);
    var prompt = new Client();
    try (var watches = new Watches(name -> Optional.of(tip(tip.get())), 2)) {
      watches.add(() -> new Watcher("main", null, client, System.nanoTime()));
      watches.add(() -> new Watcher("main", null, prompt, System.nanoTime()));
      for (int told = 1; told <= 3; told++) {
        tip.set(told);
        watches.hint("main");
        await().until(() -> prompt.received.size() == tip.get());
      }
      client.delivery.complete(null);
      await().until(() -> client.received.size() > 1);
    }

    assertThat(client.received).hasSize(2);
    assertThat(client.received.get(1)).contains("id: " + tip(3).tip());
  }

  @Test
  void aHintLooksAtNoWatcherOfAnotherRef() {
    var tip = new AtomicInteger();
    var bystander = new Client();
    try (var watches =
        new Watches(name -> Optional.of(tip(name.equals("main") ? tip.get() : 0)), 2)) {
      watches.add(() -> new Watcher("other", null, bystander, System.nanoTime()));
      watches.add(() -> new Watcher("main", null, client, System.nanoTime()));
      await().until(() -> !client.received.isEmpty());
      long began = System.nanoTime();
      int before = bystander.looks.get();
      for (int told = 1; told <= 100; told++) {
        tip.set(told);
        watches.hint("main");
        await().pollInterval(Duration.ofMillis(1)).until(() -> client.received.size() > tip.get());
      }

      // Each round looks twice.
      int looks = bystander.looks.get() - before;
      long rounds = Duration.ofNanos(System.nanoTime() - began).toMillis() / 100 + 3;
      assertThat(looks).isLessThanOrEqualTo((int) (2 * rounds));
    }
  }

  @Test
  void aClientThatTakesNothingIsDropped() {
    client.delivery = new CompletableFuture<>();
    watcher.update(new RefLookup.Found(tip(1)), 0);

    long longest = Subscriber.MAX_WAIT.toNanos();
    assertThat(watcher.client().check(longest)).isEqualTo(Subscriber.State.BUSY);
    assertThat(watcher.client().check(longest + 1)).isEqualTo(Subscriber.State.GONE);
    assertThat(client.open).isFalse();
  }

  @Test
  void aChangeArrivesWithoutAHintAndAfterAFailedRead() {
    var reads = new AtomicInteger();
    Function<String, Optional<Ref>> reader =
        name -> {
          if (reads.getAndIncrement() == 0) {
            throw new UnavailableException("The database is down", null);
          }
          return Optional.of(tip(1));
        };
    try (var watches = new Watches(reader, 1)) {
      watches.add(() -> watcher);

      await()
          .until(
              () ->
                  client.received.stream().anyMatch(text -> text.contains("id: " + tip(1).tip())));
    }
  }

  @Test
  void aClientThatLeavesFreesItsPlace() {
    try (var watches = new Watches(name -> Optional.of(tip(0)), 1)) {
      Supplier<Watcher> another = () -> new Watcher("main", null, new Client(), 0);
      watches.add(() -> watcher);
      assertThatThrownBy(() -> watches.add(another)).isInstanceOf(OverloadedException.class);

      client.open = false;

      await().ignoreException(OverloadedException.class).untilAsserted(() -> watches.add(another));
    }
  }

  private static Ref tip(int number) {
    return new Ref("main", RefType.BRANCH, Hash.digest(new byte[] {(byte) number}), number);
  }
}

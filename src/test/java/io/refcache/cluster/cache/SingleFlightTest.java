package io.refcache.cluster.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SingleFlightTest {
  private final SingleFlight<String, String> flights = new SingleFlight<>();
  private final CompletableFuture<String> stuck = new CompletableFuture<>();

  @Test
  void aLoadThatIsStuckDoesNotBlockALaterOne() {
    var first = startLoad();

    assertThat(flights.runFresh("main", () -> "later")).isEqualTo("later");

    stuck.complete("first");
    assertThat(first.join()).isEqualTo("first");
  }

  @Test
  void aLoadWhoseOwnClientLeftFailsNobodyElse() {
    var first = startLoad();
    var result = new CompletableFuture<String>();
    var second = new Thread(() -> result.complete(flights.run("main", () -> "own")));
    second.start();
    await().until(() -> second.getState() != Thread.State.RUNNABLE);

    stuck.cancel(false);

    assertThat(result.join()).isEqualTo("own");
    assertThatThrownBy(first::join).hasCauseInstanceOf(CancellationException.class);
  }

  private CompletableFuture<String> startLoad() {
    var began = new CompletableFuture<Void>();
    var load =
        CompletableFuture.supplyAsync(
            () ->
                flights.run(
                    "main",
                    () -> {
                      began.complete(null);
                      return stuck.join();
                    }),
            task -> new Thread(task).start());
    began.join();
    return load;
  }
}

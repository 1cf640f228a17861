package io.refcache.cluster.coherence;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Continues after a call. A continuation that throws is not swallowed by a future nobody reads. */
final class Futures {
  private Futures() {}

  static <T> void whenDone(
      CompletableFuture<T> call, Consumer<T> onSuccess, Consumer<Throwable> onFailure) {
    whenDone(call, Runnable::run, onSuccess, onFailure);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Its failure is handled by the last stage.
  static <T> void whenDone(
      CompletableFuture<T> call,
      Executor executor,
      Consumer<T> onSuccess,
      Consumer<Throwable> onFailure) {
    call.handle(
            (value, failure) -> {
              executor.execute(
                  () -> {
                    if (failure == null) {
                      onSuccess.accept(value);
                    } else {
                      onFailure.accept(unwrap(failure));
                    }
                  });
              return true;
            })
        .exceptionally(
            bug -> {
              Thread thread = Thread.currentThread();
              thread.getUncaughtExceptionHandler().uncaughtException(thread, unwrap(bug));
              return false;
            });
  }

  private static Throwable unwrap(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }
}

package io.refcache.api.serving;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.catalog.Repository;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Runs the writes of every protocol on the workers. */
@Singleton
public final class WriteService {
  private final Repository repository;
  private final UsageRecorder usage;
  private final WorkerPool workers;
  private final Counter commits;

  WriteService(
      Repository repository, UsageRecorder usage, WorkerPools workers, MeterRegistry meters) {
    this.repository = repository;
    this.usage = usage;
    this.workers = workers.writes();
    this.commits =
        Counter.builder("refcache.commits")
            .description("Commits, merges and transplants that this node applied")
            .register(meters);
  }

  /**
   * Sends the answer that {@code write} returns, or what it throws. Call on the event loop.
   *
   * @param ref the ref that is written. Its writes wait for each other, so they must not take every
   *     thread.
   */
  public void submit(Exchange exchange, String ref, Function<WriteRequest, Answer> write) {
    submit(exchange, ref, work -> workers.submitInGroup(ref, exchange, work), write);
  }

  /** As above, on other workers: those for writes that wait for more than the database. */
  public void submit(
      Exchange exchange, String ref, Executor worker, Function<WriteRequest, Answer> write) {
    var request = new WriteRequest(repository, exchange, ref);
    exchange.markWrite();
    worker.execute(
        () -> {
          Answer answer = write.apply(request);
          request
              .committedKeys()
              .ifPresent(
                  keys -> {
                    commits.increment();
                    usage.record(UsageRecorder.Use.COMMIT, ref, keys, exchange);
                  });
          request
              .sourceName()
              .ifPresent(
                  source -> usage.record(UsageRecorder.Use.READ, source, List.of(), exchange));
          exchange.send(answer);
        });
  }
}

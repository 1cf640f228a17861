package io.refcache.catalog.writes;

import io.refcache.catalog.writes.WriteContext.Idempotency;
import io.refcache.model.Receipt;
import io.refcache.support.MemoryAccount;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A write whose caller waits. Only the thread that runs its batch sets the verdict, perhaps several
 * times; {@link #wake} publishes the last one.
 */
final class PendingWrite<T> {

  /** The heap that a stored answer takes, parsed and written again, for each character. */
  private static final long PARSED_SIZE = 6;

  private final RefWrite<T> write;
  private final WriteContext context;
  private final MemoryAccount memory = MemoryAccount.current();
  private final long deadline;
  private final Semaphore signal = new Semaphore(0);
  private @Nullable T answer;
  private @Nullable RuntimeException failure;

  PendingWrite(RefWrite<T> write, WriteContext context) {
    this.write = write;
    this.context = context;
    this.deadline = System.nanoTime() + context.maxWait().toNanos();
  }

  int weight() {
    return write.weight();
  }

  @Nullable Idempotency idempotency() {
    return context.idempotency();
  }

  /** Negative once the write has waited too long. */
  long nanosLeft() {
    return deadline - System.nanoTime();
  }

  void plan(PendingRef draft) {
    draft.chargeTo(memory);
    draft.actFor(context.committer());
    memory.run(
        () -> {
          context.precondition().run();
          answer = write.plan().apply(draft);
        });
    failure = null;
  }

  void fail(RuntimeException cause) {
    failure = cause;
  }

  Receipt receipt(String refName, Idempotency request) {
    return new Receipt(
        refName,
        request.key(),
        request.fingerprint(),
        request.codec().encode(Objects.requireNonNull(answer)));
  }

  void replay(Receipt receipt, Idempotency request) {

    memory.charge(PARSED_SIZE * receipt.result().length());
    answer = request.codec().decode(request.resultOf(receipt), write.answerType());
    failure = null;
  }

  /** Wakes the caller: to take its verdict or, if it has none, to run the next batch. */
  void wake() {
    signal.release();
  }

  Semaphore signal() {
    return signal;
  }

  boolean hasVerdict() {
    return answer != null || failure != null;
  }

  T verdict() {
    if (failure != null) {
      throw failure;
    }
    return Objects.requireNonNull(answer);
  }
}

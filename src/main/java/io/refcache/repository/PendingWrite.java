package io.refcache.repository;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refcache.model.Receipt;
import io.refcache.repository.WriteContext.Idempotency;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * A write whose caller waits. Only the thread that runs its batch sets the verdict, perhaps several
 * times; {@link #wake} publishes the last one.
 */
final class PendingWrite<T> {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Write<T> write;
  private final @Nullable Idempotency idempotency;
  private final Semaphore signal = new Semaphore(0);
  private @Nullable T answer;
  private @Nullable RuntimeException failure;

  PendingWrite(Write<T> write, @Nullable Idempotency idempotency) {
    this.write = write;
    this.idempotency = idempotency;
  }

  int weight() {
    return write.weight();
  }

  @Nullable Idempotency idempotency() {
    return idempotency;
  }

  void plan(Draft draft) {
    answer = write.plan().apply(draft);
    failure = null;
  }

  void fail(RuntimeException cause) {
    failure = cause;
  }

  Receipt receipt(String refName, Idempotency request) {
    try {
      return new Receipt(
          refName, request.key(), request.fingerprint(), JSON.writeValueAsString(answer));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  void replay(Receipt receipt, Idempotency request) {
    if (!receipt.fingerprint().equals(request.fingerprint())) {
      throw RepositoryException.badRequest(
          "This Idempotency-Key was already used for a different request on reference '"
              + receipt.refName()
              + "'. Use a new key for each new request.");
    }
    try {
      answer = JSON.readValue(receipt.result(), write.answerType());
      failure = null;
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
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

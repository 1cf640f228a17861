package io.refcache.catalog.writes;

import io.refcache.model.Hash;
import io.refcache.model.Receipt;
import io.refcache.model.RepositoryException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Who writes, and on what terms.
 *
 * @param committer the caller's name; empty if anonymous
 * @param check is shown what a commit, merge or transplant would change, dry runs included, and
 *     refuses it by throwing; the caller of the write gets that exception. It may run on another
 *     writer's thread, and again if the branch has moved: the last call tells what was applied. A
 *     write that is answered from its receipt does not call it.
 * @param precondition runs before each attempt, and refuses the write by throwing. It does not run
 *     either for a write that is answered from its receipt.
 * @param maxWait how long the write may wait for others before it is refused
 */
public record WriteContext(
    String committer,
    @Nullable Idempotency idempotency,
    Consumer<List<KeyChange>> check,
    Runnable precondition,
    Duration maxWait) {
  /** Nessie's client gives up after 25 s, and a write must not land after its client has. */
  public static final Duration LONGEST_WAIT = Duration.ofSeconds(20);

  /** Reading and writing tables' files is no waiting, and has a limit of its own. */
  public static final Duration LONGEST_FILE_WORK = Duration.ofMinutes(2);

  /**
   * After this many lost races, a write redoes its changed tables inside the branch's queue, where
   * nodes take turns. A table that never rests would starve it otherwise.
   */
  public static final int RACES_BEFORE_TURN = 2;

  public static final WriteContext ANONYMOUS = new WriteContext("", null, changes -> {});

  public WriteContext(
      String committer, @Nullable Idempotency idempotency, Consumer<List<KeyChange>> check) {
    this(committer, idempotency, check, () -> {}, LONGEST_WAIT);
  }

  /** The same terms, with less time to wait. */
  public WriteContext after(Duration waited) {
    return new WriteContext(committer, idempotency, check, precondition, maxWait.minus(waited));
  }

  /**
   * A client's {@code Idempotency-Key}. Its scope is the ref that is written.
   *
   * @param fingerprint a digest of the caller and the whole request
   */
  public record Idempotency(String key, Hash fingerprint, ReceiptCodec codec) {
    private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

    public Idempotency {
      if (!KEY.matcher(key).matches()) {
        throw RepositoryException.badRequest(
            "An Idempotency-Key has 1 to 255 printable ASCII characters.");
      }
    }

    public String resultOf(Receipt receipt) {
      if (!receipt.fingerprint().equals(fingerprint)) {
        throw RepositoryException.badRequest(
            "This Idempotency-Key was already used for a different request on reference '"
                + receipt.refName()
                + "'. Use a new key for each new request.");
      }
      return receipt.result();
    }
  }

  /** The stored form of a write's answer, which is the protocol's to choose. */
  public interface ReceiptCodec {
    /** For an answer that is text already. */
    ReceiptCodec TEXT =
        new ReceiptCodec() {
          @Override
          public String encode(Object answer) {
            return (String) answer;
          }

          @Override
          public <T> T decode(String receipt, Class<T> type) {
            return type.cast(receipt);
          }
        };

    String encode(Object answer);

    <T> T decode(String receipt, Class<T> type);
  }
}

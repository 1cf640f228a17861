package io.refcache.repository;

import io.refcache.model.Hash;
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
 */
public record WriteContext(
    String committer, @Nullable Idempotency idempotency, Consumer<List<KeyChange>> check) {

  public static final WriteContext ANONYMOUS = new WriteContext("", null, changes -> {});

  /**
   * A client's {@code Idempotency-Key}. Its scope is the ref that is written.
   *
   * @param fingerprint a digest of the caller and the whole request
   */
  public record Idempotency(String key, Hash fingerprint) {
    private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

    public Idempotency {
      if (!KEY.matcher(key).matches()) {
        throw RepositoryException.badRequest(
            "An Idempotency-Key has 1 to 255 printable ASCII characters.");
      }
    }
  }
}

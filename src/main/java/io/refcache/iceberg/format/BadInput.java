package io.refcache.iceberg.format;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;
import io.refcache.iceberg.json.MetadataShapes;
import io.refcache.iceberg.json.Mismatch;
import io.refcache.support.MemoryAccount;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.JsonUtil;

/** Turns what Iceberg's library throws for a bad request into an answer to it. */
public final class BadInput {
  private static final int LONGEST_MESSAGE = 2000;

  private BadInput() {}

  /** Runs work that does no I/O, and so can fail only for its input. */
  public static <T> T refusing(Supplier<T> work) {
    try {
      return work.get();
    } catch (RetryableValidationException e) {
      // The client built on an older state, and succeeds if it starts again.
      throw new CommitFailedException("Commit failed: %s", e.getMessage());
    } catch (IllegalArgumentException
        | IllegalStateException
        | ValidationException
        | UnsupportedOperationException
        | ArithmeticException e) {
      throw new BadRequestException(e, "%s", describe(e));
    } catch (StackOverflowError e) {
      // The library looks for the last added part of a kind without end if that has this id.
      throw new BadRequestException(
          "A new version-id or schema-id cannot be -1, which stands for the last one added.");
    } catch (RuntimeException e) {
      // The library's other refusals and the server's own have classes of theirs.
      if (MemoryAccount.isRefusal(e) || !e.getClass().getName().startsWith("java.")) {
        throw e;
      }
      throw new BadRequestException(
          "The request refers to a schema, column, snapshot or other part that does not exist.");
    }
  }

  /**
   * Names a stored property that the library fails at. A file is not refused for one, so that a
   * commit can mend it.
   */
  public static <T> T namingProperty(Map<String, String> stored, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      try {
        if (Throwables.getRootCause(e) instanceof NumberFormatException) {
          MetadataShapes.NUMERIC_PROPERTIES.check(JsonUtil.mapper().valueToTree(stored));
        }
      } catch (Mismatch wrong) {
        throw new BadRequestException(
            "Set or remove a stored property first. %s", wrong.getMessage());
      }
      throw e;
    }
  }

  /** Some of the library's messages print its objects, by class name, or a whole schema. */
  public static String describe(RuntimeException refusal) {
    String message = requireNonNullElse(refusal.getMessage(), "The request is not valid");
    return Ascii.truncate(message, LONGEST_MESSAGE, "...")
        .replaceFirst(
            "^Unsupported type: .*", "$0. Each 'transform' must fit the type of its column.")
        .replaceAll(
            "\\b(java|org\\.apache|com)(\\.[a-z0-9]+)+\\.([A-Z][\\w$]*)(@\\p{XDigit}+)?", "$3");
  }
}

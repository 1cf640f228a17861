package io.refcache.tables;

import static java.util.Objects.requireNonNullElse;

import java.util.function.Supplier;
import org.apache.iceberg.RetryableValidationException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;

/** Turns what Iceberg's library throws for a bad request into an answer to it. */
public final class BadInput {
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
    } catch (NullPointerException | ClassCastException | IndexOutOfBoundsException e) {
      throw new BadRequestException(
          "The request lacks a field, or refers to a schema, column or other part that does not exist.");
    }
  }

  /** Some of the library's messages print its objects, by class name. */
  public static String describe(RuntimeException refusal) {
    return requireNonNullElse(refusal.getMessage(), "The request is not valid")
        .replaceAll(
            "\\b(java|org\\.apache|com)(\\.[a-z0-9]+)+\\.([A-Z][\\w$]*)(@\\p{XDigit}+)?", "$3");
  }
}

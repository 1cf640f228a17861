package io.refcache.support.cel;

import com.google.common.base.Throwables;
import java.util.Collections;
import org.projectnessie.cel.Ast;
import org.projectnessie.cel.Env;
import org.projectnessie.cel.common.types.Err;

/** The CEL library's own words for a failure. */
public final class CelFailures {
  private CelFailures() {}

  /**
   * The outcome of parsing or checking.
   *
   * @throws IllegalArgumentException with the first error, since the others may only follow from it
   */
  public static Ast requireValid(Env.AstIssuesTuple outcome) {
    if (outcome.hasIssues()) {
      throw new IllegalArgumentException(
          Collections.min(outcome.getIssues().getErrors()).getMessage());
    }
    return outcome.getAst();
  }

  /** Explains what an evaluation gave or threw. */
  public static String explain(Object failure) {
    Object cause = failure instanceof Err error && error.hasCause() ? error.getCause() : failure;
    if (!(cause instanceof Throwable thrown)) {
      return cause.toString();
    }
    Throwable root = Throwables.getRootCause(thrown);
    return root instanceof StackOverflowError
        ? "it is too costly to evaluate"
        : String.valueOf(root.getMessage()).lines().findFirst().orElse("");
  }
}

package io.refcache.support.cel;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.projectnessie.cel.Ast;
import org.projectnessie.cel.Env;
import org.projectnessie.cel.common.CELError;
import org.projectnessie.cel.common.types.Err;

/** Rewords the CEL library's failures, whose texts hold its own ids and class names. */
public final class CelFailures {
  private record Wording(Pattern theirs, String ours) {
    Wording(String theirs, String ours) {
      this(Pattern.compile(theirs, Pattern.DOTALL), ours);
    }
  }

  /** The first that is found in a text replaces it. */
  private static final List<Wording> WORDINGS =
      List.of(
          new Wording(
              "no such key: (?:\\w+\\{)?(.*?)}?$",
              "there is no key '$1'; test for it first, as in '$1' in map && ..."),
          new Wording(
              "index out of bounds: (-?\\d+)",
              "a list has no index $1; test its length first, with size(list)"),
          new Wording(
              "index '(-?\\d+)' out of range",
              "a list has no index $1; test its length first, with size(list)"),
          new Wording(
              "undeclared reference to '([\\w.]+)' \\(in container",
              "there is no variable or function '$1'"),
          new Wording(
              "found no matching overload for '[_@]*(.+?)_*' applied to '(.*)'",
              "'$1' does not apply to $2"),
          new Wording(
              "no such overload: ([\\w.]+)\\.[_@]*([^.(\\[]+?)_*(?:\\[.*?])?\\((.*)\\)",
              "'$2' does not apply to $1 with ($3); check the types, and convert with string(), int()"
                  + " or timestamp()"),
          new Wording(
              "no such overload: [_@]*([^.(]+?)_*\\(",
              "'$1' does not take these arguments; check their number and types"),
          new Wording("type conversion error from '(.*)' to '(.*)'", "cannot convert $1 to $2"),
          new Wording(
              "error during type conversion from '(.*?)' to ([\\w.]+)",
              "cannot convert this $1 to $2; write, say, int('1'), duration('90m') or"
                  + " timestamp('2026-01-31T00:00:00Z')"),
          new Wording("time.zone", "the time zone is unknown; write, say, 'UTC' or '+01:00'"),
          new Wording("((?:divide|modulus) by zero|\\w+ overflow|\\w+ out of range)$", "$1"));

  private static final String OTHERWISE =
      "an operator, a function or a field is used on a value of another type";

  private CelFailures() {}

  /**
   * The outcome of parsing or checking.
   *
   * @throws IllegalArgumentException with the first error, since the others may only follow from it
   */
  public static Ast requireValid(Env.AstIssuesTuple outcome) {
    if (outcome.hasIssues()) {
      CELError first =
          outcome.getIssues().getErrors().stream().min(Comparator.naturalOrder()).get();
      throw new IllegalArgumentException(reword(first.getMessage(), first.getMessage()));
    }
    return outcome.getAst();
  }

  /** Explains what an evaluation gave or threw. */
  public static String explain(Object failure) {
    Object root = failure instanceof Err error && error.hasCause() ? error.getCause() : failure;
    while (root instanceof Throwable thrown && thrown.getCause() != null) {
      root = thrown.getCause();
    }
    if (root instanceof PatternSyntaxException wrong) {
      return "'%s' is no regular expression: %s"
          .formatted(wrong.getPattern(), wrong.getDescription());
    } else if (root instanceof StackOverflowError) {
      return "it is too costly to evaluate";
    }
    return reword(root.toString(), reword(failure.toString(), OTHERWISE));
  }

  private static String reword(String message, String otherwise) {
    for (Wording wording : WORDINGS) {
      Matcher found = wording.theirs().matcher(message);
      if (found.find()) {
        var text = new StringBuilder();
        found.appendReplacement(text, wording.ours());
        return text.substring(found.start())
            .replace("google.protobuf.Timestamp", "timestamp")
            .replace("google.protobuf.Duration", "duration");
      }
    }
    return otherwise;
  }
}

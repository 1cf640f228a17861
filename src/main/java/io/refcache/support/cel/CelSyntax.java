package io.refcache.support.cel;

import org.jspecify.annotations.Nullable;
import org.projectnessie.cel.Ast;
import org.projectnessie.cel.Env;
import org.projectnessie.cel.parser.StringCharStream;
import org.projectnessie.cel.parser.gen.CELLexer;
import org.projectnessie.cel.parser.gen.CELParser;
import org.projectnessie.cel.shaded.org.antlr.v4.runtime.BaseErrorListener;
import org.projectnessie.cel.shaded.org.antlr.v4.runtime.CommonTokenStream;
import org.projectnessie.cel.shaded.org.antlr.v4.runtime.RecognitionException;
import org.projectnessie.cel.shaded.org.antlr.v4.runtime.Recognizer;

/**
 * Parses CEL. The library would print each syntax error to standard error, with the user's text. So
 * its grammar is run here first.
 */
public final class CelSyntax {
  private CelSyntax() {}

  /**
   * Parses an expression.
   *
   * @throws IllegalArgumentException saying what is wrong with it, and where
   */
  public static Ast parse(Env environment, String text) {
    var lexer = new CELLexer(new StringCharStream(text, ""));
    var parser = new CELParser(new CommonTokenStream(lexer));
    var firstError =
        new BaseErrorListener() {
          @Override
          public void syntaxError(
              Recognizer<?, ?> recognizer,
              @Nullable Object offending,
              int line,
              int column,
              String message,
              RecognitionException cause) {
            throw new IllegalArgumentException(
                "line %d, column %d: %s".formatted(line, column + 1, message));
          }
        };
    lexer.removeErrorListeners();
    lexer.addErrorListener(firstError);
    parser.removeErrorListeners();
    parser.addErrorListener(firstError);
    parser.start();
    return CelFailures.requireValid(environment.parse(text));
  }
}

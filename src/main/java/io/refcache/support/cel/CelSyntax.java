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
import org.projectnessie.cel.shaded.org.antlr.v4.runtime.Token;

/**
 * Parses CEL. The library would print each syntax error to standard error, with the user's text,
 * and word it in the names of its grammar. So that grammar is run here first.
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
                offending instanceof Token token
                    ? unexpected(token)
                    : unreadable(text, lexer._tokenStartCharIndex));
          }
        };
    lexer.removeErrorListeners();
    lexer.addErrorListener(firstError);
    parser.removeErrorListeners();
    parser.addErrorListener(firstError);
    parser.start();
    return CelFailures.requireValid(environment.parse(text));
  }

  private static String unexpected(Token token) {
    if (token.getType() == Token.EOF) {
      return "it ends too soon; a value or a closing bracket is missing";
    }
    String hint = token.getText().matches("(?i)and|or|not") ? "; write &&, || or !" : "";
    return "unexpected '%s' at character %d%s"
        .formatted(token.getText(), token.getStartIndex() + 1, hint);
  }

  private static String unreadable(String text, int index) {
    int character = text.codePointAt(index);
    String place = " at character " + (index + 1);
    if (character == '\'' || character == '"') {
      return "the text"
          + place
          + " has no closing quote, or an unknown \\ escape; write a regular expression as r'...'";
    }
    String shown =
        Character.isLetter(character) || (character > ' ' && character < 127)
            ? "'" + Character.toString(character) + "'"
            : "U+%04X (%s)".formatted(character, Character.getName(character));
    String hint =
        switch (character) {
          case '=' -> "; compare with ==";
          case '&', '|' -> "; write && or ||";
          case '#' -> "; a comment cannot start with it";
          case '‘', '’', '“', '”', '„', '`', '´' -> "; write plain quotes";
          default -> "";
        };
    return "unexpected " + shown + place + hint;
  }
}

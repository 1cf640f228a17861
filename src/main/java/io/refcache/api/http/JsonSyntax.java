package io.refcache.api.http;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.CharConversionException;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Says why a request body is no JSON at all, in words for the person who wrote it. */
public final class JsonSyntax {
  /** Jackson's advice to programmers. */
  private static final Pattern SETTINGS_OF_THE_PARSER =
      Pattern.compile(
          ": enable `.*|: maybe a \\(non-standard\\).*| \\(for \\w+ starting at .*|, from `[^`]*`"
              + "| \\(consider enabling .*| \\(code \\d+[^)]*\\)|\n at \\[Source.*");

  private JsonSyntax() {}

  public static String explain(IOException failure) {
    return "The request body is not valid"
        + place(failure)
        + ": "
        + cause(failure).orElse("expected JSON");
  }

  /** Such as " (line 3, column 7)", or empty. */
  public static String place(Exception failure) {
    JsonLocation at = failure instanceof JsonProcessingException json ? json.getLocation() : null;
    return at != null && at.getLineNr() > 0
        ? " (line %d, column %d)".formatted(at.getLineNr(), at.getColumnNr())
        : "";
  }

  /** Empty for a failure that is not one of syntax. */
  public static Optional<String> cause(Throwable failure) {
    if (failure instanceof JsonEOFException) {
      return Optional.of("the JSON is cut off (unexpected end of input)");
    } else if (failure instanceof StreamConstraintsException limit) {
      return Optional.of("it is too large or too deeply nested. " + plain(limit));
    } else if (failure instanceof JsonParseException syntax) {
      boolean isComment = syntax.getOriginalMessage().contains("(non-standard) comment");
      return Optional.of(plain(syntax) + (isComment ? "; JSON has no comments" : ""));
    }
    return failure instanceof CharConversionException
        ? Optional.of("expected JSON in UTF-8")
        : Optional.empty();
  }

  private static String plain(JsonProcessingException failure) {
    return SETTINGS_OF_THE_PARSER.matcher(failure.getOriginalMessage()).replaceAll("");
  }
}

package io.refcache.server;

import java.io.PrintStream;
import java.nio.charset.Charset;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Standard error without the syntax errors of filters. CEL's parser prints each, with the user's
 * text, and offers no way to stop that. The client gets them in its answer.
 */
final class QuietParserStream extends PrintStream {
  private static final Pattern SYNTAX_ERROR = Pattern.compile("line \\d+:-?\\d+ ");

  QuietParserStream(PrintStream standardError) {
    super(standardError, true, Charset.defaultCharset());
  }

  @Override
  public void println(@Nullable String line) {
    if (line == null || !SYNTAX_ERROR.matcher(line).lookingAt()) {
      super.println(line);
    }
  }
}

package io.refcache.settings;

import io.quarkus.runtime.configuration.DurationConverter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;

/** Turns the text of a setting into its value, or says what was expected. */
public final class Parsers {
  private static final Duration LONGEST = Duration.ofDays(3650);

  private Parsers() {}

  static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw expected("true or false", text);
    };
  }

  /**
   * A setting's bare number is seconds. In a command it is more likely meant as days, so it is
   * refused.
   */
  public static Duration durationWithUnit(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException(
          "it is empty, but must be a duration such as 30d, 12h or 15m");
    }
    if (text.matches("\\s*0*[1-9]\\d*\\s*")) {
      throw new IllegalArgumentException("'" + text + "' needs a unit, as in 30d, 12h or 15m");
    }
    if (text.matches("\\s*\\d+\\s*M\\s*")) {
      throw new IllegalArgumentException(
          "'" + text + "' could be minutes or months: write m, or use d");
    }
    return duration(text);
  }

  /** From zero to ten years: ISO 8601, or a number with ms, s, m, h or d. */
  public static Duration duration(String text) {
    Duration duration;
    try {
      duration = DurationConverter.parseDuration(text.replace(" ", "").toLowerCase(Locale.ROOT));
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw expected("a duration such as PT15M, 15m or 30s", text);
    }
    // Null for a text of spaces and control characters.
    if (duration == null || duration.isNegative() || duration.compareTo(LONGEST) > 0) {
      throw expected("a duration from zero to ten years", text);
    }
    return duration;
  }

  static Function<String, Duration> durationFrom(Duration least) {
    return text -> {
      Duration duration = duration(text);
      if (duration.compareTo(least) < 0) {
        throw expected("at least " + least, text);
      }
      return duration;
    };
  }

  static Function<String, Integer> integer(int least, int most) {
    return text -> {
      if (!text.matches("\\d{1,10}")
          || Long.parseLong(text) < least
          || Long.parseLong(text) > most) {
        throw expected("a whole number from " + least + " to " + most, text);
      }
      return Integer.valueOf(text);
    };
  }

  static double fraction(String text) {
    if (!text.matches("0|0?\\.\\d+")) {
      throw expected("a fraction of at least 0 and below 1, such as 0.6", text);
    }
    return Double.parseDouble(text);
  }

  static List<String> list(String text) {
    return Arrays.stream(text.split(",")).map(String::strip).filter(s -> !s.isEmpty()).toList();
  }

  static Path readableFile(String text) {
    if (!Files.isReadable(Path.of(text)) || Files.isDirectory(Path.of(text))) {
      throw expected("a readable file", text);
    }
    return Path.of(text);
  }

  static Function<String, String> matching(String pattern, String description) {
    return text -> {
      if (!text.matches(pattern)) {
        throw expected(description, text);
      }
      return text;
    };
  }

  static IllegalArgumentException expected(String what, String text) {
    return new IllegalArgumentException("expected " + what + ", but got \"" + text + "\"");
  }
}

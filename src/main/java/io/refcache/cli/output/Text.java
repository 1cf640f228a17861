package io.refcache.cli.output;

import java.time.Duration;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How results read. */
public final class Text {
  /** With the marks that turn the direction of the text after them. */
  private static final Pattern CONTROL =
      Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202E}\\x{2066}-\\x{2069}]");

  private static final Pattern CONTROLS = Pattern.compile(CONTROL + "(?:" + CONTROL + "| )*+");

  private Text() {}

  /** Messages quote files and other servers, none of which may steer the terminal. */
  public static String line(@Nullable String text) {
    return withoutControls(String.valueOf(text)).stripTrailing();
  }

  static String withoutControls(String text) {
    return CONTROLS.matcher(text).replaceAll(" ");
  }

  /** For JSON, which means the same afterwards. */
  static String escapeControls(String json) {
    return CONTROL
        .matcher(json)
        .replaceAll(found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
  }

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String size(long bytes) {
    return bytes < 1 << 20
        ? String.format(Locale.ROOT, "%.1f KiB", bytes / 1024.0)
        : String.format(Locale.ROOT, "%,.1f MiB", bytes / 1024.0 / 1024);
  }

  /** As settings take it: 15m, 1h30m, 1.4s. */
  public static String duration(long millis) {
    return Duration.ofMillis(millis).toString().substring(2).toLowerCase(Locale.ROOT);
  }
}

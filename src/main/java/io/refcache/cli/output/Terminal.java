package io.refcache.cli.output;

import static java.util.stream.Collectors.joining;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi.Style;

/**
 * Prints a result as it comes: text for people, or JSON for programs. Users' text never steers the
 * terminal.
 */
public final class Terminal {
  private static final int SHORT_HASH = 10;
  private static final int WIDEST_ALIGNED = 60;

  /** Text in a colour. */
  public record Styled(Style style, String text) {}

  private final PrintWriter out;
  private final boolean json;
  private final boolean colours;

  /** They only grow, so that the pages of one listing line up as far as they can. */
  private final Map<Integer, Integer> widths = new HashMap<>();

  public Terminal(PrintWriter out, boolean json, boolean colours) {
    this.out = out;
    this.json = json;
    this.colours = colours;
  }

  public static Styled hash(@Nullable String hash) {
    return new Styled(
        Style.fg_yellow,
        hash == null ? "" : hash.substring(0, Math.min(hash.length(), SHORT_HASH)));
  }

  public static String time(@Nullable String time) {
    return time == null ? "" : time.replaceFirst("\\.\\d+", "");
  }

  public static List<Object> heading(String... names) {
    return Stream.of(names).<Object>map(name -> new Styled(Style.bold, name)).toList();
  }

  /** One line of JSON, if that was asked for. */
  public void json(Object item) {
    if (json) {
      out.println(Text.escapeControls(Json.write(item)));
    }
  }

  /** One line of text, unless JSON was asked for. */
  public void line(Object... parts) {
    if (!json) {
      out.println(Stream.of(parts).map(this::render).collect(joining()).stripTrailing());
    }
  }

  /** Prints nothing if there are no rows. */
  public void table(List<Object> heading, List<? extends List<?>> rows) {
    if (!rows.isEmpty()) {
      widths.clear();
      rows(Stream.<List<?>>concat(Stream.of(heading), rows.stream()).toList());
    }
  }

  /** Goes on with the columns of the rows before. */
  public void rows(List<? extends List<?>> rows) {
    for (List<?> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths.merge(i, Math.min(WIDEST_ALIGNED, plain(row.get(i)).length()), Math::max);
      }
    }
    for (List<?> row : rows) {
      List<Object> parts = new ArrayList<>();
      for (int i = 0; i < row.size(); i++) {
        parts.add(row.get(i));
        parts.add(
            " ".repeat(2 + Math.max(0, widths.getOrDefault(i, 0) - plain(row.get(i)).length())));
      }
      line(parts.toArray());
    }
  }

  public boolean isJson() {
    return json;
  }

  /** False once the reader has gone, as {@code head} does. */
  public boolean isOpen() {
    return !out.checkError();
  }

  private String render(Object part) {
    return colours && part instanceof Styled styled && !styled.text().isEmpty()
        ? styled.style().on() + plain(part) + Style.reset.on()
        : plain(part);
  }

  private static String plain(Object part) {
    return Text.withoutControls(part instanceof Styled styled ? styled.text() : part.toString());
  }
}

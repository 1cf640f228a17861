package io.refcache.cli.output;

import static java.util.Objects.requireNonNullElse;

import io.refcache.cli.output.Terminal.Styled;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help.Ansi.Style;

/** How the items of {@code /api/diff} read. */
public final class DiffText {
  private DiffText() {}

  public static String kind(String contentType) {
    return contentType.replace("ICEBERG_", "").replace('_', ' ').toLowerCase(Locale.ROOT);
  }

  public static void print(Terminal out, JsonObject item) {
    String change = item.getString("change");
    Style style =
        change.equals("ADDED")
            ? Style.fg_green
            : change.equals("REMOVED") ? Style.fg_red : Style.fg_cyan;
    out.line(
        new Styled(style, "%-8s ".formatted(change.toLowerCase(Locale.ROOT))),
        kind(item.getString("type")),
        " ",
        new Styled(Style.bold, Json.nameOf(item.getJsonObject("key"))),
        item.getJsonObject("formerKey") == null
            ? ""
            : ", from " + Json.nameOf(item.getJsonObject("formerKey")));
    Json.strings(item, "properties").forEach(name -> out.line("    property ", name));
    if (item.getString("problem") != null) {
      out.line("    ", new Styled(Style.faint, item.getString("problem")));
    }
    JsonObject table = item.getJsonObject("table");
    if (table == null) {
      return;
    }
    printCount(out, "rows     ", table.getJsonObject("rows"));
    printCount(out, "files    ", table.getJsonObject("files"));
    long deletes = requireNonNullElse(table.getLong("equalityDeletes"), 0L);
    if (deletes > 0) {
      out.line("    deletes  ", number(deletes), " by key, whose rows are not counted");
    }
    Json.objects(table, "columns").forEach(column -> out.line("    column   ", column(column)));
    if (table.getBoolean("columnsMoved", false)) {
      out.line("    columns moved");
    }
    if (table.getBoolean("partitioningChanged", false)) {
      out.line("    partitioning changed");
    }
    Json.strings(table, "properties").forEach(name -> out.line("    property ", name));
  }

  /** An item on one line, such as "+3 -0 rows (10 -> 13), column + city string". */
  public static String brief(JsonObject item) {
    List<String> parts = new ArrayList<>();
    String change = item.getString("change");
    if (item.getJsonObject("formerKey") != null) {
      parts.add(
          "renamed from "
              + Json.nameOf(item.getJsonObject("formerKey"))
              + " to "
              + Json.nameOf(item.getJsonObject("key")));
    }
    if (!change.equals("CHANGED") && !change.equals("RENAMED")) {
      parts.add(change.toLowerCase(Locale.ROOT));
    }
    JsonObject table = item.getJsonObject("table");
    if (table != null) {
      JsonObject rows = table.getJsonObject("rows");
      parts.add(
          "+%s -%s rows (%s -> %s)"
              .formatted(
                  number(rows.getLong("added")),
                  number(rows.getLong("removed")),
                  number(rows.getLong("from")),
                  number(rows.getLong("to"))));
      if (requireNonNullElse(table.getLong("equalityDeletes"), 0L) > 0) {
        parts.add(Text.count(table.getLong("equalityDeletes"), "delete") + " by key");
      }
      Json.objects(table, "columns")
          .forEach(column -> parts.add("column " + column(column).text()));
      if (table.getBoolean("columnsMoved", false)) {
        parts.add("columns moved");
      }
      if (table.getBoolean("partitioningChanged", false)) {
        parts.add("partitioning changed");
      }
    }
    Json.strings(table != null ? table : item, "properties")
        .forEach(name -> parts.add("property " + name));
    return parts.isEmpty() ? "changed" : String.join(", ", parts);
  }

  private static Styled column(JsonObject column) {
    String from = column.getString("from");
    String to = column.getString("to");
    return from == null
        ? new Styled(Style.fg_green, "+ " + to)
        : to == null
            ? new Styled(Style.fg_red, "- " + from)
            : new Styled(Style.reset, from + " -> " + to);
  }

  public static String number(@Nullable Long value) {
    return value == null ? "?" : String.format(Locale.ROOT, "%,d", value);
  }

  private static void printCount(Terminal out, String label, JsonObject count) {
    Long added = count.getLong("added");
    Long removed = count.getLong("removed");
    if (added == null || removed == null || added + removed > 0) {
      out.line(
          "    ",
          label,
          new Styled(Style.fg_green, "+" + number(added)),
          " ",
          new Styled(Style.fg_red, "-" + number(removed)),
          "  (",
          number(count.getLong("from")),
          " -> ",
          number(count.getLong("to")),
          ")");
    }
  }
}

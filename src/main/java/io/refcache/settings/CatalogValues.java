package io.refcache.settings;

import static io.refcache.settings.Assignment.flatten;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code nessie.catalog.}, whose names hold the operator's own words. Earlier
 * releases ignored them, so none stops a start.
 */
final class CatalogValues {
  static final String ROOT = "nessie.catalog.";

  private final SettingsReader reader;

  /** By their flattened names, without the root. */
  private final Map<String, Assignment> assignments = new TreeMap<>();

  private final Set<String> used = new HashSet<>();

  CatalogValues(SettingsReader reader) {
    this.reader = reader;
    for (Assignment one : reader.assignments()) {
      if (one.isUnder(ROOT) && reader.isActive(one)) {
        assignments.putIfAbsent(flatten(nameOf(one)), one);
      }
    }
  }

  /** The value of a name below the root, however it was spelt; null if it is unset or empty. */
  @Nullable String get(String name) {
    Assignment one = assignments.get(flatten(name));
    used.add(flatten(name));
    return one == null ? null : secret(one.name());
  }

  /** The value of any setting. A {@code $} in it is a character, unless it begins a reference. */
  @Nullable String secret(String name) {
    String written = reader.written(name).strip();
    String value = written.contains("${") ? reader.lookUp(name) : written;
    return value == null || value.isBlank() ? null : value.strip();
  }

  /**
   * The operator's words in the names that are {@code before}, some words, and one of {@code
   * after}.
   */
  Set<String> wordsBetween(String before, Collection<String> after) {
    String endings = after.stream().map(Assignment::flatten).collect(joining("|"));
    Pattern pattern = Pattern.compile(flatten(before) + "(.+?)(" + endings + ")");
    Map<String, String> words = new TreeMap<>();
    assignments.forEach(
        (flat, one) -> {
          Matcher match = pattern.matcher(flat);
          if (match.matches()) {
            words.putIfAbsent(match.group(1), nameOf(one).substring(match.start(1), match.end(1)));
          }
        });
    return new TreeSet<>(words.values());
  }

  /** The values under a prefix, by the rest of their names. In a variable, {@code _} is a dot. */
  Map<String, String> under(String prefix) {
    Map<String, String> values = new TreeMap<>();
    for (String name : wordsBetween(prefix, List.of(""))) {
      String value = get(prefix + name);
      if (value != null) {
        values.put(
            requireNonNull(assignments.get(flatten(prefix + name))).isVariable()
                ? name.replace('_', '.')
                : name,
            value);
      }
    }
    return values;
  }

  List<String> unused() {
    return assignments.entrySet().stream()
        .filter(each -> !used.contains(each.getKey()))
        .map(each -> each.getValue().label())
        .toList();
  }

  private static String nameOf(Assignment one) {
    String name = one.name().substring(ROOT.length()).replace("\"", "");
    return one.isVariable() ? name.toLowerCase(Locale.ROOT) : name;
  }
}

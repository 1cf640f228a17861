package io.refcache.settings;

import static io.refcache.settings.Assignment.flatten;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings under {@code nessie.catalog.}, whose names hold the operator's own words. */
final class CatalogValues {
  static final String ROOT = "nessie.catalog.";

  private final SettingsReader reader;

  /** By their flattened names, without the root. */
  private final Map<String, Assignment> assignments = new TreeMap<>();

  /** The names that mean something with these warehouses, by their flattened form. */
  private final Map<String, String> known = new TreeMap<>();

  CatalogValues(SettingsReader reader) {
    this.reader = reader;
    for (Assignment one : reader.assignments()) {
      if (one.isUnder(ROOT) && reader.isActive(one)) {
        assignments.putIfAbsent(flatten(nameOf(one)), one);
      }
    }
  }

  /** The value of a name below the root, however it was spelt; null if unset, empty or wrong. */
  <T> @Nullable T get(String name, Function<String, T> parser) {
    know(name);
    Assignment one = assignments.get(flatten(name));
    String value = peek(name);
    return one == null
        ? null
        : reader.parse(one.name(), expanded -> parser.apply(requireNonNullElse(value, expanded)));
  }

  /** The value unchecked, of a name that may turn out to mean nothing. */
  @Nullable String peek(String name) {
    Assignment one = assignments.get(flatten(name));
    return one == null ? null : secret(one.name());
  }

  void know(String name) {
    known.put(flatten(name), ROOT + name);
  }

  void problem(String name, String message) {
    Assignment one = assignments.get(flatten(name));
    reader.problem(one == null ? ROOT + name : one.name(), message);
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
    know(prefix + "<id>");
    for (String name : wordsBetween(prefix, List.of(""))) {
      String value = get(prefix + name, Function.identity());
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

  /** To be called after all were read. */
  void claimKnownNames() {
    reader.otherNames().addAll(known.values());
    for (Assignment one : reader.assignments()) {
      if (!one.isUnder(ROOT)) {
        continue;
      }
      String name = nameOf(one);
      if (!reader.isActive(one) || known.containsKey(flatten(name))) {
        reader.claim(one);
      } else if (name.startsWith("warehouse")) {
        String warehouse = name.replaceFirst("^[a-z]+.", "").replaceFirst("[._][^._]*$", "");
        reader.otherNames().add(ROOT + "warehouses." + warehouse + ".location");
      }
    }
  }

  /** The end of the message about an unknown name, which may be empty. */
  static String hint(String flat) {
    return flat.matches("nessie_catalog_(warehouse|service_\\w+?_(buckets|file_systems)_).*")
        ? ", or not of a warehouse that has a location, nor of its bucket; correct the name, or remove it"
        : "";
  }

  private static String nameOf(Assignment one) {
    String name = one.name().substring(ROOT.length()).replace("\"", "");
    return one.isVariable() ? name.toLowerCase(Locale.ROOT) : name;
  }
}

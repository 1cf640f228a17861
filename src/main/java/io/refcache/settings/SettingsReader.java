package io.refcache.settings;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.refcache.settings.files.HiddenCharacters;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.Expressions;
import io.smallrye.config.SmallRyeConfig;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;
import org.eclipse.microprofile.config.Config;
import org.jspecify.annotations.Nullable;

/**
 * Reads settings and collects what is wrong, so that one message names every problem. Reading a
 * setting also declares it: for the check of misspelt names, and for the reference.
 */
final class SettingsReader {
  private static final Pattern QUOTED = Pattern.compile("[\"'‘“„][^\"']*[\"'’”“]");
  private static final Pattern COMMENTED = Pattern.compile("[ \\t](#|//\\s)");

  private final Config config;
  private final List<Declaration> declarations = new ArrayList<>();
  private final Set<String> problems = new LinkedHashSet<>();
  private final List<Assignment> assignments;
  private final List<String> profiles;
  private final Set<Assignment> claimed = Sets.newIdentityHashSet();
  private final Set<String> otherNames = new LinkedHashSet<>();

  SettingsReader(Config config) {
    this.config = config;
    this.assignments = Assignment.allIn(config);
    this.profiles = config.unwrap(SmallRyeConfig.class).getProfiles();
  }

  /** The setting, or its default if it is unset or wrong. */
  <T> T read(String name, String defaultValue, Function<String, T> parser, String description) {
    declarations.add(new Declaration(name, defaultValue, description));
    T value = parse(name, parser);
    return value != null ? value : parser.apply(defaultValue);
  }

  /** The setting, or null if it is unset or wrong. */
  <T> @Nullable T optional(String name, Function<String, T> parser, String description) {
    declarations.add(new Declaration(name, "", description));
    return parse(name, parser);
  }

  /**
   * A password or token as it was written: a {@code $} in it is a character like any other, unless
   * the whole value is one {@code ${reference}}. Null if it is unset.
   */
  @Nullable String secret(String name, String description) {
    declarations.add(new Declaration(name, "", description));
    String written = Expressions.withoutExpansion(() -> config.getConfigValue(name).getValue());
    return written != null && written.matches("\\$\\{.*}") ? expanded(name) : written;
  }

  /**
   * The expressions whose names start with {@code prefix}, each under what a message calls it.
   * Empty ones are left out.
   */
  Map<String, String> family(String prefix, String description) {
    declarations.add(new Declaration(prefix + "<id>", "", description));
    Map<String, String> values = new TreeMap<>();
    for (String name : namesUnder(prefix)) {
      String value = visible(name);
      if (value != null) {
        values.put(label(name), value);
      }
    }
    return values;
  }

  /** Reads a setting of Quarkus's without declaring it. Null if it is unset or wrong. */
  <T> @Nullable T parse(String name, Function<String, T> parser) {
    String text = visible(name);
    if (text == null) {
      return null;
    } else if (QUOTED.matcher(text).matches() && !mayBeQuoted(name)) {
      problem(name, "has quotes that would become part of the value; leave them out");
    } else if (COMMENTED.matcher(text).find()) {
      problem(name, "has a comment that would become part of the value; give it a line of its own");
    } else {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        problem(name, String.valueOf(e.getMessage()));
      }
    }
    return null;
  }

  /** Quarkus takes a claim's name in quotes for one name, whatever slashes it has. */
  private static boolean mayBeQuoted(String name) {
    return Assignment.flatten(name).contains("claim_path");
  }

  private @Nullable String visible(String name) {
    String text = expanded(name);
    Optional<String> hidden = text == null ? Optional.empty() : HiddenCharacters.in(text);
    hidden.ifPresent(cause -> problem(name, cause));
    return hidden.isEmpty() ? text : null;
  }

  /** Null if it is unset or empty, or refers to a setting that is not there. */
  private @Nullable String expanded(String name) {
    String text = lookUp(name);
    if (text == null && !written(name).isEmpty()) {
      problem(name, "has a ${reference} to something that is not set; ${name:default} allows that");
    }
    return text == null || text.isBlank() ? null : text.strip();
  }

  /** Null if it is unset, or refers to a setting that is not there. */
  @Nullable String lookUp(String name) {
    try {
      ConfigValue value = config.unwrap(SmallRyeConfig.class).getConfigValue(name);
      return value.hasProblems() ? null : value.getValue();
    } catch (IllegalArgumentException | NoSuchElementException circularOrUnknown) {
      return null;
    }
  }

  /** The value before references in it are replaced; empty if it is unset. */
  String written(String name) {
    return requireNonNullElse(
        Expressions.withoutExpansion(() -> config.getConfigValue(name).getValue()), "");
  }

  /** Whether a setting is given, but with no value. */
  boolean isEmpty(String name) {
    String text = lookUp(name);
    return text != null && text.isBlank();
  }

  List<String> namesUnder(String prefix) {
    return StreamSupport.stream(config.getPropertyNames().spliterator(), false)
        .filter(name -> name.startsWith(prefix))
        .sorted()
        .toList();
  }

  /** For settings that are not declared one by one: says that an assignment has a meaning. */
  void claim(Assignment assignment) {
    claimed.add(assignment);
  }

  boolean isClaimed(Assignment assignment) {
    return claimed.contains(assignment);
  }

  /** The names of such settings, from which a misspelt one may have been meant. */
  Set<String> otherNames() {
    return otherNames;
  }

  List<Assignment> assignments() {
    return assignments;
  }

  List<String> profiles() {
    return profiles;
  }

  boolean isActive(Assignment assignment) {
    return assignment.appliesTo(profiles);
  }

  void problem(String name, String message) {
    problems.add(label(name) + ": " + message);
  }

  void problem(Assignment assignment, String message) {
    problems.add(assignment.label() + ": " + message);
  }

  /** Without the name, which may be a piece of a password. */
  void problemOfTheLine(Assignment assignment, String message) {
    problems.add(assignment.place() + ": " + message);
  }

  /** The setting as its author wrote it, after its file and line if it has them. */
  private String label(String name) {
    return assignments.stream()
        .filter(one -> one.isFor(name) && isActive(one))
        .min(
            Comparator.comparing((Assignment one) -> -one.source().getOrdinal())
                .thenComparing(one -> one.profiles().isEmpty()))
        .map(one -> one.place().isEmpty() ? name : one.label())
        .orElse(name);
  }

  List<Declaration> declarations() {
    return List.copyOf(declarations);
  }

  boolean hasProblems() {
    return !problems.isEmpty();
  }

  void failOnProblems() {
    if (!problems.isEmpty()) {
      throw new SettingsException(List.copyOf(problems));
    }
  }
}

package io.refcache.settings;

import io.smallrye.config.Expressions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.function.Function;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigValue;
import org.jspecify.annotations.Nullable;

/**
 * Reads settings and collects what is wrong, so that one message names every problem. Reading a
 * setting also declares it: for the check of misspelt names, and for the reference.
 */
final class SettingsReader {
  private final Config config;
  private final List<Declaration> declarations = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  SettingsReader(Config config) {
    this.config = config;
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
    return written != null && written.matches("\\$\\{.*}")
        ? parse(name, Function.identity())
        : written;
  }

  /** All settings whose names start with {@code prefix}, by name. Empty ones are left out. */
  Map<String, String> family(String prefix, String description) {
    declarations.add(new Declaration(prefix + "<id>", "", description));
    Map<String, String> values = new TreeMap<>();
    for (String name : config.getPropertyNames()) {
      String value = name.startsWith(prefix) ? parse(name, Function.identity()) : null;
      if (value != null) {
        values.put(name, value);
      }
    }
    return values;
  }

  /** Whether an operator has given a setting, as opposed to Quarkus's listing its default. */
  boolean isSet(String name) {
    ConfigValue value = Expressions.withoutExpansion(() -> config.getConfigValue(name));
    return value.getValue() != null && value.getSourceOrdinal() > 0;
  }

  /** Reads a setting of Quarkus's without declaring it. Null if it is unset or wrong. */
  <T> @Nullable T parse(String name, Function<String, T> parser) {
    try {
      String text = config.getOptionalValue(name, String.class).orElse("").strip();
      return text.isEmpty() ? null : parser.apply(text);
    } catch (IllegalArgumentException | NoSuchElementException e) {
      problem(name, String.valueOf(e.getMessage()));
      return null;
    }
  }

  void problem(String name, String message) {
    problems.add(name + ": " + message);
  }

  Config config() {
    return config;
  }

  List<Declaration> declarations() {
    return List.copyOf(declarations);
  }

  void failOnProblems() {
    if (!problems.isEmpty()) {
      throw new SettingsException(problems);
    }
  }
}

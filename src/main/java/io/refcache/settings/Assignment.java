package io.refcache.settings;

import static java.util.Objects.requireNonNullElse;

import io.refcache.settings.files.FileSource;
import io.smallrye.config.EnvConfigSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.spi.ConfigSource;

/**
 * A setting as somebody wrote it, whether or not it is in force.
 *
 * @param name without the profiles
 * @param profiles those that it is limited to
 * @param place its file and line; empty for a variable or an option
 */
record Assignment(
    String written,
    String name,
    List<String> profiles,
    String value,
    String place,
    ConfigSource source) {
  /** {@code %prod.} or, in a variable, {@code _PROD_}. */
  private static final Pattern PROFILE = Pattern.compile("%([^.]+)\\.|_([^_]+)_");

  private static final Pattern SEPARATOR = Pattern.compile("[^a-z0-9]");

  /** Of two for one setting, the one that wins comes first. */
  static List<Assignment> allIn(Config config) {
    List<Assignment> all = new ArrayList<>();
    for (ConfigSource source : config.getConfigSources()) {
      int start = all.size();
      if (source instanceof FileSource from) {
        for (var entry : from.file().entries()) {
          all.add(start, of(entry.name(), entry.value(), from.file().place(entry.line()), source));
        }
      } else if (source instanceof EnvConfigSource) {
        // Its names would list each variable twice: as it is spelt, and with dots.
        new TreeMap<>(source.getProperties())
            .forEach((name, value) -> all.add(start, of(name, value, "", source)));
      } else {
        for (String name : new TreeSet<>(source.getPropertyNames())) {
          all.add(of(name, requireNonNullElse(source.getValue(name), ""), "", source));
        }
      }
    }
    return all;
  }

  private static Assignment of(String written, String value, String place, ConfigSource source) {
    Matcher profile = PROFILE.matcher(written);
    if (!profile.lookingAt()) {
      return new Assignment(written, written, List.of(), value, place, source);
    }
    String profiles =
        profile.group(1) != null ? profile.group(1) : profile.group(2).toLowerCase(Locale.ROOT);
    String name = written.substring(profile.end());
    return new Assignment(written, name, Parsers.list(profiles), value, place, source);
  }

  /** The spelling that a property and its environment variable share. */
  static String flatten(String name) {
    return SEPARATOR.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("_");
  }

  boolean isVariable() {
    return source instanceof EnvConfigSource;
  }

  boolean isBuiltIn() {
    return source.getOrdinal() == SettingsSources.BUILT_IN_ORDINAL;
  }

  boolean isFor(String setting) {
    return name.length() == setting.length() && isUnder(setting);
  }

  boolean isUnder(String prefix) {
    return isVariable() ? flatten(name).startsWith(flatten(prefix)) : name.startsWith(prefix);
  }

  boolean appliesTo(List<String> activeProfiles) {
    return profiles.isEmpty() || profiles.stream().anyMatch(activeProfiles::contains);
  }

  /** What a message calls it. */
  String label() {
    return place.isEmpty() ? written : place + ": " + written;
  }

  /** Without the value, which may be a password. */
  @Override
  public String toString() {
    return label();
  }
}

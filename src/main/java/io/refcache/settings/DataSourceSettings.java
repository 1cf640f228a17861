package io.refcache.settings;

import io.quarkus.agroal.runtime.DataSourcesJdbcRuntimeConfig;
import io.quarkus.datasource.runtime.DataSourcesRuntimeConfig;
import io.smallrye.config.ConfigMappings.ConfigClass;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * What the operator has set for the Quarkus datasource that is in use. Quarkus would ignore a
 * misspelt name, and the driver an unknown property, so both are checked here.
 *
 * @param name null for the default datasource
 * @param values by the names that follow the datasource's prefix, with references resolved
 */
public record DataSourceSettings(@Nullable String name, Map<String, String> values) {
  public static final String DRIVER = "jdbc.additional-jdbc-properties.";
  static final String ROOT = "quarkus.datasource.";

  /** The only name besides the default that the build declares. */
  private static final String NAMED = "postgresql";

  private static final String CHOICE = Settings.PERSIST + "jdbc.datasource";

  public static String prefix(@Nullable String name) {
    return name == null ? ROOT : ROOT + name + ".";
  }

  static DataSourceSettings read(SettingsReader reader) {
    String chosen =
        reader.optional(
            CHOICE,
            Parsers.matching("default|" + NAMED, "default or " + NAMED),
            "`postgresql` selects the [named datasource](#the-datasource). Unset: the one that has a URL.");
    boolean named =
        chosen != null
            ? chosen.equals(NAMED)
            : !reader.written(prefix(NAMED) + "jdbc.url").isEmpty();
    String name = named ? NAMED : null;
    String prefix = prefix(name);
    Map<String, String> values = new HashMap<>();
    values.put(
        "jdbc.url",
        reader.optional(
            prefix + "jdbc.url",
            Parsers.matching(
                "jdbc:postgresql:.*", "a URL like jdbc:postgresql://host:5432/database"),
            "A PostgreSQL JDBC URL. Unset: the embedded database."));
    values.put(
        "username",
        reader.optional(prefix + "username", Function.identity(), "The database role."));
    values.put("password", reader.secret(prefix + "password", "Its password."));
    values.put(
        "credentials-provider",
        reader.optional(
            prefix + "credentials-provider",
            DataSourceSettings::credentialsFolder,
            "A folder with a file `password`, and perhaps `username`. Both are read for each new connection."));
    values.put(
        "jdbc.max-size",
        reader
            .read(
                prefix + "jdbc.max-size",
                "16",
                Parsers.integer(1, 1000),
                "The most connections for requests; commits leave a quarter to reads. Leases take up to three more.")
            .toString());
    reader.optional(
        prefix + "db-kind",
        Parsers.matching("postgresql|postgres|pg|pgsql", "postgresql"),
        "`postgresql` is accepted. There is no other kind.");
    reader.parse(
        prefix + "jdbc.transaction-isolation-level",
        Parsers.matching("(?i)read.committed", "read-committed, which Refcache's statements need"));
    reader.parse(prefix + "jdbc.login-timeout", Parsers.durationFrom(Duration.ofSeconds(1)));
    reader.parse(prefix + "active", Parsers.matching("(?i)true", "true"));
    for (Assignment one : reader.assignments()) {
      boolean declared =
          one.isFor(ROOT + "db-kind")
              || one.isFor(prefix + "db-kind")
              || values.keySet().stream().anyMatch(known -> one.isFor(prefix + known));
      if (one.isUnder(ROOT)
          && (!reader.isActive(one)
              || declared
              || one.isBuiltIn()
              || readOther(reader, one, prefix, values))) {
        reader.claim(one);
      }
    }
    values.values().removeIf(Objects::isNull);
    return new DataSourceSettings(name, Map.copyOf(values));
  }

  /** False for a name that means nothing. */
  private static boolean readOther(
      SettingsReader reader, Assignment one, String prefix, Map<String, String> values) {
    List<String> known = namesOfQuarkusAndTheDriver().map(suffix -> prefix + suffix).toList();
    Optional<String> name = known.stream().filter(one::isFor).findFirst();
    if (name.isPresent()) {
      values.put(
          name.get().substring(prefix.length()).replace("\"", ""),
          reader.parse(name.get(), Function.identity()));
    } else if (one.isUnder(prefix(NAMED)) == prefix.equals(ROOT)) {
      reader.problem(
          one,
          "belongs to a datasource that is not in use; " + CHOICE + " selects " + prefix + "*");
    } else {
      reader.otherNames().addAll(known);
      return false;
    }
    return true;
  }

  private static Stream<String> namesOfQuarkusAndTheDriver() {
    return Stream.concat(
        Stream.of(DataSourcesRuntimeConfig.class, DataSourcesJdbcRuntimeConfig.class)
            .flatMap(mapping -> ConfigClass.configClass(mapping).getProperties().keySet().stream())
            .filter(name -> !name.contains("*"))
            .map(name -> name.substring(ROOT.length())),
        Stream.of(PGProperty.values())
            .flatMap(
                each -> Stream.of(DRIVER + each.getName(), DRIVER + '"' + each.getName() + '"')));
  }

  private static String credentialsFolder(String folder) {
    if (!Files.isReadable(Path.of(folder, "password"))) {
      throw new IllegalArgumentException("must be a folder with a readable file named password");
    }
    return folder;
  }

  /** Without the values, which hold the password. */
  @Override
  public String toString() {
    return prefix(name) + "*";
  }
}

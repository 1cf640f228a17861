package io.refcache.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the repository is kept. */
public record DatabaseSettings(
    DataSourceSettings dataSource,
    Duration replyTimeout,
    @Nullable String schema,
    Path embeddedDirectory,
    String defaultBranch) {
  public static final String URL = "quarkus.datasource.jdbc.url";

  static DatabaseSettings read(SettingsReader reader) {
    var dataSource = DataSourceSettings.read(reader);
    String prefix = DataSourceSettings.prefix(dataSource.name());
    boolean noUrl =
        reader.written(prefix + "jdbc.url").isBlank() || reader.isEmpty(prefix + "jdbc.url");
    Boolean embedded =
        reader.optional(
            "refcache.embedded.enabled",
            Parsers::flag,
            "Whether a missing URL means the embedded database. Unset: yes, except on Kubernetes."
                + " The container image sets `false`.");
    boolean inPod = reader.parse("KUBERNETES_SERVICE_HOST", Function.identity()) != null;
    if (noUrl && !(embedded != null ? embedded : !inPod)) {
      reader.problem(
          prefix + "jdbc.url",
          "is required here, because an embedded database in a container would lose its data"
              + " (refcache.embedded.enabled=true allows one)");
    } else if (noUrl && dataSource.name() != null) {
      reader.problem(prefix + "jdbc.url", "is missing, although that datasource is selected");
    } else if (noUrl) {
      Stream.of("username", "credentials-provider")
          .filter(dataSource.values()::containsKey)
          .forEach(
              name -> reader.problem(URL, "is missing, although " + prefix + name + " is set"));
    }
    return new DatabaseSettings(
        dataSource,
        reader.read(
            "refcache.database.reply-timeout",
            "PT15S",
            Parsers.durationFrom(Duration.ofSeconds(1)),
            "How long a request's statement may take before its connection is given up."),
        reader.optional(
            "refcache.database.schema",
            Parsers.matching("[\\w-]{1,63}", "up to 63 letters, digits, _ and -"),
            "The schema of all tables, created if missing. Unset: the connection's current one."),
        reader.read(
            "refcache.embedded.directory", "data", Path::of, "The embedded database's folder."),
        reader.read(
            "nessie.server.default-branch",
            "main",
            Parsers.matching(
                "(?!(?i:HEAD|DETACHED)$|\\p{XDigit}{8,64}$|.*\\.\\.)[A-Za-z][\\w./-]{0,254}(?<![./])",
                "a valid branch name"),
            "The default branch of a new repository."));
  }

  public boolean isEmbedded() {
    return !dataSource.values().containsKey("jdbc.url");
  }
}

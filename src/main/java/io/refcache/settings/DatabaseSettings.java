package io.refcache.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where the repository is kept.
 *
 * @param url null for the embedded database
 */
public record DatabaseSettings(
    @Nullable String url,
    @Nullable String username,
    @Nullable String password,
    int connections,
    Duration replyTimeout,
    @Nullable String schema,
    Path embeddedDirectory,
    String defaultBranch) {
  public static final String URL = "quarkus.datasource.jdbc.url";

  static DatabaseSettings read(SettingsReader reader) {
    String url =
        reader.optional(
            URL, Function.identity(), "A PostgreSQL JDBC URL. Unset: the embedded database.");
    String username =
        reader.optional("quarkus.datasource.username", Function.identity(), "The database role.");
    String password = reader.secret("quarkus.datasource.password", "Its password.");
    Boolean embedded =
        reader.optional(
            "refcache.embedded.enabled",
            Parsers::flag,
            "Whether a missing URL means the embedded database. Unset: yes, except on Kubernetes."
                + " The container image sets `false`.");
    boolean inPod = reader.parse("KUBERNETES_SERVICE_HOST", Function.identity()) != null;
    if (url == null && !(embedded != null ? embedded : !inPod)) {
      reader.problem(
          URL,
          "is required here, because an embedded database in a container would lose its data"
              + " (refcache.embedded.enabled=true allows one)");
    } else if (url == null && username != null) {
      reader.problem(URL, "is missing, although quarkus.datasource.username is set");
    } else if (url != null && !url.startsWith("jdbc:postgresql:")) {
      reader.problem(URL, "must look like jdbc:postgresql://host:5432/database");
    }
    return new DatabaseSettings(
        url,
        username,
        password,
        reader.read(
            "quarkus.datasource.jdbc.max-size",
            "16",
            Parsers.integer(1, 1000),
            "The most connections for requests; commits leave a quarter to reads."
                + " Leases take up to three more."),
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

  /** Without the URL and the password. */
  @Override
  public String toString() {
    return "DatabaseSettings[" + (url == null ? embeddedDirectory : "external") + "]";
  }
}

package io.refcache.server;

import io.quarkus.arc.Unremovable;
import io.quarkus.credentials.CredentialsProvider;
import io.refcache.model.UnavailableException;
import io.refcache.settings.DatabaseSettings;
import io.refcache.settings.Reloader;
import io.refcache.store.postgres.connection.ConnectionPool;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The datasource's credentials provider, which is asked for each new connection. Its name is a
 * folder, such as a mounted Secret, or {@link #FROM_SETTINGS}. It hands out new credentials only
 * once the database has taken them.
 */
@Singleton
@Unremovable
final class DatabaseCredentials implements CredentialsProvider {

  private static final String FROM_SETTINGS = "<settings>";

  private final Provider<Reloader> reloader;
  private volatile @Nullable ConnectionPool pool;
  private volatile Map<String, String> accepted = Map.of();

  DatabaseCredentials(Provider<Reloader> reloader) {
    this.reloader = reloader;
  }

  /** Empty where there is no password to renew: the driver may have other ways to sign in. */
  static Optional<String> nameFor(DatabaseSettings settings) {
    Map<String, String> values = settings.dataSource().values();
    boolean hasPassword = !settings.isEmbedded() && values.containsKey("password");
    return Optional.ofNullable(
        values.getOrDefault("credentials-provider", hasPassword ? FROM_SETTINGS : null));
  }

  void tryThemOn(ConnectionPool connections) {
    pool = connections;
  }

  /** Tries refused credentials again, since the old ones may have stopped working this moment. */
  @Override
  public Map<String, String> getCredentials(String name) {
    try {
      return renew(name);
    } catch (IOException | SQLException e) {
      if (accepted.isEmpty()) {
        throw new UnavailableException("This node cannot read its database's credentials.", e);
      }
      return accepted;
    }
  }

  /** On the caller's thread, so that a lease does not wait for one of Quarkus's workers. */
  @Override
  public Uni<Map<String, String>> getCredentialsAsync(String name) {
    return Uni.createFrom().item(getCredentials(name));
  }

  Map<String, String> accepted() {
    return accepted;
  }

  /** Those on offer, if the database takes them. */
  Map<String, String> renew(String name) throws IOException, SQLException {
    Map<String, String> offered = name.equals(FROM_SETTINGS) ? inSettings() : inFolder(name);
    ConnectionPool connections = pool;
    if (connections != null && !accepted.isEmpty() && !offered.equals(accepted)) {
      connections.tryLogin(offered);
    }
    accepted = offered;
    return offered;
  }

  private Map<String, String> inSettings() {
    Map<String, String> values = reloader.get().current().database().dataSource().values();
    return credentials(values.get("username"), values.getOrDefault("password", ""));
  }

  private static Map<String, String> inFolder(String folder) throws IOException {
    Path username = Path.of(folder, "username");
    return credentials(
        Files.exists(username) ? firstLine(username) : null,
        firstLine(Path.of(folder, "password")));
  }

  private static Map<String, String> credentials(@Nullable String user, String password) {
    return user == null
        ? Map.of(PASSWORD_PROPERTY_NAME, password)
        : Map.of(USER_PROPERTY_NAME, user, PASSWORD_PROPERTY_NAME, password);
  }

  /** Editors add a line end, and some a byte-order mark. */
  private static String firstLine(Path file) throws IOException {
    return Files.readString(file).replace("\uFEFF", "").lines().findFirst().orElse("");
  }
}

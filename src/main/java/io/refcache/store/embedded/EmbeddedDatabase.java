package io.refcache.store.embedded;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A durable PostgreSQL on loopback, with its data in a folder. All who open one folder, in any
 * process, use one server: the first starts it, any of them starts it again if it dies, and the
 * last to close stops it.
 */
public final class EmbeddedDatabase implements AutoCloseable {
  /** Guarded by the class. */
  private static final List<EmbeddedDatabase> OPEN = new ArrayList<>();

  private final Path folder;
  private final SharedServer server;
  private final String password;

  private EmbeddedDatabase(Path folder, SharedServer server, String password) {
    this.folder = folder;
    this.server = server;
    this.password = password;
  }

  /** Whether this build carries PostgreSQL for this system and processor. */
  public static boolean isAvailable() {
    return PostgresPrograms.areBundled();
  }

  /**
   * Blocks until the database in {@code directory} takes connections, creating it if need be.
   *
   * @throws UncheckedIOException with a message for the operator, if it cannot be started
   */
  public static EmbeddedDatabase open(Path directory) {
    return open(directory, directory);
  }

  static synchronized EmbeddedDatabase open(Path directory, Path programsParent) {
    try {
      Path folder = Files.createDirectories(directory).toRealPath();
      var postgres = new PostgresServer(PostgresPrograms.unpack(programsParent), folder, true);
      List<EmbeddedDatabase> others = openOn(folder);
      SharedServer server =
          others.isEmpty() ? SharedServer.join(postgres, folder) : others.get(0).server;
      try {
        var database = new EmbeddedDatabase(folder, server, postgres.password());
        OPEN.add(database);
        return database;
      } catch (IOException e) {
        leaveIfLast(folder, server);
        throw e;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot start the embedded PostgreSQL in " + directory.toAbsolutePath() + ": " + e, e);
    }
  }

  public String url() {
    return "jdbc:postgresql://127.0.0.1:" + server.port() + "/postgres";
  }

  public String username() {
    return PostgresServer.USERNAME;
  }

  public String password() {
    return password;
  }

  /** Stops the server unless others have it open. Further calls do nothing. */
  @Override
  public void close() {
    synchronized (EmbeddedDatabase.class) {
      try {
        if (OPEN.remove(this)) {
          leaveIfLast(folder, server);
        }
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot stop the embedded PostgreSQL in " + folder, e);
      }
    }
  }

  private static void leaveIfLast(Path folder, SharedServer server) throws IOException {
    if (openOn(folder).isEmpty()) {
      server.leave();
    }
  }

  private static List<EmbeddedDatabase> openOn(Path folder) {
    return OPEN.stream().filter(database -> database.folder.equals(folder)).toList();
  }
}

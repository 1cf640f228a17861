package io.refcache.store.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;

/**
 * This process's share in a server that several processes use.
 *
 * <p>Two locks on one file coordinate them. Each user holds a shared lock on one byte, so whoever
 * can lock that byte exclusively is alone. An exclusive lock on another byte is the turn to join,
 * leave or restart. The system drops both when a process dies, so nothing is left to clean up. It
 * also counts them by process, so there must be one instance per folder in a JVM.
 */
final class SharedServer {
  private static final Logger LOG = Logger.getLogger(SharedServer.class);
  private static final int TURN_BYTE = 0;
  private static final int USERS_BYTE = 1;

  /** With their pauses, three rounds of another process's watcher. */
  private static final int JOIN_ATTEMPTS = 30;

  private final PostgresServer server;
  private final FileChannel locks;
  private final FileLock share;
  private final int port;
  private final ScheduledExecutorService watcher =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("embedded-database").setDaemon(true).build());
  private boolean restartFailed;

  private SharedServer(PostgresServer server, FileChannel locks, FileLock share, int port) {
    this.server = server;
    this.locks = locks;
    this.share = share;
    this.port = port;
  }

  static SharedServer join(PostgresServer server, Path folder) throws IOException {
    var locks = FileChannel.open(folder.resolve("users.lock"), CREATE, READ, WRITE);
    try (var ignored = awaitTurnToJoin(server, locks)) {
      // While others use the server, it has to come back on the port that they know.
      Path portFile = folder.resolve("port");
      int wanted =
          isUnused(locks) ? freePort() : Integer.parseInt(Files.readString(portFile).strip());
      int port = server.ensureRunning(wanted);
      Files.writeString(portFile, port + "\n");
      var shared = new SharedServer(server, locks, locks.lock(USERS_BYTE, 1, true), port);
      var unused =
          shared.watcher.scheduleWithFixedDelay(shared::restartIfDead, 1, 1, TimeUnit.SECONDS);
      return shared;
    } catch (IOException | RuntimeException e) {
      locks.close();
      throw e;
    }
  }

  /**
   * Takes the turn at a time when the server runs or has no user. A server that has users but no
   * visible process may be alive in another PID namespace, and a second one would ruin the data. If
   * it is dead, its users restart it.
   */
  private static FileLock awaitTurnToJoin(PostgresServer server, FileChannel locks)
      throws IOException {
    for (int attempt = 0; attempt < JOIN_ATTEMPTS; attempt++) {
      FileLock turn = locks.lock(TURN_BYTE, 1, false);
      if (isUnused(locks) || server.process().isPresent()) {
        return turn;
      }
      turn.release();
      PostgresServer.pause();
    }
    throw new IOException(
        "Another process uses this folder, but its PostgreSQL is not to be seen from here, as when"
            + " containers share the folder. Stop that process, or set quarkus.datasource.jdbc.url.");
  }

  int port() {
    return port;
  }

  /** Gives the share up, and stops the server if it was the last. */
  synchronized void leave() throws IOException {
    watcher.shutdown();
    try (locks;
        var ignored = locks.lock(TURN_BYTE, 1, false)) {
      share.release();
      if (isUnused(locks)) {
        server.stop();
      }
    }
  }

  private synchronized void restartIfDead() {
    try {
      if (!share.isValid() || server.process().isPresent()) {
        return;
      }
      try (var ignored = locks.lock(TURN_BYTE, 1, false)) {
        server.ensureRunning(port);
      }
      restartFailed = false;
      LOG.warn("The embedded PostgreSQL had stopped, and runs again");
    } catch (IOException | RuntimeException e) {
      if (!restartFailed) {
        LOG.error("The embedded PostgreSQL has stopped and does not start; still trying", e);
      }
      restartFailed = true;
    }
  }

  private static boolean isUnused(FileChannel locks) throws IOException {
    try (FileLock alone = locks.tryLock(USERS_BYTE, 1, false)) {
      return alone != null;
    }
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}

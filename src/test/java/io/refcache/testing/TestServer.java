package io.refcache.testing;

import io.refcache.store.embedded.PostgresPrograms;
import io.refcache.store.embedded.PostgresServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.io.file.PathUtils;

/**
 * A real PostgreSQL server on a fixed loopback port. It runs the embedded programs, or those in the
 * folder that REFCACHE_TEST_POSTGRES_BIN names.
 */
public final class TestServer implements AutoCloseable {
  private final PostgresServer server;
  private final int port = Ports.free();
  private final AtomicInteger databases = new AtomicInteger();

  TestServer(boolean durable) {
    server = new PostgresServer(programs(), Reaper.temporaryFolder("postgres"), durable);
    Reaper.stopPostgresAtExit(server.processFile());
    start();
  }

  /** Starts a server, with fsync on, that the calling test may stop and crash. */
  public static TestServer startPrivate() {
    return new TestServer(true);
  }

  /** Where the embedded programs stay unpacked from one test run to the next. */
  public static Path programsCache() {
    return Path.of("target", "postgresql");
  }

  /** A new, empty database on this server. */
  public TestDatabase createDatabase() {
    try {
      var first = new TestDatabase(port, "postgres", PostgresServer.USERNAME, server.password());
      String name = "test" + databases.incrementAndGet();
      first.execute("create database " + name);
      return new TestDatabase(port, name, first.username(), first.password());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Makes it take TLS connections, with a certificate of its own making. Needs openssl. */
  public void enableTls() throws IOException {
    Path data = server.processFile().getParent();
    var openssl =
        new ProcessBuilder(
            Programs.require("openssl").toString(),
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            "/CN=test",
            "-keyout",
            "server.key",
            "-out",
            "server.crt");
    openssl.directory(data.toFile()).start().onExit().join();
    Files.writeString(
        data.resolve("postgresql.auto.conf"), "ssl = on\n", StandardOpenOption.APPEND);
    restart();
  }

  /**
   * Replaces its data with a copy of the primary's, and starts as a standby. Needs pg_basebackup.
   */
  public void follow(TestServer primary) {
    stop();
    Path data = server.processFile().getParent();
    try {
      PathUtils.deleteDirectory(data);
      Programs.run(
          programs().resolve("pg_basebackup").toString(),
          "--pgdata=" + data,
          "--write-recovery-conf",
          "--checkpoint=fast",
          "--dbname=postgresql://%s:%s@127.0.0.1:%d"
              .formatted(PostgresServer.USERNAME, primary.server.password(), primary.port));
      Files.writeString(data.resolveSibling("password"), primary.server.password());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    start();
  }

  public int port() {
    return port;
  }

  /** Starts it again after {@link #stop} or {@link #crash}, and waits until it is ready. */
  public void start() {
    try {
      server.ensureRunning(port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Shuts it down cleanly. */
  public void stop() {
    try {
      server.stop();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends {@code kill -9} to all of its processes. */
  public void crash() {
    try {
      ProcessHandle main = server.process().orElseThrow();
      List<ProcessHandle> children = main.children().toList();
      main.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
      while (server.process().isPresent()) {
        LockSupport.parkNanos(1_000_000);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void restart() {
    stop();
    start();
  }

  @Override
  public void close() {
    stop();
  }

  private static Path programs() {
    String named = System.getenv().getOrDefault("REFCACHE_TEST_POSTGRES_BIN", "");
    try {
      return named.isEmpty() ? PostgresPrograms.unpack(programsCache()) : Path.of(named);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

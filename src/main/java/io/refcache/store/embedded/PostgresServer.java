package io.refcache.store.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * One PostgreSQL server, whose data, password and log are in one folder. It runs detached, so it
 * outlives the process that started it. Callers keep their calls for one folder from overlapping.
 */
public final class PostgresServer {
  public static final String USERNAME = "refcache";

  private static final String LOG = "postgresql.log";
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration ORPHAN_LIMIT = Duration.ofSeconds(30);

  // Lines of postmaster.pid, from PostgreSQL's pidfile.h, counted from zero.
  private static final int PROCESS_LINE = 0;
  private static final int PORT_LINE = 3;
  private static final int STATUS_LINE = 7;

  private final Path programs;
  private final Path folder;
  private final Path data;
  private final Path passwordFile;
  private final boolean durable;

  /**
   * Names a server without touching it.
   *
   * @param programs the folder of {@code initdb} and {@code pg_ctl}
   * @param durable whether writes reach the disk; only throwaway data may do without
   */
  public PostgresServer(Path programs, Path folder, boolean durable) {
    this.programs = programs.toAbsolutePath();
    this.folder = folder.toAbsolutePath();
    this.data = this.folder.resolve("postgresql");
    this.passwordFile = this.folder.resolve("password");
    this.durable = durable;
  }

  /**
   * Creates the data if there is none, starts the server on {@code port} unless it runs, and waits
   * until it takes connections.
   *
   * @return the port that it listens on, which is another if it was running already
   */
  public int ensureRunning(int port) throws IOException {
    if (!Files.exists(data)) {
      create();
    }
    long began = System.nanoTime();
    while (System.nanoTime() - began < START_LIMIT.toNanos()) {
      if (process().isEmpty()) {
        start(port);
      }
      List<String> lines = processFileLines();
      if (lines.size() > STATUS_LINE && lines.get(STATUS_LINE).strip().equals("ready")) {
        return Integer.parseInt(lines.get(PORT_LINE).strip());
      }
      pause();
    }
    throw new IOException("PostgreSQL did not become ready; see " + folder.resolve(LOG));
  }

  /** Ends all sessions, shuts the server down cleanly and waits for that. */
  public void stop() throws IOException {
    if (process().isPresent()) {
      run("pg_ctl", List.of("stop", "--wait", "--mode=fast"));
    }
  }

  /** The server's main process, if it is running. */
  public Optional<ProcessHandle> process() throws IOException {
    List<String> lines = processFileLines();
    if (lines.isEmpty() || !lines.get(PROCESS_LINE).matches("\\d+")) {
      return Optional.empty();
    }
    // After a crash the number may be that of a zombie or, after a reboot, of another program.
    return ProcessHandle.of(Long.parseLong(lines.get(PROCESS_LINE)))
        .filter(process -> process.info().command().filter(PostgresServer::isPostgres).isPresent());
  }

  public String password() throws IOException {
    return Files.readString(passwordFile).strip();
  }

  /** The file whose first line is the number of the server's main process. */
  public Path processFile() {
    return data.resolve("postmaster.pid");
  }

  private static boolean isPostgres(String command) {
    return Path.of(command).getFileName().toString().startsWith("postgres");
  }

  private void create() throws IOException {
    writePassword();
    // The rename keeps an interrupted first start from leaving half a database behind.
    Path partial = Files.createTempDirectory(folder, "postgresql.partial");
    var arguments =
        new ArrayList<>(
            List.of(
                "--pgdata=" + partial,
                "--username=" + USERNAME,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--no-locale"));
    if (!durable) {
      arguments.add("--no-sync");
    }
    try {
      run("initdb", arguments);
    } catch (IOException e) {
      partial.toFile().delete(); // initdb empties it when it fails.
      throw e;
    }
    Files.move(partial, data, StandardCopyOption.ATOMIC_MOVE);
  }

  private void writePassword() throws IOException {
    Files.deleteIfExists(passwordFile);
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.createFile(
          passwordFile,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    byte[] secret = new byte[24];
    new SecureRandom().nextBytes(secret);
    Files.writeString(
        passwordFile,
        HexFormat.of().formatHex(secret) + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.WRITE,
        StandardOpenOption.SYNC);
  }

  private void start(int port) throws IOException {
    // PostgreSQL would take any process with the old number for itself. Its shared memory segment
    // still keeps it from starting beside the sessions of a killed server, which end by themselves.
    boolean crashed = Files.deleteIfExists(processFile());
    // Given here, these win over the files in the data folder.
    String options =
        String.join(
            " -c ",
            "-p " + port,
            "listen_addresses=127.0.0.1",
            "unix_socket_directories=",
            "max_connections=300",
            "synchronous_commit=on",
            "fsync=" + durable);
    String wait = "--timeout=" + START_LIMIT.toSeconds();
    long began = System.nanoTime();
    while (true) {
      try {
        run("pg_ctl", List.of("start", "--wait", wait, "--log=" + LOG, "-o", options));
        return;
      } catch (IOException e) {
        if (!crashed || System.nanoTime() - began > ORPHAN_LIMIT.toNanos()) {
          throw new IOException(e.getMessage() + "\nThe log is " + folder.resolve(LOG), e);
        }
        pause();
      }
    }
  }

  private List<String> processFileLines() throws IOException {
    try {
      return new String(Files.readAllBytes(processFile()), UTF_8).lines().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  private void run(String program, List<String> arguments) throws IOException {
    var command = new ArrayList<String>();
    if (System.getProperty("user.name").equals("root")
        && System.getProperty("os.name").equals("Linux")) {
      // PostgreSQL refuses root. In a user namespace it is nobody, and still owns root's files.
      command.addAll(List.of("unshare", "--user"));
    }
    command.add(programs.resolve(program).toString());
    command.addAll(arguments);
    // A file, since the server would keep a pipe open.
    Path output = folder.resolve("last-command.log");
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    // pg_ctl puts its arguments through a shell, but not this.
    builder.environment().put("PGDATA", data.toString());
    builder.environment().put("LC_ALL", "C");
    if (builder.start().onExit().join().exitValue() != 0) {
      throw new IOException(
          program + " failed: " + new String(Files.readAllBytes(output), UTF_8).strip());
    }
  }

  static void pause() throws InterruptedIOException {
    try {
      Thread.sleep(100);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for PostgreSQL");
    }
  }
}

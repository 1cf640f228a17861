package io.refcache.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Cleans up after this JVM however it ends, {@code kill -9} included: a shell waits for the end of
 * a pipe that only this JVM holds open.
 */
public final class Reaper {
  /** Keeps the pipes from being collected, which would close them. */
  private static final Set<Process> WAITING = ConcurrentHashMap.newKeySet();

  private static final Path SCRATCH = createScratch();

  private Reaper() {}

  /** Starts a process that is killed when this JVM ends. */
  public static Process start(ProcessBuilder builder) {
    String program = builder.command().get(0);
    if (!program.contains("/")) {
      Programs.require(program);
    }
    try {
      Process process = builder.start();
      Process shell = afterExit("kill -KILL \"$1\"", Long.toString(process.pid()));
      var unused = process.onExit().thenRun(() -> dismiss(shell));
      return process;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new folder that is deleted when this JVM ends. */
  public static Path temporaryFolder(String prefix) {
    try {
      return Files.createTempDirectory(SCRATCH, prefix);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Stops the PostgreSQL whose {@code postmaster.pid} this is, if it runs when this JVM ends. */
  public static void stopPostgresAtExit(Path processFile) {
    afterExit("kill -QUIT \"$(head -n 1 \"$1\")\"", processFile.toString());
  }

  /** Runs a shell's {@code script}, with {@code argument} as $1, when this JVM ends. */
  public static void runAtExit(String script, String argument) {
    afterExit(script, argument);
  }

  private static Path createScratch() {
    try {
      Path folder = Files.createTempDirectory("refcache-test");
      // The pause lets the other shells read their files, and the servers end.
      afterExit("sleep 2; rm -rf \"$1\"", folder.toString());
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Process afterExit(String script, String argument) {
    try {
      Process shell =
          new ProcessBuilder("sh", "-c", "trap '' HUP INT TERM; read _; " + script, "sh", argument)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      WAITING.add(shell);
      return shell;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void dismiss(Process shell) {
    // Through the handle, since Process would also close the pipe.
    shell.toHandle().destroyForcibly();
    var unused = shell.onExit().thenRun(() -> WAITING.remove(shell));
  }
}

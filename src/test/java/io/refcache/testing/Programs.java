package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds the programs that some tests need beyond a JDK. */
public final class Programs {
  private Programs() {}

  /** Looks on the PATH, in /usr/sbin and in {@code otherFolders}. */
  public static Optional<Path> find(String name, String... otherFolders) {
    String path = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
    return Stream.concat(Arrays.stream(path.split(File.pathSeparator)), Arrays.stream(otherFolders))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** As {@link #find}; without the program the test is skipped or, with CI=true, fails. */
  public static Path require(String name, String... otherFolders) {
    return require(name, find(name, otherFolders));
  }

  /** The same, for a program that was looked for in another way. */
  public static Path require(String name, Optional<Path> found) {
    if (found.isPresent()) {
      return found.get();
    }
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(name + " is not installed, and CI must not skip its tests");
    }
    throw new TestAbortedException(name + " is not installed");
  }

  /** The launcher of the running JVM. */
  public static Path java() {
    return Path.of(System.getProperty("java.home"), "bin", "java");
  }

  /** Runs a program to its end, and fails with its output unless it succeeds. */
  public static void run(String... command) {
    try {
      Process process = Reaper.start(new ProcessBuilder(command).redirectErrorStream(true));
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(command[0] + " failed: " + output);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A running or finished program, with all that it printed. */
record Command(Process process, Path outputFile) implements AutoCloseable {
  private static final Path FOLDER = Reaper.temporaryFolder("commands");

  static Command start(String program, String... arguments) {
    return start(Map.of(), program, List.of(arguments));
  }

  /** The program sees only {@code environment}, and so nobody's clusters, proxies or settings. */
  static Command start(Map<String, String> environment, String program, List<String> arguments) {
    var line = new ArrayList<>(List.of(Programs.require(program).toString()));
    line.addAll(arguments);
    Path output = file("");
    var builder =
        new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().clear();
    builder.environment().put("HOME", FOLDER.toString());
    builder.environment().putAll(environment);
    return new Command(Reaper.start(builder), output);
  }

  /** A temporary file to hand to a program. */
  static Path file(String content) {
    try {
      return Files.writeString(Files.createTempFile(FOLDER, "file", ".yaml"), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String output() {
    return read(outputFile);
  }

  /** Waits for exit code 0, and returns the output. */
  String succeeds() {
    assertThat(awaitExit()).as(this::output).isZero();
    return output();
  }

  /** Waits for another exit code, and returns the output. */
  String fails() {
    assertThat(awaitExit()).as(this::output).isNotZero();
    return output();
  }

  int awaitExit() {
    process.onExit().completeOnTimeout(process, 5, TimeUnit.MINUTES).join();
    assertThat(process.isAlive()).as(() -> "still running: " + output()).isFalse();
    return process.exitValue();
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
    awaitExit();
  }
}

package io.refcache.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A program that has run to its end. */
record Finished(int status, String output, String errors) {
  /** The deadline leaves time for a build that downloads its libraries. */
  static Finished run(String program, String... arguments) {
    var line = new ArrayList<>(List.of(Programs.require(program).toString()));
    line.addAll(List.of(arguments));
    Path folder = Reaper.temporaryFolder("output");
    Path output = folder.resolve("output");
    Path errors = folder.resolve("errors");
    Process process =
        Reaper.start(
            new ProcessBuilder(line)
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile()));
    process.onExit().completeOnTimeout(process, 20, TimeUnit.MINUTES).join();
    assertThat(process.isAlive()).as("%s is still running", line).isFalse();
    try {
      return new Finished(process.exitValue(), Files.readString(output), Files.readString(errors));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

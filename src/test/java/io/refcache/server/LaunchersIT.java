package io.refcache.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Reaper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the scripts hand to a Java that only prints its arguments and variables. */
class LaunchersIT {
  @TempDir Path home;
  @TempDir Path elsewhere;

  @BeforeEach
  void install() throws IOException {
    write("run", Files.readString(Path.of("run")));
    write("bin/refcache", Files.readString(Path.of("src/main/dist/refcache")));
    write("app/java.sh", Files.readString(Path.of("src/main/dist/java.sh")));
    write("src/main/dist/java.sh", Files.readString(Path.of("src/main/dist/java.sh")));
    write("pom.xml", "");
    write("target/quarkus-app/quarkus-run.jar", "");
    write("jdk/bin/java", "#!/bin/sh\necho \"java $*\"\nenv\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"run", "bin/refcache"})
  void aNodeGetsEveryVariableAndExitsWhenOutOfMemory(String launcher) throws IOException {
    assertThat(launch(home, launcher))
        .contains("\nnessie_server_authorization_rules_a_b=ref == '*' \"$(x)\" \\\n  && true\n")
        .contains("java -XX:+ExitOnOutOfMemoryError -Da=* -jar ")
        .doesNotContain("QUARKUS_HTTP_PORT");
    assertThat(launch(home, launcher, "verify")).startsWith("java -Da=* -jar ");
  }

  @Test
  void aNumberPicksThePorts() throws IOException {
    assertThat(launch(home, "run", "2")).contains("QUARKUS_HTTP_PORT=19121", "ExitOnOutOfMemory");
  }

  @Test
  void aSettingsFileThatWouldBePassedOverStopsTheStart() throws IOException {
    write("config/application.properties", "");
    assertThat(launch(elsewhere, "bin/refcache")).contains("would not be read");
    assertThat(launch(elsewhere, "bin/refcache", "--version")).startsWith("java ");
    assertThat(launch(elsewhere, "run")).startsWith("java ");

    Files.createFile(
        Files.createDirectory(elsewhere.resolve("config")).resolve("application.properties"));
    assertThat(launch(elsewhere, "bin/refcache")).startsWith("java ");
    assertThat(launch(elsewhere, "run")).contains("would not be read");
  }

  private String launch(Path folder, String launcher, String... arguments) throws IOException {
    var command = new ArrayList<>(List.of(home.resolve(launcher).toString()));
    command.addAll(List.of(arguments));
    var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("JAVA_HOME", home.resolve("jdk").toString());
    builder.environment().put("JAVA_OPTS", "-Da=*");
    builder
        .environment()
        .put("nessie.server.authorization.rules.a-b", "ref == '*' \"$(x)\" \\\n  && true");
    return new String(Reaper.start(builder).getInputStream().readAllBytes(), UTF_8);
  }

  private void write(String name, String text) throws IOException {
    Path file = home.resolve(name);
    Files.createDirectories(file.getParent());
    Files.setPosixFilePermissions(
        Files.writeString(file, text), PosixFilePermissions.fromString("rwx------"));
  }
}

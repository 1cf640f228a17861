package io.refcache.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The real Nessie server as a process on loopback, to compare against. */
public final class NessieProcess implements AutoCloseable {
  public static final String VERSION = "0.99.0";

  /** Names the home of a Java 21 or later, where none is found without help. */
  private static final String JAVA_VARIABLE = "NESSIE_JAVA_HOME";

  private static final int OLDEST_JAVA = 21;
  private static final Pattern JAVA_VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");
  private static final Path DIRECTORY = Path.of("target", "nessie").toAbsolutePath();

  private final Process process;
  private final URI root;
  private final Path log;

  private NessieProcess(Process process, URI root, Path log) {
    this.process = process;
    this.root = root;
    this.log = log;
  }

  /** A {@code java} that can run Nessie: the named one, this one, or one under /usr/lib/jvm. */
  private static Optional<Path> findJava() {
    String named = System.getenv(JAVA_VARIABLE);
    Stream<Path> homes = named == null ? installedHomes() : Stream.of(Path.of(named));
    return homes.filter(NessieProcess::isNewEnough).map(h -> h.resolve("bin/java")).findFirst();
  }

  /** Settings that put Nessie's store on PostgreSQL. Without them it is in memory. */
  public static Map<String, String> onPostgres(String jdbcUrl, String user, String password) {
    return Map.of(
        "nessie.version.store.type", "JDBC2",
        "nessie.version.store.persist.jdbc.datasource", "postgresql",
        "quarkus.datasource.postgresql.jdbc.url", jdbcUrl,
        "quarkus.datasource.postgresql.username", user,
        "quarkus.datasource.postgresql.password", password);
  }

  /**
   * Starts Nessie without waiting for it, fetching it through Maven first if need be.
   *
   * @param address a loopback address. Peers need one each, other than 127.0.0.1, because they must
   *     share a management port number.
   */
  public static NessieProcess launch(
      String address, int port, int managementPort, Map<String, String> settings) {
    Path java =
        Programs.require(
            "Java 21 or later, for Nessie",
            "micromamba install -c conda-forge openjdk, and set " + JAVA_VARIABLE + " to its home",
            NessieProcess::findJava);
    var all = new HashMap<String, String>();
    all.put("quarkus.http.host", address);
    all.put("quarkus.http.port", Integer.toString(port));
    all.put("quarkus.management.host", address);
    all.put("quarkus.management.port", Integer.toString(managementPort));
    all.put("quarkus.otel.sdk.disabled", "true");
    all.put("quarkus.http.access-log.enabled", "false");
    all.putAll(settings);

    // These runs are short, so a quick start counts for more than peak speed.
    var command =
        new ArrayList<>(
            List.of(java.toString(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx768m"));
    all.forEach((name, value) -> command.add("-D" + name + "=" + value));
    try {
      command.addAll(List.of("-jar", Forks.inTurn(NessieProcess::fetch).toString()));
      Path log = Files.createTempFile(DIRECTORY, "nessie-", ".log");
      Process process =
          Reaper.start(
              new ProcessBuilder(command)
                  .directory(DIRECTORY.toFile())
                  .redirectErrorStream(true)
                  .redirectOutput(log.toFile()));
      return new NessieProcess(process, URI.create("http://" + address + ":" + port + "/"), log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Blocks until the API answers. */
  public NessieProcess awaitReady() {
    await("Nessie, logging to " + log)
        .atMost(Duration.ofMinutes(2))
        .failFast("Nessie ended; see " + log, () -> !process.isAlive())
        .ignoreExceptionsInstanceOf(IOException.class)
        .until(
            () -> {
              var call = (HttpURLConnection) root.resolve("api/v2/config").toURL().openConnection();
              return call.getResponseCode() == 200;
            });
    return this;
  }

  /** The server's root, with a trailing slash. The API is under {@code api/v2}. */
  public URI root() {
    return root;
  }

  /** Kills the process and waits for its end. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static Path fetch() throws IOException {
    Path jar = DIRECTORY.resolve("nessie-quarkus-" + VERSION + "-runner.jar");
    if (Files.exists(jar)) {
      return jar;
    }
    Path log = Files.createDirectories(DIRECTORY).resolve("fetch.log");
    Process maven =
        new ProcessBuilder(
                "./mvnw",
                "-B",
                "-q",
                "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy",
                "-Dartifact=org.projectnessie.nessie:nessie-quarkus:" + VERSION + ":jar:runner",
                "-DoutputDirectory=" + DIRECTORY)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    if (maven.onExit().join().exitValue() != 0) {
      throw new IOException("Maven could not fetch Nessie:\n" + Files.readString(log));
    }
    return jar;
  }

  private static Stream<Path> installedHomes() {
    var homes = new ArrayList<>(List.of(Path.of(System.getProperty("java.home"))));
    Path installed = Path.of("/usr/lib/jvm");
    if (Files.isDirectory(installed)) {
      try (Stream<Path> listed = Files.list(installed)) {
        listed.sorted().forEach(homes::add);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return homes.stream();
  }

  private static boolean isNewEnough(Path home) {
    try {
      var version = JAVA_VERSION.matcher(Files.readString(home.resolve("release")));
      return version.find() && Integer.parseInt(version.group(1)) >= OLDEST_JAVA;
    } catch (IOException notAJavaHome) {
      return false;
    }
  }
}

package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;

/**
 * The packaged service as a real process on free loopback ports. Its ports, folder and log stay the
 * same across restarts; changed settings apply from the next start.
 */
public final class NodeProcess implements AutoCloseable {
  public static final String SERVICE_NAMES =
      "nessie.version.store.persist.cache-invalidations.service-names";
  public static final String VALID_TOKENS =
      "nessie.version.store.persist.cache-invalidations.valid-tokens";

  private static final Duration MAX_WAIT = Duration.ofSeconds(90);

  /** The tests start many JVMs. ArchiveIT runs one as users do, with its classes verified. */
  private static final List<String> QUICK_START =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-Xms128m",
          "-Xmx512m",
          "-XX:+UnlockDiagnosticVMOptions",
          "-XX:-BytecodeVerificationRemote");

  private final int port = Ports.free();
  private final int managementPort = Ports.free();
  private final Path folder = Reaper.temporaryFolder("node");
  private final Map<String, String> settings = new HashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private final List<String> jvmOptions = new ArrayList<>(QUICK_START);
  private Path jar = packagedJar();
  private volatile Process process;
  private TestClient management = new TestClient("http://127.0.0.1:" + managementPort);

  /** A node, not yet started, that is given no database. */
  public NodeProcess() {
    set("quarkus.http.port", port).set("quarkus.management.port", managementPort);
  }

  /** A node, not yet started, on {@code database}. */
  public NodeProcess(TestDatabase database) {
    this();
    settings.putAll(database.settings());
  }

  public static Path packagedJar() {
    return Path.of(System.getProperty("refcache.jar", "target/quarkus-app/quarkus-run.jar"))
        .toAbsolutePath();
  }

  /** Making it takes as long as it saves in ten starts, so only a whole run gains. */
  private static Path classArchive() {
    Path archive = packagedJar().resolveSibling("classes.jsa");
    if (!Files.exists(archive)) {
      var builder =
          new ProcessBuilder("src/main/dist/archive-classes", archive.getParent().toString());
      builder
          .redirectError(ProcessBuilder.Redirect.INHERIT)
          .environment()
          .put("JAVA_HOME", System.getProperty("java.home"));
      if (Reaper.start(builder).onExit().join().exitValue() != 0) {
        throw new IllegalStateException("archive-classes failed");
      }
    }
    return archive;
  }

  /** Starts the nodes at the same time and waits until all are ready. */
  public static void startAll(NodeProcess... nodes) {
    Arrays.stream(nodes).forEach(NodeProcess::launch);
    Arrays.stream(nodes).forEach(NodeProcess::awaitReady);
  }

  public NodeProcess set(String setting, Object value) {
    settings.put(setting, value.toString());
    return this;
  }

  public NodeProcess environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Adds options after the quick-start ones, which they can thus override. */
  public NodeProcess jvmOptions(String... options) {
    jvmOptions.addAll(List.of(options));
    return this;
  }

  public NodeProcess jar(Path otherJar) {
    jar = otherJar.toAbsolutePath();
    return this;
  }

  /** Starts the process, with any command-line arguments, and does not wait. */
  public NodeProcess launch(String... arguments) {
    if (isAlive()) {
      throw new IllegalStateException(this + " is running already");
    }
    var command = new ArrayList<>(List.of(Programs.java().toString()));
    command.addAll(jvmOptions);
    if (System.getenv("CI") != null && jar.equals(packagedJar())) {
      command.addAll(
          List.of(
              "-XX:SharedArchiveFile=" + Forks.inTurn(NodeProcess::classArchive),
              "-Xlog:cds*=off"));
    }
    settings.forEach((name, value) -> command.add("-D" + name + "=" + value));
    command.addAll(List.of("-jar", jar.toString()));
    command.addAll(List.of(arguments));
    var builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(folder.resolve("node.log").toFile()));
    // The settings of whoever runs the tests are not the node's.
    builder
        .environment()
        .keySet()
        .removeIf(n -> n.matches("(REFCACHE|NESSIE|QUARKUS|KUBERNETES)_.*"));
    builder.environment().putAll(environment);
    process = Reaper.start(builder);
    return this;
  }

  public NodeProcess start() {
    return launch().awaitReady();
  }

  public NodeProcess awaitReady() {
    return await("ready", () -> management().get("/q/health/ready").status() == 200);
  }

  public NodeProcess awaitCaching() {
    return await("caching", () -> metric("refcache_caching") == 1);
  }

  /** Waits for the process to end, and returns its exit code. */
  public int awaitExit() {
    if (process
        .onExit()
        .completeOnTimeout(process, MAX_WAIT.toSeconds(), TimeUnit.SECONDS)
        .join()
        .isAlive()) {
      throw new AssertionError(this + " did not end. Its log:\n" + log());
    }
    return process.exitValue();
  }

  /** Shuts it down cleanly, with SIGTERM, and waits. */
  public void stop() {
    process.destroy();
    awaitExit();
  }

  /** Sends {@code kill -9} and waits. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  /** Sends SIGSTOP. */
  public void freeze() {
    signal("STOP");
  }

  /** Sends SIGCONT. */
  public void thaw() {
    signal("CONT");
  }

  /** Stops it cleanly if it is running, and starts it. */
  public NodeProcess restart() {
    stop();
    return start();
  }

  public boolean isAlive() {
    return process != null && process.isAlive();
  }

  public long pid() {
    return process.pid();
  }

  public int port() {
    return port;
  }

  public int managementPort() {
    return managementPort;
  }

  /** Its working directory. */
  public Path folder() {
    return folder;
  }

  /** The root of the public port, with no slash at the end. */
  public String url() {
    return "http://127.0.0.1:" + port;
  }

  public String apiUrl() {
    return url() + "/api/v2";
  }

  public TestClient api() {
    return new TestClient(apiUrl());
  }

  public TestClient management() {
    return management;
  }

  /** For a node whose management port has a certificate. */
  public NodeProcess managedOver(SSLContext tls) {
    management = new TestClient("https://127.0.0.1:" + managementPort).withTls(tls);
    return this;
  }

  /**
   * The sum of the series of a Prometheus metric that have the given labels, each written as {@code
   * cache=refs}. Fails if there is none, so that a wrong name does not pass for a zero.
   */
  public double metric(String name, String... labels) {
    List<String> wanted =
        Arrays.stream(labels).map(label -> label.replaceFirst("=", "=\"") + "\"").toList();
    return management()
        .withHeader("Accept", "text/plain")
        .get("/q/metrics")
        .ok()
        .body()
        .lines()
        .filter(line -> line.startsWith(name + " ") || line.startsWith(name + "{"))
        .filter(line -> wanted.stream().allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
        .reduce(Double::sum)
        .orElseThrow(() -> new AssertionError(this + " has no metric " + name + wanted));
  }

  /** All that it has printed, over all of its starts. */
  public String log() {
    try {
      return new String(Files.readAllBytes(folder.resolve("node.log")), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    if (isAlive()) {
      kill();
    }
  }

  @Override
  public String toString() {
    return "The node on port " + port;
  }

  private NodeProcess await(String state, BooleanSupplier reached) {
    long began = System.nanoTime();
    UncheckedIOException noAnswer = null;
    while (isAlive() && System.nanoTime() - began < MAX_WAIT.toNanos()) {
      try {
        if (reached.getAsBoolean()) {
          return this;
        }
      } catch (UncheckedIOException e) {
        noAnswer = e;
      }
      LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    }
    throw new AssertionError(this + " is not " + state + ". Its log:\n" + log(), noAnswer);
  }

  private void signal(String name) {
    try {
      var kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + pid()).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(this + " did not take SIG" + name);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One {@code redis-server} that saves nothing, on a port that stays the same across restarts. */
public final class RedisProcess implements TestRedis {
  private final Path program = Programs.require("redis-server");
  private final int port = Ports.free();
  private final Path folder = Reaper.temporaryFolder("redis");
  private final List<String> arguments;
  private Process process;

  /** Starts it with further arguments, such as {@code "--maxmemory", "1mb"}. */
  public RedisProcess(String... arguments) {
    this.arguments = List.of(arguments);
    start();
  }

  public int port() {
    return port;
  }

  /** As {@code 127.0.0.1:port}. */
  public String address() {
    return "127.0.0.1:" + port;
  }

  @Override
  public Map<String, String> settings() {
    return TestRedis.settingsOf("standalone", servers());
  }

  @Override
  public List<RedisProcess> servers() {
    return List.of(this);
  }

  /** Starts it, empty, and waits until it answers. */
  public void start() {
    // A sentinel insists on a file, and takes its name first.
    var command = new ArrayList<>(List.of(program.toString(), "redis.conf"));
    command.addAll(List.of("--bind", "127.0.0.1", "--port", Integer.toString(port)));
    command.addAll(arguments);
    try {
      Files.writeString(folder.resolve("redis.conf"), "save \"\"\nrepl-diskless-sync-delay 0\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    process =
        Reaper.start(
            new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("redis.log").toFile()));
    awaitReply("PONG|NOAUTH", "ping");
  }

  /** What {@code redis-cli} prints for a command, errors included. */
  public String cli(String... words) {
    var command = new ArrayList<>(List.of(Programs.require("redis-cli").toString()));
    command.addAll(List.of("-h", "127.0.0.1", "-p", Integer.toString(port)));
    command.addAll(List.of(words));
    return run(new ProcessBuilder(command), false);
  }

  /** Repeats a command until {@code pattern} is found in its reply. */
  public void awaitReply(String pattern, String... words) {
    await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(25))
        .atMost(Duration.ofSeconds(30))
        .until(
            () -> {
              if (!isAlive()) {
                throw new IllegalStateException(Files.readString(folder.resolve("redis.log")));
              }
              return cli(words);
            },
            reply -> reply.matches("(?s).*(" + pattern + ").*"));
  }

  /** Makes the manual's ACL user, and shuts out all others, {@link #cli} included. */
  public void admitOnly(String user, String password) {
    String rights = "~refcache:* +@all -@dangerous +role";
    var words = new ArrayList<>(List.of("acl", "setuser", user, "on", ">" + password));
    words.addAll(List.of(rights.split(" ")));
    assertThat(cli(words.toArray(String[]::new))).isEqualTo("OK");
    assertThat(cli("acl", "setuser", "default", "off")).isEqualTo("OK");
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends {@code kill -9} and waits. */
  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Sends SIGSTOP: its sockets stay open, and nothing is answered. */
  public void freeze() {
    run(new ProcessBuilder("sh", "-c", "kill -STOP " + process.pid()), true);
  }

  public void thaw() {
    run(new ProcessBuilder("sh", "-c", "kill -CONT " + process.pid()), true);
  }

  /** Runs a program for three minutes at most, and returns what it printed. */
  static String run(ProcessBuilder builder, boolean mustSucceed) {
    try {
      Path output = Files.createTempFile("redis-cli", ".txt");
      Process child = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
      boolean ended =
          !child.onExit().completeOnTimeout(child, 3, TimeUnit.MINUTES).join().isAlive();
      if (!ended) {
        child.descendants().forEach(ProcessHandle::destroyForcibly);
        child.destroyForcibly();
      }
      String text = new String(Files.readAllBytes(output), UTF_8).strip();
      Files.delete(output);
      if (!ended || (mustSucceed && child.exitValue() != 0)) {
        throw new AssertionError(builder.command() + " failed:\n" + text);
      }
      return text;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

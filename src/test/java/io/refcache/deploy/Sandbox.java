package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What stands in for a container where there is no engine: a process under bubblewrap with a
 * read-only root, a user id of its own and the cluster's name server. This machine's /usr and JDK
 * play the base image. The network is this machine's too, so callers bind to loopback.
 */
final class Sandbox {
  private static final String JAVA_HOME = System.getProperty("java.home");

  private final List<String> options =
      new ArrayList<>(List.of("--unshare-user", "--die-with-parent", "--dev", "/dev"));
  private final Map<String, String> environment =
      new HashMap<>(Map.of("PATH", JAVA_HOME + "/bin:/usr/bin:/usr/sbin"));
  private List<String> entryPoint = List.of();

  Sandbox(StubDns dns) {
    String javaSettings = "/etc/java-%d-openjdk".formatted(Runtime.version().feature());
    for (String path :
        List.of(
            "/usr",
            "/lib",
            "/lib64",
            "/proc",
            "/etc/ssl",
            "/etc/alternatives",
            JAVA_HOME,
            javaSettings)) {
      options.addAll(List.of("--ro-bind-try", path, path));
    }
    file("/etc/resolv.conf", dns.resolverConfiguration());
    file("/etc/hosts", "127.0.0.1 localhost pod\n");
    options.addAll(List.of("--unshare-uts", "--hostname", "pod"));
  }

  /** Follows docker/Dockerfile, and fails on an instruction whose effect it cannot reproduce. */
  static Sandbox ofImage(StubDns dns) {
    return ofImage(dns, Path.of(""), "docker/Dockerfile");
  }

  /** The same for the last stage of a Dockerfile in a checkout, which must have been built. */
  static Sandbox ofImage(StubDns dns, Path checkout, String dockerfile) {
    var sandbox = new Sandbox(dns);
    Path directory = Path.of("/");
    String text = Command.read(checkout.resolve(dockerfile));
    for (String line :
        text.substring(text.lastIndexOf("\nFROM")).replace("\\\n", "").lines().toList()) {
      List<String> words = List.of(line.split(" +"));
      switch (words.get(0)) {
        case "", "#", "ARG", "FROM", "LABEL", "EXPOSE" -> {}
        // It only makes the start quicker. ArchiveIT runs it.
        case "RUN" -> assertThat(line).isEqualTo("RUN ./archive-classes");
        case "WORKDIR" -> {
          directory = Path.of(words.get(1));
          sandbox.options.addAll(List.of("--chdir", words.get(1)));
        }
        case "COPY" -> {
          Path target = directory.resolve(words.get(words.size() - 1));
          if (words.get(1).equals("--from=helm")) {
            sandbox.folder(target.resolve("helm").normalize().toString(), Programs.require("helm"));
          } else {
            words
                .subList(1, words.size() - 1)
                .forEach(source -> sandbox.copy(checkout, source, target));
          }
        }
        case "ENV" -> {
          String[] variable = words.get(1).split("=", 2);
          sandbox.variable(variable[0], variable[1]);
        }
        case "USER" -> {
          String[] ids = words.get(1).split(":", 2);
          sandbox.options.addAll(List.of("--uid", ids[0], "--gid", ids[1]));
        }
        case "ENTRYPOINT" ->
            sandbox.entryPoint = Release.strings(Release.parse(line.substring(line.indexOf('['))));
        default -> throw new AssertionError("Unknown instruction: " + line);
      }
    }
    return sandbox.variable("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Xmx512m");
  }

  Sandbox variable(String name, String value) {
    environment.put(name, value);
    return this;
  }

  Sandbox file(String path, String content) {
    options.addAll(List.of("--ro-bind", Command.file(content).toString(), path));
    return this;
  }

  Sandbox writable(String path) {
    options.addAll(List.of("--tmpfs", path));
    return this;
  }

  Sandbox folder(String path, Path source) {
    options.addAll(List.of("--ro-bind", source.toString(), path));
    return this;
  }

  Sandbox writable(String path, Path source) {
    options.addAll(List.of("--bind", source.toString(), path));
    return this;
  }

  /** Runs the entry point, if there is one, followed by {@code arguments}. */
  Command start(List<String> arguments) {
    var line = new ArrayList<>(options);
    line.addAll(List.of("--remount-ro", "/"));
    line.addAll(entryPoint);
    line.addAll(arguments);
    return Command.start(environment, "bwrap", line);
  }

  private void copy(Path checkout, String source, Path target) {
    Path from =
        checkout.equals(Path.of(""))
            ? Path.of(
                source.replace(
                    "target/quarkus-app", NodeProcess.packagedJar().getParent().toString()))
            : checkout.resolve(source);
    Path to = source.endsWith("/") ? target : target.resolve(from.getFileName());
    options.addAll(
        List.of("--ro-bind", from.toAbsolutePath().toString(), to.normalize().toString()));
  }
}

package io.refcache.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * Finds the programs that some tests need beyond a JDK and a Unix shell. Without one, the test is
 * skipped or, with CI=true, fails. {@link SkippedTests} notes who asked, so ask in every test class
 * and keep no answer for the next.
 */
public final class Programs {
  /** Set by .ci/without-programs. No optional program is found then, wherever it lies. */
  private static final boolean HIDDEN = System.getenv("REFCACHE_TEST_HIDE_PROGRAMS") != null;

  private static final Set<String> IN_EVERY_UNIX = Set.of("sh", "cp", "sleep", "tar");

  private Programs() {}

  /** Looks on the PATH and in /usr/sbin. */
  public static Path require(String name) {
    return IN_EVERY_UNIX.contains(name)
        ? find(name).orElseThrow()
        : require(name, remedy(name), () -> find(name));
  }

  /** For what is looked for in another way. */
  public static <T> T require(String what, String remedy, Supplier<Optional<T>> search) {
    SkippedTests.noteNeed();
    Optional<T> found = HIDDEN ? Optional.empty() : search.get();
    if (found.isPresent()) {
      return found.get();
    }
    String message = "No " + what + ": " + remedy;
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError("CI must not skip tests. " + message);
    }
    throw new TestAbortedException(message);
  }

  private static Optional<Path> find(String name) {
    String path = System.getenv().getOrDefault("PATH", "") + File.pathSeparator + "/usr/sbin";
    return Stream.of(path.split(File.pathSeparator))
        .map(folder -> Path.of(folder, name))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  private static String remedy(String name) {
    String conda = "micromamba install -c conda-forge ";
    return switch (name) {
      case "minio" -> conda + "minio-server";
      case "helm" -> conda + "kubernetes-helm";
      case "kubectl" -> conda + "kubernetes-client";
      case "kubelet", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kube-proxy" ->
          conda + "kubernetes-server";
      case "etcd", "coredns", "docker-compose" -> conda + name;
      case "containerd", "runc", "ptp", "nft" -> "run .ci/install-deployment-tools";
      case "pyiceberg-python" ->
          "link that name to a Python that has pyiceberg, pyarrow, boto3 and s3fs";

      case "chromedriver" -> "apt install chromium-driver";
      case "promtool" -> "apt install prometheus";
      case "redis-cli" -> "apt install redis-tools";
      case "unshare" -> "apt install util-linux";
      default -> "apt install " + name;
    };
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

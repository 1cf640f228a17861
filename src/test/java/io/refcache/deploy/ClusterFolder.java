package io.refcache.deploy;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.refcache.testing.Programs;
import io.refcache.testing.Reaper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The folder of {@code src/test/cluster/cluster}, with this checkout's release built and loaded. It
 * is the one that REFCACHE_TEST_CLUSTER names, or that of a new cluster, which ends with this JVM.
 */
final class ClusterFolder {
  private static final String SCRIPT = "src/test/cluster/cluster";
  private static final String GIVEN = System.getenv("REFCACHE_TEST_CLUSTER");
  private static final int NO_KUBELET = 3;
  static final Path FOLDER =
      GIVEN != null
          ? Path.of(GIVEN)
          : Path.of(
              System.getProperty("java.io.tmpdir"),
              "refcache-cluster-" + ProcessHandle.current().pid());

  private static Command start;
  private static Command images;

  private ClusterFolder() {}

  /** Skips the test, in CI too, on a machine that cannot run a kubelet. */
  static void require() {
    Stream.of("kubectl", "helm", "buildah", "minio", "redis-server", "haproxy", "pyiceberg-python")
        .forEach(Programs::require);
    Programs.require(
        "PostgreSQL of Debian",
        "apt install postgresql",
        () -> Optional.of(Path.of("/usr/lib/postgresql")).filter(Files::exists));
    Programs.require(
        "build of the operator",
        "./mvnw -f operator package",
        () -> Optional.of(Path.of("operator/target/refcache-operator.jar")).filter(Files::exists));
    if (GIVEN == null) {
      Stream.of("etcd", "kubelet", "coredns", "containerd", "runc", "ptp", "nft")
          .forEach(Programs::require);
      if (start == null) {
        Reaper.runAtExit(SCRIPT + " down \"$1\"", FOLDER.toString());
        start = script("up", List.of());
      }
      assumeTrue(start.awaitExit() != NO_KUBELET, start::output);
      start.succeeds();
    }
    if (images == null) {
      images = script("images", List.of());
    }
    images.succeeds();
  }

  static Command script(String action, List<String> arguments) {
    var line = new ArrayList<>(List.of(SCRIPT, action, FOLDER.toString()));
    line.addAll(arguments);
    return Command.start(System.getenv(), "bash", line);
  }

  static String registry() {
    return Command.read(FOLDER.resolve("registry")).strip();
  }

  /** What {@code ./release} made. */
  static Path release() {
    return FOLDER.resolve("checkout/target/release");
  }
}

package io.refcache.blackbox;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A run in which the nodes change their program, one at a time, while the clients go on. */
public final class RollingUpgrade {
  private RollingUpgrade() {}

  /**
   * Takes two nodes from one jar to the other and back. After each restart both must commit and
   * answer from cache. No request may fail, and the checker may find nothing.
   */
  public static void assertSafeThereAndBack(Path from, Path to, Map<String, String> settings) {
    try (var cluster = new RefcacheCluster(false)) {
      List<Integer> nodes = List.of(0, 1);
      for (int node : nodes) {
        settings.forEach(cluster.process(node).jar(from)::set);
      }
      NodeProcess.startAll(cluster.process(0), cluster.process(1));
      try (var workload = new Workload(cluster, 1)) {
        var saboteur = new Saboteur(cluster, workload);
        saboteur.awaitRecovery();
        for (Path jar : List.of(to, from)) {
          for (int node : nodes) {
            cluster.process(node).jar(jar);
            saboteur.restart(node);
            saboteur.awaitRecovery();
            long caching = System.nanoTime();
            Waiting.until(
                "each kind of write is made",
                () -> workload.recorder().hasEveryKindOfWriteSince(caching));
          }
        }
        Report report = FaultRun.conclude(workload, List.of());
        assertThat(report.violations()).isEmpty();
        assertThat(report.failures()).isEmpty();
      }
    }
  }
}

package io.refcache.iceberg.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.cluster.node.Node;
import io.refcache.cluster.node.TestNode;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.tables.Engine;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.tools.Site;
import io.refcache.tools.gc.Collector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.Test;

/**
 * The seeded histories while {@code gc} keeps only the tips, and a second catalog uses some of the
 * tables.
 */
class HistoriesBesideGcIT {
  @Test
  void inAFolder() throws Exception {
    run("file://" + Reaper.temporaryFolder("lakes"), null, Integer.getInteger("histories", 4));
  }

  @Test
  void onMinio() throws Exception {
    try (var minio = new Minio()) {
      run("s3://" + Minio.BUCKET + "/lakes", minio, Integer.getInteger("histories", 20) / 10);
    }
  }

  /**
   * The second catalog's warehouse lies around the first's, so that no sign of life gives it away.
   */
  private static void run(String root, Minio minio, int count) throws Exception {
    try (var server = new Server(NodeProcess.packagedJar(), root + "/first", minio);
        var second = new Server(NodeProcess.packagedJar(), root, minio);
        Node tool = TestNode.tool(server.settings)) {
      IcebergCatalog lake =
          IcebergCatalog.offline(tool.stores(), TestNode.settings(server.settings));
      int first = Integer.getInteger("seed", 0);
      long deleted = 0;
      for (int seed = first; seed < first + count; seed++) {
        deleted += runBesideGc(lake, new RandomSteps(server, seed), seed % 2 == 0 ? null : second);
      }
      System.out.printf("%d histories beside gc, which deleted %d files%n", count, deleted);
      assertThat(deleted).isPositive();
    }
  }

  private static long runBesideGc(IcebergCatalog lake, RandomSteps steps, Server second)
      throws Exception {
    History history = steps.history;
    var name = TableIdentifier.of("db", history.a.name);
    var theirRows = new ArrayList<Long>();
    var stepBegan = new AtomicLong(System.nanoTime());
    var writing = new AtomicBoolean(true);
    var turn = new ReentrantLock(true);
    // The wait is longer than the step under way, but not than a job that commits later.
    var collecting =
        CompletableFuture.supplyAsync(
            () -> {
              long files = 0;
              while (writing.get()) {
                turn.lock();
                try {
                  files +=
                      collect(
                          lake,
                          Duration.ofNanos(System.nanoTime() - stepBegan.get()).plusMillis(500));
                } finally {
                  turn.unlock();
                }
              }
              return files;
            },
            task -> new Thread(task).start());
    try {
      steps.run(
          40,
          step -> {
            if (second != null && step == 20) {
              // A catalog shows only when it writes.
              turn.lock();
              try {
                var engine =
                    new Engine(
                        second.catalog.registerTable(
                            name, Past.of(history.a.table()).table().metadataFileLocation()));
                engine.append(List.of(engine.row(-1, 4)));
                engine.rows().forEach(row -> theirRows.add(Branch.uid(row)));
              } finally {
                turn.unlock();
              }
            }
            // Several runs of gc must fit into a history.
            LockSupport.parkNanos(Duration.ofMillis(75).toNanos());
            stepBegan.set(System.nanoTime());
          });
    } finally {
      writing.set(false);
    }
    long deleted = collecting.join() + collect(lake, Duration.ZERO) + collect(lake, Duration.ZERO);
    for (Branch branch : List.of(history.a, history.b, history.c)) {
      history.check(branch);
      readEverySnapshot(branch.table());
      history.server.api.delete(branch.name, branch.tip()).ok();
    }
    if (second != null) {
      Table theirs = second.catalog.loadTable(name);
      assertThat(new Engine(theirs).rows().stream().map(Branch::uid))
          .containsExactlyInAnyOrderElementsOf(theirRows);
      readEverySnapshot(theirs);
    }
    return deleted;
  }

  private static long collect(IcebergCatalog lake, Duration wait) {
    return Collector.run(
            lake,
            new Collector.Options(
                Duration.ZERO, Duration.ZERO, wait, true, false, false, true, false, null),
            Site.QUIET)
        .deleted()
        .files();
  }

  private static void readEverySnapshot(Table table) {
    for (Snapshot snapshot : table.snapshots()) {
      assertThat(
              Engine.read(IcebergGenerics.read(table).useSnapshot(snapshot.snapshotId()).build())
                  .size())
          .isLessThanOrEqualTo(Integer.parseInt(snapshot.summary().get("total-records")));
    }
  }
}

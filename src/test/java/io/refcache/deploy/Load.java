package io.refcache.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * PyIceberg in the pod {@code client}, which commits through a Service and reads each commit back.
 */
final class Load implements AutoCloseable {
  private final Cluster cluster;
  private final Command python;

  /** {@code key} is empty without sign-in. */
  Load(Cluster cluster, String url, String key) {
    this.cluster = cluster;
    python =
        cluster.start(
            "kubectl",
            "exec",
            "--stdin",
            "client",
            "--",
            "python3",
            "-u",
            "-c",
            Command.read(Path.of("src/test/cluster/load.py")),
            url + "/iceberg",
            key);
    awaitCommits();
  }

  /** Waits until the load has run for a while more, with an append and a scan. */
  void awaitCommits() {
    int wanted = events("committed").size() + 10;
    await()
        .atMost(Duration.ofMinutes(2))
        .failFast(() -> assertThat(python.process().isAlive()).as(python::output).isTrue())
        .untilAsserted(
            () ->
                assertThat(events("committed").size())
                    .as(failures()::toString)
                    .isGreaterThan(wanted));
  }

  List<String> failures() {
    return events("failed");
  }

  void assertNoFailure() {
    awaitCommits();
    if (!failures().isEmpty()) {
      cluster.printLogs();
    }
    assertThat(failures()).as("failed requests").isEmpty();
  }

  private List<String> events(String kind) {
    return python.output().lines().filter(line -> line.startsWith(kind)).toList();
  }

  /** Checks that no read was stale. */
  @Override
  public void close() throws IOException {
    python.process().getOutputStream().close();
    python.succeeds();
    System.out.printf(
        "%d commits, %d fresh reads, %d failed requests%n",
        events("committed").size(), events("fresh").size(), failures().size());
    assertThat(events("stale")).as("stale reads").isEmpty();
    assertThat(events("fresh")).isNotEmpty();
  }
}

package io.refcache.cluster;

import static io.refcache.cluster.Waits.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.IntStream;

/** Reads and commits on a branch of its own, with a record of those that succeeded. */
final class UsageLoad {
  static final int TABLES = 20;

  private final String branch;
  private final String base;
  private final AtomicInteger turns = new AtomicInteger();
  private final AtomicLong reads = new AtomicLong();
  private final AtomicLong commits = new AtomicLong(1);
  private final AtomicLongArray tableReads = new AtomicLongArray(TABLES);

  /** Fills {@code branch}, which must be empty and unused. */
  UsageLoad(NodeProcess node, String branch) {
    this.branch = branch;
    var puts = IntStream.range(0, TABLES).mapToObj(i -> TestClient.putTable(table(i), null, 1));
    this.base = node.api().commit(branch, EMPTY, "tables", puts.toList()).hash();
  }

  static TestClient usage(NodeProcess node) {
    return new TestClient(node.url() + "/api/usage");
  }

  /** Reads the next table on the next of {@code nodes}. */
  Reply read(List<NodeProcess> nodes) {
    int turn = turns.incrementAndGet();
    int table = turn / nodes.size() % TABLES;
    Reply reply = nodes.get(turn % nodes.size()).api().forLoad().content(branch, table(table));
    if (reply.status() == 200) {
      reads.incrementAndGet();
      tableReads.incrementAndGet(table);
    }
    return reply;
  }

  Reply commit(List<NodeProcess> nodes) {
    int turn = turns.incrementAndGet();
    Reply reply = nodes.get(turn % nodes.size()).api().commitTable(branch, base, "new" + turn);
    if (reply.status() == 200) {
      commits.incrementAndGet();
    }
    return reply;
  }

  long reads() {
    return reads.get();
  }

  /** Waits until the clients have made {@code more} further reads. */
  void awaitReads(int more) {
    long goal = reads.get() + more;
    eventually().until(() -> reads.get() >= goal);
  }

  JsonNode ofBranch(NodeProcess node) {
    return usage(node).get("/refs/" + branch).ok().json();
  }

  JsonNode ofTable(NodeProcess node, int table) {
    return usage(node).get("/tables/" + table(table) + "?ref=" + branch).ok().json();
  }

  /** Waits until {@code node} reports exactly what succeeded, and not as partial. */
  void awaitReportedBy(NodeProcess node) {
    eventually()
        .untilAsserted(
            () -> {
              JsonNode usage = ofBranch(node);
              assertThat(usage.path("reads").asLong()).isEqualTo(reads.get());
              assertThat(usage.path("commits").asLong()).isEqualTo(commits.get());
              assertThat(usage.path("partial").asText()).isEqualTo("false");
              for (int i = 0; i < TABLES; i++) {
                assertThat(ofTable(node, i).path("reads").asLong()).isEqualTo(tableReads.get(i));
              }
            });
  }

  /** Waits until the rows of the database add up to exactly what succeeded. */
  void awaitStoredIn(TestDatabase database) {
    List<String> expected = new ArrayList<>(List.of(branch + " " + reads + " " + commits));
    IntStream.range(0, TABLES)
        .forEach(i -> expected.add(table(i) + " " + tableReads.get(i) + " 1"));
    String sql =
        """
        select concat_ws(' ', encode(name, 'escape'), sum(reads), sum(commits)) from usage_counts
        where encode(name, 'escape') ~ '^%s(-t[0-9]+)?$' group by name
        """
            .formatted(branch);
    eventually()
        .untilAsserted(
            () -> assertThat(database.query(sql)).containsExactlyInAnyOrderElementsOf(expected));
  }

  private String table(int number) {
    return branch + "-t" + number;
  }
}

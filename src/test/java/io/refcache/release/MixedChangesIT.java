package io.refcache.release;

import static io.refcache.release.Pair.eventually;
import static io.refcache.testing.TestClient.EMPTY;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Cursors of the record of changes, behind a load balancer and after going back a release. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class MixedChangesIT {
  @AutoClose private Pair pair;

  /** As the current node gave them while it was alone. */
  private JsonNode record;

  private List<String> hashes;

  @BeforeAll
  void start() {
    pair = Pair.create();
    TestClient api = pair.current().start().api();
    // Commits that share a transaction put cursors into the middle of a change.
    eventually()
        .until(
            () -> {
              List<Thread> writers =
                  IntStream.range(0, 8)
                      .mapToObj(i -> "t" + System.nanoTime())
                      .map(key -> new Thread(() -> api.commitTable("main", EMPTY, key)))
                      .toList();
              writers.forEach(Thread::start);
              for (Thread writer : writers) {
                writer.join();
              }
              List<String> times =
                  changes(pair.current(), "max-records=1000").findValuesAsText("time");
              return IntStream.range(2, times.size())
                  .anyMatch(i -> times.get(i).equals(times.get(i - 2)));
            });
    record = changes(pair.current(), "max-records=1000");
    hashes = record.findValuesAsText("newHash");
    pair.released().start();
  }

  @Test
  void theReleaseSkipsNothingAfterACursorOfALaterOne() {
    JsonNode changes = record.path("changes");
    for (int i = 0; i < changes.size(); i++) {
      JsonNode change = changes.get(i);
      List<String> later = hashes.subList(i + 1, hashes.size());
      String after = "max-records=1000&cursor=" + change.path("cursor").asText();
      boolean midway = change.path("time").equals(changes.path(i + 1).path("time"));

      assertThat(changes(pair.current(), after).findValuesAsText("newHash")).isEqualTo(later);
      // It repeats the transaction that the cursor lies within.
      int first = midway ? changes.findValues("time").indexOf(change.path("time")) : i + 1;
      assertThat(changes(pair.released(), after).findValuesAsText("newHash"))
          .isEqualTo(hashes.subList(first, hashes.size()));
    }
    assertThat(changes(pair.released(), "cursor=" + record.path("cursor").asText()).get("changes"))
        .isEmpty();
  }

  @Test
  void pagesFromAlternatingReleasesHoldEveryChangeOnce() {
    pair.bothWays(
        (one, other) -> {
          assertThat(walk("oldest", one, other)).isEqualTo(hashes);
          assertThat(walk("newest", one, other)).isEqualTo(Lists.reverse(hashes));
        });
  }

  private static List<String> walk(String order, NodeProcess... nodes) {
    var seen = new ArrayList<String>();
    String query = "max-records=1&order=" + order;
    JsonNode page = changes(nodes[0], query);
    for (int i = 1; page.path("hasMore").asBoolean() && i <= 1000; i++) {
      seen.addAll(page.findValuesAsText("newHash"));
      page = changes(nodes[i % 2], query + "&cursor=" + page.path("cursor").asText());
    }
    return seen;
  }

  private static JsonNode changes(NodeProcess node, String query) {
    return new TestClient(node.url()).get("/api/changes?" + query).ok().json();
  }
}

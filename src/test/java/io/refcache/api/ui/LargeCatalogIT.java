package io.refcache.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Browser;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * No view fetches or shows more than a page, however large the catalog is. It prints each view's
 * time, and judges none.
 */
@Tag("long")
class LargeCatalogIT {
  private static final int WRITERS = 50;

  @Test
  void everyViewOfALargeCatalogLoadsOnlyAPage() {
    try (var node =
            new NodeProcess(TestDatabase.create())
                .jvmOptions("-Xmx1g", "-XX:TieredStopAtLevel=4")
                .start();
        var browser = new Browser()) {
      TestClient api = node.api();
      api.commit(
              "main",
              TestClient.EMPTY,
              "namespaces",
              IntStream.range(0, 100)
                  .mapToObj(
                      i ->
                          Map.of(
                              "type",
                              "PUT",
                              "key",
                              Map.of("elements", List.of("n" + i)),
                              "content",
                              Map.of("type", "NAMESPACE", "elements", List.of("n" + i))))
                  .toList())
          .ok();
      String first = api.head("main");
      inParallel(
          100_000, i -> api.forLoad().commitTable("main", first, "n" + i % 100 + ".t" + i).ok());
      String tip = api.head("main");
      inParallel(10_000, i -> api.createBranch("b" + i, i % 2 == 0 ? tip : first).ok());
      api.commitTable("b1", first, "n1.own").ok();

      for (List<String> view :
          List.of(
              List.of("tables", "#entries", "n99"),
              List.of("tables?in=n7", "#entries", "t10007"),
              List.of("tables?q=t99999", "#entries", "n99.t99999"),
              List.of("table?key=n0.t0", "#commits", "None among"),
              List.of("history", "#history li:last-child", ".t"),
              List.of("branches", "#refs", "999+ behind"),
              List.of("changes", "#changes", "created"),
              List.of("review?source=b1", "#verdict", "can be merged"))) {
        long began = System.nanoTime();
        browser.open(node.url() + "/ui/#/" + view.get(0));
        browser.expect(view.get(1), view.get(2));
        System.out.printf("%s: %d ms%n", view.get(0), (System.nanoTime() - began) / 1_000_000);
        assertThat(browser.texts("li")).hasSizeLessThanOrEqualTo(100);
        assertThat(
                browser
                    .run(
                        "return performance.getEntriesByType('resource').reduce((sum, e) => sum + e.decodedBodySize, 0)")
                    .asLong())
            .as(view.get(0))
            .isBetween(1L, 300_000L);
      }
    }
  }

  private static void inParallel(int count, IntConsumer work) {
    IntStream.range(0, WRITERS)
        .mapToObj(
            writer ->
                CompletableFuture.runAsync(
                    () -> IntStream.iterate(writer, i -> i < count, i -> i + WRITERS).forEach(work),
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);
  }
}

package io.refcache.iceberg.merge;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.catalog.merge.ContentMerger;
import io.refcache.iceberg.tables.Engine;
import io.refcache.iceberg.tables.Lakehouse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.projectnessie.model.Content;
import org.projectnessie.model.MergeResponse;

class SlowMergeTest {
  @AutoClose private final Lakehouse house = new Lakehouse();
  private long rows;

  @Test
  void fileWorkHoldsUpNoWriteAndIsRepeatedOnlyForTheTableThatChanged() {
    List<String> tables = List.of("busy", "quiet");
    tables.forEach(name -> house.create("main", name, Engine.SCHEMA, null, Map.of()));
    house.site.branch("dev", house.site.tip("main"));
    tables.forEach(name -> List.of("main", "dev").forEach(branch -> append(branch, name)));
    ContentMerger real = house.merger();
    List<String> worked = new ArrayList<>();

    MergeResponse response =
        house.merge(
            "dev",
            "main",
            new ContentMerger() {
              @Override
              public boolean takes(Content content) {
                return true;
              }

              @Override
              public List<Outcome> apply(List<Job> jobs) {
                if (worked.isEmpty()) {
                  CompletableFuture.runAsync(() -> append("main", "busy"))
                      .orTimeout(1, TimeUnit.MINUTES)
                      .join();
                }
                jobs.forEach(job -> worked.add(job.sides().targetKey().getName()));
                return real.apply(jobs);
              }

              @Override
              public void save() {
                real.save();
              }
            });

    assertThat(response.wasApplied()).isTrue();
    assertThat(worked).containsExactly("busy", "quiet", "busy");
    assertThat(new Engine(house.load("main", "busy")).rows()).hasSize(3);
    assertThat(new Engine(house.load("main", "quiet")).rows()).hasSize(2);
  }

  private void append(String branch, String name) {
    var engine = new Engine(house.load(branch, name));
    engine.append(List.of(engine.row(++rows, rows)));
  }
}

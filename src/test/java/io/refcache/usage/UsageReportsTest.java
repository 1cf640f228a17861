package io.refcache.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.usage.RefUsage;
import io.refcache.usage.report.UsageReports;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class UsageReportsTest {
  private static final Counting COUNTING = new Counting();
  private static final UsageReports REPORTS = new UsageReports(COUNTING.database);
  private static final Duration MONTH = Duration.ofDays(30);

  @BeforeAll
  static void useRefs() {
    COUNTING.createRef("never-read", "50 days");
    COUNTING.createRef("read-long-ago", "90 days");
    COUNTING.createRef("read-today", "90 days");
    COUNTING.createRef("reset-today", "90 days");
    COUNTING.createRef("young", "29 days");
    COUNTING.node().read("read-long-ago", 3).read("read-today", 2).read("deleted", 9).write();
    COUNTING.server.execute(
        """
        update usage_counts set last_read = now() - interval '40 days';
        insert into ref_log (version, name, writer, hold_number)
        values (1, 'reset-today', gen_random_uuid(), 1);
        insert into refs (name, type, tip, created_at)
        select 'hidden-' || number, 'TAG', '', now() - interval '60 days'
        from generate_series(1, 300) as number
        """);
    var node = COUNTING.node().read("read-today", 2);
    for (int i = 1; i <= 150; i++) {
      node.read("hidden-" + i, 5);
    }
    node.write();
  }

  @AfterAll
  static void close() {
    COUNTING.close();
  }

  @Test
  void theBusiestAreFoundBehindAnyNumberOfHiddenOnes() {
    List<RefUsage> busiest = REPORTS.busiestRefs(5, name -> !name.startsWith("hidden"));

    assertThat(busiest).map(RefUsage::name).containsExactly("read-today", "read-long-ago");
    assertThat(busiest).map(ref -> ref.usage().reads()).containsExactly(4L, 3L);
    assertThat(REPORTS.busiestRefs(1, name -> true))
        .map(RefUsage::name)
        .containsExactly("hidden-1");
  }

  @Test
  void idleRefsComeLongestFirstAndIncludeThoseNeverRead() {
    assertThat(REPORTS.idleRefs(MONTH, 5, name -> !name.startsWith("hidden")))
        .map(RefUsage::name)
        .containsExactly("never-read", "read-long-ago");
    assertThat(REPORTS.idleRefs(MONTH, Integer.MAX_VALUE, name -> true)).hasSize(152);
  }
}

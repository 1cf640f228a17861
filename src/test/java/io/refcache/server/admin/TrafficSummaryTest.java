package io.refcache.server.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.model.cluster.ClusterStatus.Route;
import io.refcache.model.cluster.ClusterStatus.Traffic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrafficSummaryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      900 | eviction     | 100 | More memory would help: 10.0 %
      900 | ttl          | 100 | A longer TTL would help: 10.0 %
      900 | negative_ttl | 100 | A longer negative TTL would help
      900 | no_lease     | 100 | Steady leases would help
      900 | commit       | 100 | Neither more memory nor a longer TTL would help: 90.0 %
      995 | eviction     | 5   | Neither more memory nor a longer TTL would help: 99.5 %
      5   | eviction     | 5   | There were too few reads
      """)
  void theAdviceFollowsTheCauseOfTheMisses(long hits, String cause, long misses, String advice) {
    var nodes =
        List.of(
            new Traffic(hits, Map.of(), Map.of()), new Traffic(0, Map.of(cause, misses), Map.of()));

    assertThat(TrafficSummary.of(nodes).advice()).startsWith(advice);
  }

  @Test
  void timesAreThoseOfAllNodesTogether() {
    var fast =
        new Traffic(0, Map.of(), Map.of("load", Map.of(100L, 95L), "idle", Map.of(100L, 0L)));
    var slow =
        new Traffic(
            0,
            Map.of(),
            Map.of("load", Map.of(2_500L, 4L, 50_000L, 1L), "merge", Map.of(Long.MAX_VALUE, 1L)));

    assertThat(TrafficSummary.of(List.of(fast, slow)).routes())
        .containsExactly(new Route("load", 100, 0.1, 2.5), new Route("merge", 1, null, null));
  }
}

package io.refcache.iceberg.tables;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Where streaming writers have got to. Each looks for its latest checkpoint in the summaries of the
 * current snapshot's ancestors, and writes again whatever came after it.
 */
public final class Checkpoints {
  private static final List<String> WRITER_NAMES =
      List.of("flink.job-id", "flink.operator-id", "spark.sql.streaming.queryId");
  private static final String KAFKA_OFFSETS = "kafka.connect.offsets.";

  private Checkpoints() {}

  /** For each writer, the snapshot in which it finds its checkpoint. */
  public static Map<String, Snapshot> latest(TableMetadata table) {
    Map<String, Snapshot> latest = new HashMap<>();
    for (Snapshot snapshot : TableDiff.ancestors(table)) {
      String writer = writerOf(snapshot);
      if (!writer.isEmpty()) {
        latest.putIfAbsent(writer, snapshot);
      }
    }
    return latest;
  }

  /** Empty unless the snapshot holds a checkpoint. */
  public static String writerOf(Snapshot snapshot) {
    Map<String, String> summary = SnapshotMarks.summary(snapshot);
    return Stream.concat(
            WRITER_NAMES.stream().map(summary::get).filter(Objects::nonNull),
            summary.keySet().stream().filter(name -> name.startsWith(KAFKA_OFFSETS)))
        .collect(joining(" "));
  }
}

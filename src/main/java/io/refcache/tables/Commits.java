package io.refcache.tables;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** What a request to update a table or view says. */
final class Commits {
  private Commits() {}

  static boolean creates(UpdateTableRequest request) {
    return request.requirements().stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
  }

  /** Such as "append 3 rows, set properties". */
  static String describe(UpdateTableRequest request) {
    boolean addsSnapshot =
        request.updates().stream().anyMatch(MetadataUpdate.AddSnapshot.class::isInstance);
    return request.updates().stream()
        .filter(
            update ->
                !(addsSnapshot
                    && update instanceof MetadataUpdate.SetSnapshotRef ref
                    && ref.name().equals("main")))
        .map(Commits::describe)
        .distinct()
        .limit(10)
        .collect(joining(", "));
  }

  private static String describe(MetadataUpdate update) {
    if (update instanceof MetadataUpdate.AddSnapshot added) {
      Map<String, String> summary = requireNonNullElse(added.snapshot().summary(), Map.of());
      String rows =
          Stream.of("added", "deleted")
              .filter(way -> summary.getOrDefault(way + "-records", "").matches("\\d{1,19}"))
              .map(way -> summary.get(way + "-records") + " rows " + way)
              .collect(joining(", "));
      return requireNonNullElse(added.snapshot().operation(), "add snapshot")
          + (rows.isEmpty() ? "" : " (" + rows + ")");
    }
    if (update instanceof MetadataUpdate.SetSnapshotRef ref) {
      return "set " + ref.type() + " " + ref.name() + " to snapshot " + ref.snapshotId();
    }
    return update
        .getClass()
        .getSimpleName()
        .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
        .toLowerCase(Locale.ROOT);
  }
}

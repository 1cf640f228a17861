package io.refcache.iceberg.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** What a request to update a table or view says. */
public final class UpdateRequests {
  /** The library goes through all schemas, specs or snapshots for each update of their kind. */
  private static final Duration LONGEST = Duration.ofSeconds(10);

  private UpdateRequests() {}

  /** Applies the updates in their order. */
  static void applyEach(UpdateTableRequest request, Consumer<MetadataUpdate> apply) {
    long deadline = System.nanoTime() + LONGEST.toNanos();
    for (int i = 0; i < request.updates().size(); i++) {
      MetadataUpdate update = request.updates().get(i);
      try {
        apply.accept(update);
      } catch (NullPointerException e) {
        throw new IllegalArgumentException(
            "updates[%d] (%s) needs a current schema, or a part of it, that the table does not have at that point."
                .formatted(i, describe(update)),
            e);
      }
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalArgumentException(
            "The field 'updates' has more than can be applied in %d s. Send them in several commits."
                .formatted(LONGEST.toSeconds()));
      }
    }
  }

  public static boolean creates(UpdateTableRequest request) {
    return request.requirements().stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
  }

  /** Such as "append 3 rows, set properties". */
  public static String describe(UpdateTableRequest request) {
    boolean addsSnapshot =
        request.updates().stream().anyMatch(MetadataUpdate.AddSnapshot.class::isInstance);
    return request.updates().stream()
        .filter(
            update ->
                !(addsSnapshot
                    && update instanceof MetadataUpdate.SetSnapshotRef ref
                    && ref.name().equals("main")))
        .map(UpdateRequests::describe)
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

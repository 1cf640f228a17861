package io.refcache.cli.remote;

import static java.util.Objects.requireNonNullElse;

import io.refcache.cli.output.Json;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that {@code merge} and {@code cherry-pick} share. */
final class MergeChoices {
  @Option(names = "--dry-run", description = "Says what would happen.")
  boolean dryRun;

  @Option(
      names = "--mode",
      paramLabel = "MODE",
      description = "safe, snapshot or off, for this once. Default: each table's own.")
  @Nullable String mode;

  @Option(
      names = "--theirs",
      paramLabel = "TABLE",
      description =
          "Takes the source's table, and loses the target's changes to it. Can be repeated.")
  List<String> theirs = new ArrayList<>();

  @Option(
      names = "--ours",
      paramLabel = "TABLE",
      description =
          "Keeps the target's table, and leaves out the source's changes to it. Can be repeated.")
  List<String> ours = new ArrayList<>();

  boolean contradict() {
    return !Collections.disjoint(theirs, ours);
  }

  JsonObject request(ApiClient.Reference source) {
    return JsonObject.of(
        "fromRefName",
        requireNonNullElse(source.name(), "DETACHED"),
        "dryRun",
        dryRun,
        "returnConflictAsResult",
        true,
        "keyMergeModes",
        Stream.concat(modes(theirs, "FORCE"), modes(ours, "DROP")).toList());
  }

  private static Stream<JsonObject> modes(List<String> tables, String mode) {
    return tables.stream()
        .distinct()
        .map(table -> JsonObject.of("key", Json.keyOf(table), "mergeBehavior", mode));
  }
}

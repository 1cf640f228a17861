package io.refcache.cli.database;

import io.refcache.tools.gc.Collector;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;
import picocli.CommandLine.Option;

/** What {@code gc} and {@code maintain} are both told. */
final class GcOptions {
  private static final Duration SHORT_WAIT = Duration.ofDays(1);

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      description = "From condemning a file to deleting it. Longer than any job runs. Default: 3d.")
  Duration wait = Duration.ofDays(3);

  @Option(names = "--delete", description = "Without this, nothing is changed.")
  boolean delete;

  @Option(
      names = "--include-registered",
      description =
          "Also the directories of registered and imported tables, and of those made through Nessie's API. No other catalog may use them.")
  boolean includeRegistered;

  @Option(
      names = "--ignore-outside",
      description = "Takes on trust that tables outside the warehouses use no file in them.")
  boolean ignoreOutside;

  @Option(
      names = "--dropped",
      description =
          "Also the files of tables that went without a purge: dropped, reverted, or deleted with their branch.")
  boolean dropped;

  @Option(
      names = "--ignore-other-catalogs",
      description =
          "Takes on trust that no other catalog, and no copy of this one, uses the files.")
  boolean ignoreOtherCatalogs;

  Collector.Options with(
      Duration keep, Duration grace, @Nullable ContentKey below, Consumer<String> warnings) {
    if (wait.compareTo(SHORT_WAIT) < 0) {
      warnings.accept(
          "Warning: with a wait of under a day, a job that runs for longer than the wait can lose its files.");
    }
    return new Collector.Options(
        keep,
        grace,
        wait,
        delete,
        includeRegistered,
        ignoreOutside,
        dropped,
        ignoreOtherCatalogs,
        below);
  }
}

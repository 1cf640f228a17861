package io.refcache.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where Iceberg tables are kept.
 *
 * @param defaultWarehouse null if none is named and there is not exactly one
 * @param maxSnapshotAge null unless commits are to expire the snapshots of all tables
 */
public record CatalogSettings(
    List<WarehouseSettings> warehouses,
    @Nullable String defaultWarehouse,
    int maxMetadataBytes,
    Duration storageTimeout,
    TableMerges tableMerges,
    @Nullable Duration maxSnapshotAge) {

  private static final int HIGHEST_LIMIT = 1 << 29;

  /** So that a table which is past the limit can be trimmed. */
  public CatalogSettings withoutLimit() {
    return new CatalogSettings(
        warehouses, defaultWarehouse, HIGHEST_LIMIT, storageTimeout, tableMerges, maxSnapshotAge);
  }

  /** A variable cannot tell {@code -} from {@code _}, or keep the case. */
  public static boolean isSameName(String one, String other) {
    return Assignment.flatten(one).equals(Assignment.flatten(other));
  }

  static CatalogSettings read(SettingsReader reader, DatabaseSettings database) {
    var values = new CatalogValues(reader);
    List<WarehouseSettings> warehouses = new ArrayList<>();
    Set<String> names = values.wordsBetween("warehouses.", List.of(".location"));
    for (String name : names) {
      String location = values.get("warehouses." + name + ".location", CatalogSettings::location);
      if (location != null) {
        warehouses.add(WarehouseSettings.read(values, name, location));
      }
    }
    String chosen = values.get("default-warehouse", Function.identity());
    if (warehouses.isEmpty() && chosen == null && database.isEmbedded()) {
      Path folder = database.embeddedDirectory().toAbsolutePath().normalize().resolve("warehouse");
      LocationSyntax.canonical("file://" + folder)
          .ifPresent(location -> warehouses.add(WarehouseSettings.read(values, "local", location)));
    } else if (chosen != null && warehouses.stream().noneMatch(each -> each.isKnownAs(chosen))) {
      values.problem(
          "default-warehouse",
          "names no warehouse that has a location; write one of %s, or set %swarehouses.%s.location"
              .formatted(names, CatalogValues.ROOT, chosen));
    }
    WarehouseSettings.knowDefaults(values);
    values.claimKnownNames();
    return new CatalogSettings(
        List.copyOf(warehouses),
        chosen == null && warehouses.size() == 1 ? warehouses.get(0).name() : chosen,
        reader.read(
            "refcache.limits.max-metadata-bytes",
            "67108864",
            Parsers.integer(1024, HIGHEST_LIMIT),
            "The largest metadata file of an [Iceberg](iceberg-api.md) table, after inflating."),
        reader.read(
            "refcache.storage.timeout",
            "PT10S",
            Parsers.durationFrom(Duration.ofMillis(100)),
            "How long reading or writing one file in a [warehouse](../operate/warehouses.md) may take."),
        reader.read(
            TableMerges.NAME,
            "safe",
            TableMerges::parse,
            "Which changes to one table [a merge combines](merge-rules.md): `safe`, `snapshot` or `off`."),
        reader.optional(
            "refcache.snapshots.max-age",
            Parsers::durationWithUnit,
            "Commits [expire snapshots](../operate/maintenance.md#tables-trim-themselves) that are older, as in `7d`, unless the table sets an age of its own."));
  }

  private static String location(String text) {
    if (LocationSyntax.canonical(text).isEmpty()) {
      throw Parsers.expected(
          "a location that starts with /, file:, s3://, gs:// or abfss://, and has no .., //, ?, # or \\ in its path",
          text);
    }
    return text;
  }
}

package io.refcache.settings;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Where Iceberg tables are kept.
 *
 * @param defaultWarehouse null if none is named and there is not exactly one
 */
public record CatalogSettings(
    List<WarehouseSettings> warehouses,
    @Nullable String defaultWarehouse,
    int maxMetadataBytes,
    Duration storageTimeout,
    TableMerges tableMerges) {
  private static final Logger LOG = Logger.getLogger(CatalogSettings.class);

  /** A variable cannot tell {@code -} from {@code _}, or keep the case. */
  public static boolean isSameName(String one, String other) {
    return Assignment.flatten(one).equals(Assignment.flatten(other));
  }

  static CatalogSettings read(SettingsReader reader, DatabaseSettings database) {
    var values = new CatalogValues(reader);
    List<WarehouseSettings> warehouses = new ArrayList<>();
    for (String name : values.wordsBetween("warehouses.", List.of(".location"))) {
      String location = values.get("warehouses." + name + ".location");
      if (location != null) {
        warehouses.add(WarehouseSettings.read(values, name, location));
      }
    }
    String chosen = values.get("default-warehouse");
    if (warehouses.isEmpty() && chosen == null && database.isEmbedded()) {
      Path folder = database.embeddedDirectory().toAbsolutePath().normalize().resolve("warehouse");
      warehouses.add(WarehouseSettings.read(values, "local", "file://" + folder));
    }
    values
        .unused()
        .forEach(
            name ->
                LOG.warnf(
                    "Ignoring %s, which applies to no warehouse or means nothing to Refcache",
                    name));
    return new CatalogSettings(
        List.copyOf(warehouses),
        chosen == null && warehouses.size() == 1 ? warehouses.get(0).name() : chosen,
        reader.read(
            "refcache.limits.max-metadata-bytes",
            "67108864",
            Parsers.integer(1024, 1 << 29),
            "The largest metadata file of an [Iceberg](iceberg.md) table, after inflating."),
        reader.read(
            "refcache.storage.timeout",
            "PT10S",
            Parsers.durationFrom(Duration.ofMillis(100)),
            "How long reading or writing one file in a [warehouse](warehouses.md) may take."),
        reader.read(
            TableMerges.NAME,
            "safe",
            TableMerges::parse,
            "Which changes to one table [a merge combines](merging.md): `safe`, `snapshot` or `off`."));
  }
}

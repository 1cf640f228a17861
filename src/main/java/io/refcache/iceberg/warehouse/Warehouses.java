package io.refcache.iceberg.warehouse;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.WarehouseSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.jspecify.annotations.Nullable;

/** All warehouses. The server reads, writes, signs and vends nowhere else. */
public final class Warehouses {
  private static final String HOW_TO_SET =
      "Set nessie.catalog.warehouses.<name>.location to a folder or bucket, such as s3://bucket/path, and nessie.catalog.default-warehouse to <name>.";

  private final CatalogSettings settings;

  /** Of two that are nested, the inner one comes first. */
  private final List<Warehouse> usable = new ArrayList<>();

  public Warehouses(CatalogSettings settings, MeterRegistry meters) {
    this.settings = settings;
    for (WarehouseSettings each : settings.warehouses()) {
      Location root = Location.parse(each.location()).orElseThrow();
      usable.add(new Warehouse(each, root, settings.storageTimeout(), meters));
    }
    usable.sort(comparing(each -> -each.root().text().length()));
  }

  /**
   * Takes the credentials that have changed, and says whether any had. Blocks.
   *
   * @throws RuntimeException if a store refuses its own; the others have theirs then
   */
  public boolean renew(CatalogSettings renewed) {
    boolean changed = false;
    List<String> refusals = new ArrayList<>();
    for (Warehouse warehouse : usable) {
      for (WarehouseSettings each : renewed.warehouses()) {
        try {
          changed |= each.name().equals(warehouse.name()) && warehouse.renew(each);
        } catch (RuntimeException e) {
          refusals.add(warehouse.name() + ": " + e.getMessage());
        }
      }
    }
    checkArgument(refusals.isEmpty(), "%s", String.join("; ", refusals));
    return changed;
  }

  public List<Warehouse> all() {
    return List.copyOf(usable);
  }

  /** Whether a file that a listing once gave is there, in one of the warehouses. Blocks. */
  public boolean exists(String listedFile) {
    var file = new Location(listedFile);
    return holding(file).filter(warehouse -> warehouse.exists(file)).isPresent();
  }

  /** Finds a warehouse by its name or location; with null, the default. */
  public Warehouse select(@Nullable String name) {
    String wanted = name != null ? name : settings.defaultWarehouse();
    if (wanted == null) {
      throw new NoSuchWarehouseException("This server has no default warehouse. %s", HOW_TO_SET);
    }
    for (Warehouse each : usable) {
      if (each.name().equals(wanted)) {
        return each;
      }
    }
    return usable.stream()
        .filter(
            each ->
                CatalogSettings.isSameName(each.name(), wanted)
                    || Location.parse(wanted).equals(Optional.of(each.root())))
        .findFirst()
        .orElseThrow(() -> unknown(wanted));
  }

  public boolean isDefault(Warehouse warehouse) {
    return settings.defaultWarehouse() != null
        && CatalogSettings.isSameName(warehouse.name(), settings.defaultWarehouse());
  }

  /** The warehouse that a location claims to be in. Does not block, and follows no link. */
  public Warehouse of(String location) {
    return Location.parse(location).flatMap(this::holding).orElseThrow(() -> outside(location));
  }

  /** Whether a location claims to be in a warehouse. Does not block. */
  public boolean holds(String location) {
    return Location.parse(location).flatMap(this::holding).isPresent();
  }

  /** The canonical form of a location below a warehouse, with links followed. May block. */
  public Optional<Location> find(String location) {
    return Location.parse(location)
        .flatMap(parsed -> holding(parsed).flatMap(warehouse -> warehouse.followLinks(parsed)))
        .filter(this::isBelowARoot);
  }

  /** As {@link #find}, but refuses any other location. */
  public Location require(String location) {
    return find(location).orElseThrow(() -> outside(location));
  }

  /** A table that had a root would keep all others out, and none may have the signs of life. */
  public boolean isBelowARoot(Location location) {
    return holding(location).isPresent()
        && usable.stream()
            .noneMatch(
                each ->
                    location.contains(each.root())
                        || SignsOfLife.folderOf(each.root()).contains(location));
  }

  private Optional<Warehouse> holding(Location location) {
    return usable.stream().filter(each -> each.root().contains(location)).findFirst();
  }

  private NoSuchWarehouseException unknown(String name) {
    String others =
        settings.warehouses().stream().map(WarehouseSettings::name).collect(joining(", "));
    return new NoSuchWarehouseException(
        "There is no warehouse '%s'. %s",
        name, others.isEmpty() ? HOW_TO_SET : "This server has: " + others + ".");
  }

  private static ForbiddenException outside(String location) {
    return Location.parse(location).isEmpty()
        ? new ForbiddenException(
            "The location %s cannot be used. It must be absolute, at most 1,000 bytes long, and free of . and .. segments, //, ?, # and backslashes.",
            location)
        : new ForbiddenException(
            "The location %s is not below a warehouse of this server (nessie.catalog.warehouses.<name>.location).",
            location);
  }
}

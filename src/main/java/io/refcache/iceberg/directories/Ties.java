package io.refcache.iceberg.directories;

import io.refcache.access.policy.Policies;
import io.refcache.access.policy.Policy;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.settings.CatalogSettings;
import java.util.Optional;
import org.projectnessie.model.ContentKey;

/** Keeps the new directories of a tied namespace in its warehouse, and those of all others out. */
public record Ties(Policies policies, Warehouses warehouses, boolean inForce) {
  /**
   * Where a table or namespace goes whose client asked for {@code asked}. For a request, whose
   * sign-in has just seen the present policy.
   */
  public Warehouse warehouseFor(ContentKey key, Warehouse asked) {
    return inForce && warehouses.isDefault(asked)
        ? policies.lastKnown().warehouseOf(key).map(warehouses::select).orElse(asked)
        : asked;
  }

  void require(ContentKey key, Location directory) {
    if (!inForce) {
      return;
    }
    Policy policy = policies.current();
    String here = warehouses.of(directory.text()).name();
    Optional<String> tied = policy.warehouseOf(key);
    if (tied.isPresent() && !CatalogSettings.isSameName(tied.get(), here)) {
      throw new DirectoryTakenException(
          directory,
          "is not in the warehouse '%s', to which the namespace is tied".formatted(tied.get()));
    } else if (tied.isEmpty()
        && policy.document().ties().stream()
            .anyMatch(tie -> CatalogSettings.isSameName(tie.warehouse(), here))) {
      throw new DirectoryTakenException(
          directory, "is in the warehouse '%s', which is tied to other namespaces".formatted(here));
    }
  }
}

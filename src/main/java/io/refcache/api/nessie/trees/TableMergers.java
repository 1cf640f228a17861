package io.refcache.api.nessie.trees;

import com.google.common.base.Suppliers;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.model.OverloadedException;
import io.refcache.repository.ContentMerger;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.Settings;
import io.refcache.tables.MetadataStore;
import io.refcache.tables.merge.TableMerger;
import io.refcache.warehouse.Warehouses;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * Gives merges their table merger. None of Iceberg's classes is loaded until two sides have changed
 * one table.
 */
@Singleton
final class TableMergers {
  private final CatalogSettings settings;
  private final Provider<MetadataStore> store;
  private final Provider<Warehouses> warehouses;

  /** File work runs on the threads for writes, and slow storage must not take them all. */
  private final Semaphore places;

  TableMergers(Settings settings, Provider<MetadataStore> store, Provider<Warehouses> warehouses) {
    this.settings = settings.catalog();
    this.store = store;
    this.warehouses = warehouses;
    this.places = new Semaphore(Math.max(1, settings.limits().workerThreads() / 4));
  }

  /**
   * For one request. Reasons and summaries tell of the table, so the caller must be allowed to read
   * it on both sides.
   */
  ContentMerger of(Caller caller, String source, String branch) {
    if (settings.warehouses().isEmpty()) {
      return ContentMerger.NONE;
    }
    Supplier<ContentMerger> tables =
        Suppliers.memoize(() -> new TableMerger(store.get(), warehouses.get(), settings));
    return new ContentMerger() {
      @Override
      public boolean takes(ContentKey key, Content target) {
        return Stream.of(source, branch)
                .allMatch(
                    ref ->
                        caller.may(
                            new Action(Permission.READ_ENTITY_VALUE, ref, key, target.getType())))
            && tables.get().takes(key, target);
      }

      @Override
      public Outcome merge(Sides sides, BooleanSupplier sharesCommits) {
        enter();
        try {
          return tables.get().merge(sides, sharesCommits);
        } finally {
          places.release();
        }
      }

      @Override
      public void save() {
        enter();
        try {
          tables.get().save();
        } finally {
          places.release();
        }
      }
    };
  }

  private void enter() {
    if (!places.tryAcquire()) {
      throw new OverloadedException(
          "Too many merges of tables are running on this node. Nothing was changed; try again.");
    }
  }
}

package io.refcache.api.nessie.trees;

import static io.refcache.access.Permission.READ_ENTITY_VALUE;
import static io.refcache.access.Permission.UPDATE_ENTITY;

import com.google.common.base.Suppliers;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.catalog.merge.ContentMerger;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.merge.TableMerger;
import io.refcache.model.OverloadedException;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.Settings;
import io.refcache.settings.TableMerges;
import io.refcache.store.Horizon;
import jakarta.inject.Provider;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;

/**
 * Gives merges their table merger. None of Iceberg's classes is loaded until a table in a warehouse
 * is merged.
 */
@Singleton
final class TableMergers {
  /** Lets a burst of quick merges through, but holds no thread for long behind slow ones. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);

  private final CatalogSettings settings;
  private final Provider<IcebergCatalog> catalog;
  final Horizon horizon;

  /** File work runs on the threads for writes, and slow storage must not take them all. */
  private final Semaphore places;

  TableMergers(Settings settings, Provider<IcebergCatalog> catalog, Horizon horizon) {
    this.horizon = horizon;
    this.catalog = catalog;
    this.settings = settings.catalog();

    this.places = new Semaphore(Math.max(1, settings.limits().workerThreads() / 4));
  }

  /**
   * For one request. Reasons and summaries tell of the table, so two sides' changes are combined
   * only for a caller who may read it on both, or else silently, in the refresh of their own
   * branch.
   *
   * @param source the name under which the rules see it, once the write has begun
   * @param mode null where each table's own decides
   */
  ContentMerger of(
      Caller caller, Supplier<String> source, String branch, @Nullable TableMerges mode) {
    if (settings.warehouses().isEmpty()) {
      return ContentMerger.NONE;
    }
    Supplier<ContentMerger> tables =
        Suppliers.memoize(
            () -> {
              IcebergCatalog parts = catalog.get();
              return new TableMerger(
                  parts.metadata(),
                  parts.ids(),
                  parts.warehouses(),
                  parts.manifests(),
                  settings,
                  mode);
            });
    Predicate<ContentMerger.Sides> readable =
        sides ->
            may(caller, READ_ENTITY_VALUE, source.get(), sides.sourceKey())
                && may(caller, READ_ENTITY_VALUE, branch, sides.targetKey());
    Supplier<Boolean> ownsBranch = Suppliers.memoize(() -> caller.owns(branch));
    // Others change a branch's tables too, as by an expiry, which must not end its refreshes.
    Predicate<ContentMerger.Sides> refreshed =
        sides ->
            sides.purpose() == ContentMerger.Purpose.MERGE
                && mode == null
                && !may(caller, UPDATE_ENTITY, branch, sides.targetKey())
                && ownsBranch.get()
                // Else a new name would show what the branch has done under a hidden one.
                && (may(caller, READ_ENTITY_VALUE, branch, sides.targetKey())
                    || !may(caller, READ_ENTITY_VALUE, branch, sides.sourceKey()));
    Predicate<ContentMerger.Job> inherited = job -> refreshed.test(job.sides()) || isUntouched(job);
    return new ContentMerger() {
      @Override
      public boolean takes(Content content) {
        return content instanceof IcebergTable table
            && catalog.get().warehouses().holds(table.getMetadataLocation());
      }

      @Override
      public List<Outcome> apply(List<Job> jobs) {
        Map<Sides, Outcome> outcomes = new HashMap<>();
        enter();
        try {
          List<Job> allowed =
              jobs.stream()
                  .filter(job -> readable.test(job.sides()) || inherited.test(job))
                  .toList();
          Streams.forEachPair(
              allowed.stream(),
              tables.get().apply(allowed).stream(),
              (job, outcome) ->
                  outcomes.put(
                      job.sides(),
                      outcome instanceof Applied applied
                              && caller.isLimited()
                              && applied.summary() != null
                              && inherited.test(job)
                          ? new Applied(applied.content(), null, applied.leftOutCompaction())
                          : outcome));
        } finally {
          places.release();
        }
        return jobs.stream()
            .map(Job::sides)
            .map(
                sides ->
                    outcomes.get(sides) instanceof Applied || readable.test(sides)
                        ? outcomes.get(sides)
                        : new Refused("", ""))
            .toList();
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

  private static boolean may(Caller caller, Permission permission, String ref, ContentKey table) {
    return caller.may(new Action(permission, ref, table, Content.Type.ICEBERG_TABLE));
  }

  /** Also where the target differs from the base only by what earlier merges wrote for it. */
  private static boolean isUntouched(ContentMerger.Job job) {
    return job.sides().base().equals(job.sides().target())
        || (job.sides().purpose() == ContentMerger.Purpose.MERGE
            && job.history().ofTarget().stream()
                .allMatch(ContentMerger.Step.Uncompacted.class::isInstance));
  }

  private void enter() {
    if (!Uninterruptibles.tryAcquireUninterruptibly(places, MAX_WAIT)) {
      throw new OverloadedException(
          "Too many merges of tables are running on this node. Nothing was changed; try again.");
    }
  }
}

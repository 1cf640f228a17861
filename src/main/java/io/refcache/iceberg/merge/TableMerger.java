package io.refcache.iceberg.merge;

import static java.util.Objects.requireNonNull;

import io.refcache.catalog.merge.ContentMerger;
import io.refcache.catalog.merge.ContentMerger.Summary;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.manifests.ManifestCache;
import io.refcache.iceberg.manifests.Manifests;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.tables.TableDiff;
import io.refcache.iceberg.tables.TableIds;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.ManifestIO;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.OverloadedException;
import io.refcache.model.RepositoryException;
import io.refcache.model.UnavailableException;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.TableMerges;
import io.refcache.support.MemoryAccount;
import io.refcache.support.Parallel;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * Works on the tables of one request, side by side. Their new files stay in memory until the whole
 * request is known to succeed.
 */
public final class TableMerger implements ContentMerger {
  private static final Logger LOG = Logger.getLogger(TableMerger.class);

  private final MetadataStore store;
  private final TableIds ids;
  private final Warehouses warehouses;
  private final ManifestCache manifests;
  private final CatalogSettings settings;
  private final @Nullable TableMerges chosenMode;
  private final long deadline = System.nanoTime() + WriteContext.LONGEST_FILE_WORK.toNanos();
  private final Map<UUID, OneTable> tables = new ConcurrentHashMap<>();

  /** {@code mode} is null where each table's own decides. */
  public TableMerger(
      MetadataStore store,
      TableIds ids,
      Warehouses warehouses,
      ManifestCache manifests,
      CatalogSettings settings,
      @Nullable TableMerges mode) {
    this.store = store;
    this.ids = ids;
    this.warehouses = warehouses;
    this.manifests = manifests;
    this.settings = settings;
    this.chosenMode = mode;
  }

  @Override
  public boolean takes(Content content) {
    return content instanceof IcebergTable table && warehouses.holds(table.getMetadataLocation());
  }

  @Override
  public List<Outcome> apply(List<Job> jobs) {
    return Parallel.map(
        jobs,
        job -> {
          OneTable table =
              tables.computeIfAbsent(MetadataStore.idOf(job.sides().target()), OneTable::new);
          long before = table.unsavedBytes();
          Outcome outcome = table.apply(job);
          MemoryAccount.current().charge(table.unsavedBytes() - before);
          return outcome;
        });
  }

  @Override
  public void save() {
    Parallel.map(
        tables.values().stream().filter(table -> !table.unsaved.isEmpty()).toList(),
        OneTable::save);
  }

  /** One thread works on it at a time. */
  private final class OneTable {
    private final UUID id;
    private final ManifestIO io =
        new ManifestIO(warehouses, settings.maxMetadataBytes(), this::check);
    private final Map<String, MetadataStore.Unsaved<TableMetadata>> unsaved = new LinkedHashMap<>();

    /** The server's own rights reach no further. */
    private final Set<Location> directories = new LinkedHashSet<>();

    OneTable(UUID id) {
      this.id = id;
    }

    Outcome apply(Job job) {
      try (var memory = MemoryAccount.current().scope()) {
        return merge(job.sides(), job.history());
      } catch (MergeConflict conflict) {
        return RefusalText.of(job, ": " + conflict.getMessage() + ".");
      } catch (UnreadableFileException | ForbiddenException | BadRequestException e) {
        return RefusalText.of(job, ". " + e.getMessage());
      } catch (RuntimeException e) {
        if (MemoryAccount.isRefusal(e)
            || e instanceof UnavailableException
            || e instanceof RepositoryException) {
          throw e;
        }
        LOG.debugf(e, "Could not merge the table %s", job.sides().targetKey());
        return RefusalText.of(
            job,
            ": "
                + (e instanceof ValidationException || e instanceof IllegalArgumentException
                    ? "the result would not be valid. " + BadInput.describe(e)
                    : "its manifests cannot be read."));
      }
    }

    private Outcome merge(Sides sides, History history) {
      boolean unchanged = sides.base().equals(sides.target());
      Stored<TableMetadata> target;
      try {
        target = load(sides.targetKey(), sides.target());
      } catch (UnreadableFileException | ForbiddenException e) {
        if (!unchanged) {
          throw e;
        }
        // Such a state has no past to keep, and this is how a damaged table is mended.
        return new Applied(sides.source(), null, false);
      }
      TableMetadata source = load(sides.targetKey(), sides.source()).metadata();
      TableMetadata base =
          unchanged ? target.metadata() : load(sides.targetKey(), sides.base()).metadata();

      TableMerge.Result result;
      try {
        var merge =
            new TableMerge(
                sides.purpose(),
                base,
                source,
                target.metadata(),
                history,
                this::find,
                new Manifests(id, manifests, io));
        TableMerges mode = unchanged ? TableMerges.SAFE : modeOf(target.metadata());
        result = BadInput.namingProperty(target.metadata().properties(), () -> merge.run(mode));
      } catch (UnreadableFileException e) {
        if (unchanged && (sides.purpose().undoes() || sides.purpose() == Purpose.TAKE)) {
          // If this passes, it is the target that has lost a manifest.
          FileChanges.manifests(source, io).forEach(manifest -> io.newInputFile(manifest.path()));
          return new Applied(sides.source(), null, false);
        }
        throw e;
      }
      TableMetadata merged = result.metadata();
      // All but the source's own state has the log of the target's name.
      if (!sides.sourceKey().equals(sides.targetKey())
          && !merged.equals(source)
          && !merged.previousFiles().isEmpty()) {
        merged = store.withoutLog(merged);
      }
      Summary summary =
          unchanged
              ? null
              : new Summary(result.summary(), TableDiff.between(target.metadata(), merged));
      if (merged.equals(source) || merged.equals(target.metadata())) {
        return new Applied(
            merged.equals(source) ? sides.source() : sides.target(),
            summary,
            result.leftOutCompaction());
      }
      var next =
          store.prepare(target.owning(directories), merged, new Claimant(id, sides.targetKey()));
      IcebergContent pointer = next.stored().pointer();
      unsaved.put(pointer.getMetadataLocation(), next);
      return new Applied(pointer.withId(id.toString()), summary, result.leftOutCompaction());
    }

    long unsavedBytes() {
      return 2 * io.unsavedBytes()
          + unsaved.values().stream().mapToLong(MetadataStore.Unsaved::heapBytes).sum();
    }

    boolean save() {
      io.save();
      for (MetadataStore.Unsaved<TableMetadata> each : unsaved.values()) {
        requireTime();
        ids.note(id, each.stored().metadata());
        requireNonNull(each.save().get());
      }
      unsaved.clear();
      return true;
    }

    private Stored<TableMetadata> load(ContentKey key, Content content) {
      requireTime();
      var made = unsaved.get(((IcebergTable) content).getMetadataLocation());
      Stored<TableMetadata> stored =
          made != null ? made.stored() : store.load(TableFormat.INSTANCE, key, content);
      directories.addAll(stored.directories());
      ids.note(id, stored.metadata());
      return stored;
    }

    private Optional<TableMetadata> find(Content content) {
      requireTime();
      String file = ((IcebergTable) content).getMetadataLocation();
      try {
        return unsaved.containsKey(file)
            ? Optional.of(unsaved.get(file).stored().metadata())
            : warehouses
                .find(file)
                .filter(location -> location.isInAny(directories))
                .map(unused -> store.read(TableFormat.INSTANCE, file, content));
      } catch (UnreadableFileException collected) {
        return Optional.empty();
      }
    }

    private void check(Location file) {
      requireTime();
      ManifestIO.requireIn(directories, file);
    }
  }

  /** The target decides, so a branch cannot loosen the rules for itself. */
  private TableMerges modeOf(TableMetadata target) {
    try {
      return chosenMode != null
          ? chosenMode
          : TableMerges.parse(target.property(TableMerges.NAME, settings.tableMerges().name()));
    } catch (IllegalArgumentException e) {
      throw new MergeConflict(
          "the table property " + TableMerges.NAME + " is wrong; " + e.getMessage());
    }
  }

  private void requireTime() {
    if (System.nanoTime() - deadline > 0) {
      throw new OverloadedException(
          "Combining the tables took more than "
              + WriteContext.LONGEST_FILE_WORK.toSeconds()
              + " s. Nothing was changed. Try again, or merge fewer commits at a time.");
    }
  }
}

package io.refcache.tables.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.refcache.model.OverloadedException;
import io.refcache.model.UnavailableException;
import io.refcache.repository.ContentMerger;
import io.refcache.repository.RepositoryException;
import io.refcache.repository.WriteContext;
import io.refcache.settings.CatalogSettings;
import io.refcache.settings.TableMerges;
import io.refcache.store.OwnerStore;
import io.refcache.support.MemoryAccount;
import io.refcache.tables.BadInput;
import io.refcache.tables.MetadataStore;
import io.refcache.tables.Stored;
import io.refcache.tables.TableFormat;
import io.refcache.warehouse.Directories.Claimant;
import io.refcache.warehouse.Location;
import io.refcache.warehouse.ManifestIO;
import io.refcache.warehouse.UnreadableFileException;
import io.refcache.warehouse.Warehouses;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.ValidationException;
import org.jboss.logging.Logger;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;

/**
 * Merges tables for one request. Their new files stay in memory until the whole merge is known to
 * succeed.
 */
public final class TableMerger implements ContentMerger {
  private static final Logger LOG = Logger.getLogger(TableMerger.class);

  private final MetadataStore store;
  private final Warehouses warehouses;
  private final CatalogSettings settings;
  private final Set<Rule> rules;
  private final long deadline;
  private final Map<String, MetadataStore.Unsaved<TableMetadata>> unsaved = new LinkedHashMap<>();
  private final ManifestIO io;

  private final Set<Location> everyDirectory = new HashSet<>();

  /** Of the table at hand. The server's own rights reach no further. */
  private Set<Location> directories = Set.of();

  public TableMerger(MetadataStore store, Warehouses warehouses, CatalogSettings settings) {
    this(store, warehouses, settings, EnumSet.allOf(Rule.class));
  }

  TableMerger(
      MetadataStore store, Warehouses warehouses, CatalogSettings settings, Set<Rule> rules) {
    this.store = store;
    this.warehouses = warehouses;
    this.settings = settings;
    this.rules = rules;
    this.deadline = System.nanoTime() + WriteContext.LONGEST_WAIT.toNanos();
    this.io = new ManifestIO(warehouses, settings.maxMetadataBytes(), this::check);
  }

  @Override
  public boolean takes(ContentKey key, Content target) {
    return warehouses.holds(((IcebergTable) target).getMetadataLocation());
  }

  @Override
  public Outcome merge(Sides sides, BooleanSupplier sharesCommits) {
    long buffered = io.unsavedBytes();
    try {
      Stored<TableMetadata> target;
      TableMerge.Result result;
      // The files of the three sides are let go after this.
      try (var memory = MemoryAccount.current().scope()) {
        target = load(sides.key(), sides.target());
        TableMerges mode = modeOf(target.metadata());
        Stored<TableMetadata> base = load(sides.key(), sides.base());
        Stored<TableMetadata> source = load(sides.key(), sides.source());
        directories =
            Stream.of(base, source, target)
                .flatMap(each -> each.directories().stream())
                .collect(toSet());
        everyDirectory.addAll(directories);
        result =
            new TableMerge(base.metadata(), source.metadata(), target.metadata(), io, rules)
                .run(mode, sharesCommits);
        if (result.metadata().equals(source.metadata())
            || result.metadata().equals(target.metadata())) {
          return new Combined(
              result.metadata().equals(source.metadata()) ? sides.source() : sides.target(),
              result.summary());
        }
      }
      MemoryAccount.current().charge(2 * (io.unsavedBytes() - buffered));
      var next =
          store.prepare(
              TableFormat.INSTANCE,
              new Stored<>(
                  target.format(), target.file(), target.metadata(), List.copyOf(directories)),
              result.metadata(),
              new Claimant(
                  MetadataStore.idOf(sides.target()), sides.key(), OwnerStore.Sharing.NONE, null),
              true);
      unsaved.put(next.pointer().getMetadataLocation(), next);
      return new Combined(
          next.pointer().withId(requireNonNull(sides.target().getId())), result.summary());
    } catch (MergeConflict conflict) {
      return new Refused(
          "The changes to the table cannot be combined: " + conflict.getMessage() + ".");
    } catch (UnreadableFileException | ForbiddenException | BadRequestException e) {
      return new Refused("The changes to the table cannot be combined. " + e.getMessage());
    } catch (RuntimeException e) {
      if (MemoryAccount.isRefusal(e)
          || e instanceof UnavailableException
          || e instanceof RepositoryException) {
        throw e;
      }
      LOG.debugf(e, "Could not merge the table %s", sides.key());
      return new Refused(
          "The changes to the table cannot be combined: "
              + (e instanceof ValidationException || e instanceof IllegalArgumentException
                  ? "the result would not be valid. " + BadInput.describe(e)
                  : "its manifests cannot be read."));
    }
  }

  @Override
  public void save() {
    directories = everyDirectory;
    io.save();
    for (MetadataStore.Unsaved<TableMetadata> each : unsaved.values()) {
      requireTime();
      requireNonNull(each.save().get());
    }
    unsaved.clear();
  }

  private Stored<TableMetadata> load(ContentKey key, Content content) {
    requireTime();
    var made = unsaved.get(((IcebergTable) content).getMetadataLocation());
    return made != null ? made.stored() : store.load(TableFormat.INSTANCE, key, content);
  }

  /** The target decides, so a branch cannot loosen the rules for itself. */
  private TableMerges modeOf(TableMetadata target) {
    TableMerges mode;
    try {
      mode = TableMerges.parse(target.property(TableMerges.NAME, settings.tableMerges().name()));
    } catch (IllegalArgumentException e) {
      throw new MergeConflict(
          "the table property " + TableMerges.NAME + " is wrong; " + e.getMessage());
    }
    if (mode == TableMerges.OFF) {
      throw new MergeConflict(TableMerges.NAME + " is off");
    }
    return mode;
  }

  private void check(Location file) {
    requireTime();
    if (!file.isInAny(directories)) {
      throw new MergeConflict("the manifest " + file + " is not in the table's directories");
    }
  }

  private void requireTime() {
    if (System.nanoTime() - deadline > 0) {
      throw new OverloadedException(
          "Combining the tables took more than "
              + WriteContext.LONGEST_WAIT.toSeconds()
              + " s. Nothing was changed. Try again, or merge fewer commits at a time.");
    }
  }
}

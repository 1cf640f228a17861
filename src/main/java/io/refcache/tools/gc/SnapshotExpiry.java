package io.refcache.tools.gc;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Iterators;
import com.google.common.collect.Streams;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.KeyRange;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.iceberg.tables.SelfTrimming;
import io.refcache.iceberg.tables.SnapshotRetention;
import io.refcache.iceberg.warehouse.UnreadableFileException;
import io.refcache.model.OverloadedException;
import io.refcache.model.Ref;
import io.refcache.model.RefType;
import io.refcache.model.RepositoryException;
import io.refcache.model.TooLargeException;
import io.refcache.support.MemoryBudget;
import io.refcache.support.Parallel;
import io.refcache.tools.MaintenanceException;
import io.refcache.tools.Progress;
import io.refcache.tools.WritableBranch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;

/**
 * Removes old snapshots from tables' metadata, with one ordinary commit for each table. It deletes
 * no file.
 */
public final class SnapshotExpiry {
  private static final int TABLES_PER_ROUND = 1000;

  public static final String COMMITTER = "refcache expire-snapshots";

  /**
   * A table's own properties count where they keep more.
   *
   * @param olderThan null for the table's age, the server's, or {@code usualAge}; with a count, for
   *     any age. Only a given age also takes what {@link SnapshotRetention#unused jobs may need}.
   * @param below only this table, or those in this namespace; null for all
   */
  public record Options(
      @Nullable Duration olderThan,
      @Nullable Integer retainLast,
      @Nullable ContentKey below,
      boolean dryRun,
      Duration usualAge) {
    /** With Iceberg's usual age. */
    public Options(
        @Nullable Duration olderThan,
        @Nullable Integer retainLast,
        @Nullable ContentKey below,
        boolean dryRun) {
      this(
          olderThan,
          retainLast,
          below,
          dryRun,
          Duration.ofMillis(TableProperties.MAX_SNAPSHOT_AGE_MS_DEFAULT));
    }
  }

  private record Job(String branch, ContentKey key, IcebergTable table) {}

  /** {@code problem} is null unless the table had to be left as it is. */
  public record TableReport(
      String branch, String table, int expired, int kept, @Nullable String problem) {}

  /** {@code tables} leaves out those with nothing to expire. */
  public record Report(boolean dryRun, long tablesSeen, List<TableReport> tables) {
    public long countExpired() {
      return tables.stream().mapToLong(TableReport::expired).sum();
    }

    public long countFailed() {
      return tables.stream().filter(each -> each.problem() != null).count();
    }
  }

  private final IcebergCatalog catalog;
  private final Options options;

  private final Progress progress;
  private final List<TableReport> reports = new ArrayList<>();
  private long seen;

  private SnapshotExpiry(IcebergCatalog catalog, Options options, Progress progress) {
    this.catalog = catalog;
    this.options = options;
    this.progress = progress;
  }

  public static Report run(
      IcebergCatalog catalog, List<String> branches, Options options, Progress progress) {
    var expiry = new SnapshotExpiry(catalog, options, progress);
    branches.forEach(
        name -> expiry.expire(expiry.tablesOf(WritableBranch.named(catalog.stores(), name))));
    return expiry.report();
  }

  /**
   * Unless tables are named, a branch's table is left as it is while it is that of the merge base
   * with the default branch, or of another branch. A copy would free no file, and the two would
   * then have to be combined.
   */
  public static Report onAllBranches(IcebergCatalog catalog, Options options, Progress progress) {
    var expiry = new SnapshotExpiry(catalog, options, progress);
    List<Ref> branches =
        catalog.stores().refs().all().stream().filter(ref -> ref.type() == RefType.BRANCH).toList();
    String name = catalog.stores().description().defaultBranch();
    Ref main = branches.stream().filter(ref -> ref.name().equals(name)).findAny().orElse(null);
    if (options.below() != null || main == null) {
      branches.forEach(ref -> expiry.expire(expiry.tablesOf(ref)));
      return expiry.report();
    }
    Map<String, List<Job>> byFile =
        branches.stream()
            .flatMap(ref -> expiry.changedOn(ref, main))
            .collect(
                groupingBy(
                    job -> job.table().getMetadataLocation(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    expiry.expire(expiry.tablesOf(main));
    expiry.expire(
        byFile.values().stream().filter(same -> same.size() == 1).map(same -> same.get(0)));
    return expiry.report();
  }

  private Stream<Job> tablesOf(Ref branch) {
    var range = new KeyRange(null, null, options.below(), List.of());
    return Streams.stream(
            catalog
                .repository()
                .entries(
                    branch.tip(),
                    range,
                    entry -> entry.getType().equals(Content.Type.ICEBERG_TABLE),
                    true))
        .map(
            entry ->
                new Job(
                    branch.name(),
                    entry.getName(),
                    (IcebergTable) requireNonNull(entry.getContent())));
  }

  private Stream<Job> changedOn(Ref branch, Ref main) {
    Repository repository = catalog.repository();
    return Streams.stream(
            repository.diff(
                repository.mergeBase(branch.tip(), main.tip()),
                branch.tip(),
                KeyRange.ALL,
                key -> true))
        .mapMulti(
            (change, jobs) -> {
              if (change.getTo() instanceof IcebergTable table) {
                jobs.accept(new Job(branch.name(), change.getKey(), table));
              }
            });
  }

  private void expire(Stream<Job> jobs) {
    Iterators.partition(
            jobs.filter(job -> catalog.warehouses().holds(job.table().getMetadataLocation()))
                .iterator(),
            TABLES_PER_ROUND)
        .forEachRemaining(
            some -> {
              Parallel.inCommand(some, job -> expire(job.branch(), job.key(), job.table()))
                  .forEach(report -> report.ifPresent(reports::add));
              seen += some.size();
              progress.report(seen, "tables looked at");
            });
  }

  private Report report() {
    if (seen == 0 && options.below() != null) {
      throw new MaintenanceException(
          "No table in a warehouse has the name or namespace '" + options.below() + "'.");
    }
    return new Report(options.dryRun(), seen, reports);
  }

  private Optional<TableReport> expire(String branch, ContentKey key, IcebergTable table) {
    var report = new AtomicReference<TableReport>();
    UnaryOperator<TableMetadata> trim =
        before -> {
          TableMetadata after = trim(before);
          report.set(
              after.equals(before)
                  ? null
                  : new TableReport(
                      branch,
                      key.toString(),
                      before.snapshots().size() - after.snapshots().size(),
                      after.snapshots().size(),
                      null));
          return after;
        };
    try {
      if (options.dryRun()) {
        requireNonNull(
            trim.apply(
                catalog.metadata().read(TableFormat.INSTANCE, table.getMetadataLocation(), table)));
      } else {
        var write = BranchWrite.ofCommand(catalog.repository(), branch, COMMITTER);
        catalog.tables().rewrite(write, key, "Expire snapshots", trim);
      }
      return Optional.ofNullable(report.get());
    } catch (MemoryBudget.Exhausted e) {
      // It runs again once the others have ended.
      throw e;
    } catch (RepositoryException e) {
      if (catalog.stores().refs().find(branch).isPresent()) {
        throw e;
      }
      return Optional.empty();
    } catch (TooLargeException e) {
      return Optional.of(
          new TableReport(
              branch,
              key.toString(),
              0,
              0,
              "Its metadata needs a larger heap than this command has: set JAVA_OPTS=-Xmx1g, or more."));
    } catch (UnreadableFileException
        | ForbiddenException
        | BadRequestException
        | OverloadedException e) {
      return Optional.of(new TableReport(branch, key.toString(), 0, 0, e.getMessage()));
    }
  }

  private TableMetadata trim(TableMetadata table) {
    return BadInput.namingProperty(
        table.properties(),
        () ->
            BadInput.refusing(
                () -> {
                  long age =
                      options.olderThan() == null && options.retainLast() == null
                          ? SelfTrimming.ageMillis(table, catalog.settings(), options.usualAge())
                          : Math.max(
                              requireNonNullElse(options.olderThan(), Duration.ZERO).toMillis(),
                              table.propertyAsLong(TableProperties.MAX_SNAPSHOT_AGE_MS, 0));
                  var retention =
                      SnapshotRetention.of(table, age, requireNonNullElse(options.retainLast(), 1));
                  Set<String> refs = retention.expiredRefs();
                  List<Snapshot> expired = retention.expired(refs);
                  var trimmed = TableMetadata.buildFrom(table);
                  refs.forEach(trimmed::removeRef);
                  return trimmed
                      .removeSnapshots(
                          options.olderThan() == null ? retention.unused(expired) : expired)
                      .build();
                }));
  }
}

package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import io.refcache.access.Permission;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.directories.Directories.Origin;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.Names;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.UpdateRequests;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.store.OwnerStore.Sharing;
import io.refcache.support.telemetry.RateLimitedLog;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;

/**
 * Creates, changes and drops tables and views. A method that takes an {@code answer} calls it
 * before the commit, perhaps more than once.
 */
public final class Tables {
  /** The property of a commit whose drop asked for a purge. */
  public static final String PURGE = "refcache.purge";

  private static final RateLimitedLog LOG = new RateLimitedLog(Tables.class);

  /**
   * A table or view that is asked for.
   *
   * @param location null for a new directory
   * @param metadata makes it at a location
   */
  public record Creation<M>(
      MetadataFormat<M> format,
      ContentKey key,
      Warehouse warehouse,
      @Nullable String location,
      Map<String, String> properties,
      Function<String, M> metadata) {}

  private final Namespaces namespaces;
  private final MetadataStore store;
  private final Directories directories;
  private final TableUpdates updates;
  private final SelfTrimming trimming;
  private final Successions successions;

  public Tables(
      Namespaces namespaces,
      MetadataStore store,
      Directories directories,
      TableUpdates updates,
      SelfTrimming trimming,
      Successions successions) {
    this.trimming = trimming;
    this.successions = successions;
    this.updates = updates;
    this.namespaces = namespaces;
    this.store = store;
    this.directories = directories;
  }

  /** Reserves a directory, and stores nothing else. A commit then creates the table. */
  public <M, T> T stage(BranchWrite write, Creation<M> creation, Function<Stored<M>, T> answer) {
    BiFunction<M, Origin, Stored<M>> claim =
        (metadata, origin) ->
            store.stage(creation.format(), metadata, write.newTable(creation.key()), origin);
    return write.run(
        plan -> answer.apply(NewTables.place(plan, namespaces, creation, claim)),
        receipt -> {
          throw new IllegalStateException("Staging leaves no receipt");
        });
  }

  public <M, T> T create(BranchWrite write, Creation<M> creation, Function<Stored<M>, T> answer) {
    MetadataFormat<M> format = creation.format();
    ContentKey key = creation.key();
    BiFunction<M, Origin, Stored<M>> claim =
        (metadata, origin) -> store.create(format, metadata, write.newTable(key), origin);
    return run(
        write,
        format,
        key,
        answer,
        plan -> created(key, NewTables.place(plan, namespaces, creation, claim)));
  }

  private static <M> Step<M> created(ContentKey key, Stored<M> written) {
    return Step.put(key, true, written, "Create " + written.format().describe(key));
  }

  public <M, T> T register(
      BranchWrite write,
      MetadataFormat<M> format,
      ContentKey key,
      String file,
      boolean overwrite,
      Function<Stored<M>, T> answer) {
    write.caller().require(Permission.REGISTER_TABLE, "");
    return run(
        write,
        format,
        key,
        answer,
        plan -> {
          Content before = plan.find(key);
          boolean replaces = overwrite && before != null && before.getType().equals(format.type());
          if (replaces) {
            plan.require(KeyChange.Kind.UPDATE, key, format.type());
          } else {
            NewTables.requireFree(plan, namespaces, format, key);
          }
          UUID id = before == null ? UUID.randomUUID() : MetadataStore.idOf(before);
          boolean again =
              before instanceof IcebergContent old && old.getMetadataLocation().equals(file);
          var written = adopt(store.inspect(format, file), again, id, key);
          return Step.put(key, before == null, written, "Register " + format.describe(key));
        });
  }

  <M> Stored<M> adopt(Stored<M> inspected, boolean again, UUID id, ContentKey key) {
    Stored<M> written = store.register(inspected, again, new Claimant(id, key, Sharing.ANY, null));
    updates.inherit(id, directories.sharersOf(id));
    return written;
  }

  public <M, T> T update(
      BranchWrite write,
      MetadataFormat<M> format,
      ContentKey key,
      UpdateTableRequest request,
      Function<Stored<M>, T> answer) {
    try {
      return MemoryRefusals.naming(
          key,
          () ->
              run(
                  write,
                  format,
                  key,
                  answer,
                  plan -> prepare(write, plan, format, key, request).get()));
    } catch (TableIds.TakenException e) {
      storeServedIds(write, key);
      throw e;
    }
  }

  /** Java's client takes a table's new counters only with a new metadata file. */
  private void storeServedIds(BranchWrite write, ContentKey key) {
    rewriteStored(
        write.aside(),
        key,
        "Raise the last column id",
        stored -> {
          TableMetadata served = updates.served(stored).metadata();
          return served.equals(stored.metadata())
              ? served
              : TableMetadata.buildFrom(served).removeProperties(Set.of("")).build();
        });
  }

  /** Changes all of the tables in one commit, or none. */
  public void updateAll(BranchWrite write, Map<ContentKey, UpdateTableRequest> requests) {
    var transaction =
        new TableTransaction(
            requests.keySet(),
            (plan, key) -> {
              Supplier<Step<TableMetadata>> prepared =
                  prepare(
                      write, plan, TableFormat.INSTANCE, key, requireNonNull(requests.get(key)));
              return () -> prepared.get().addTo();
            });
    write.run(
        plan -> {
          try {
            transaction.addTo(plan);
          } catch (CommitFailedException e) {
            // If a transaction that is sent again shows in one table, it has landed in all.
            if (requests.entrySet().stream()
                .anyMatch(each -> hasApplied(plan, each.getKey(), each.getValue()))) {
              return;
            }
            throw e;
          }
          plan.keep("");
        });
    confirm(write);
  }

  /**
   * Commits what {@code change} makes of a table's metadata, unless that is the same object or the
   * table is gone. It may be called more than once.
   */
  public void rewrite(
      BranchWrite write, ContentKey key, String message, UnaryOperator<TableMetadata> change) {
    rewriteStored(write, key, message, stored -> change.apply(stored.metadata()));
  }

  private void rewriteStored(
      BranchWrite write,
      ContentKey key,
      String message,
      Function<Stored<TableMetadata>, TableMetadata> change) {
    write.run(
        plan -> {
          if (plan.find(key) instanceof IcebergTable content) {
            Stored<TableMetadata> base = store.load(TableFormat.INSTANCE, key, content);
            TableMetadata changed =
                BadInput.namingProperty(base.metadata().properties(), () -> change.apply(base));
            if (!changed.equals(base.metadata())) {
              var claimant = new Claimant(MetadataStore.idOf(content), key);
              save(base, changed, claimant, message + " of " + base.format().describe(key))
                  .addTo()
                  .accept(plan);
            }
          }
        });
  }

  /** Deletes no file, since other branches and the history still use them. A purge lets gc. */
  public void drop(BranchWrite write, MetadataFormat<?> format, ContentKey key, boolean purge) {
    write.run(
        plan -> {
          plan.existing(format, key);
          plan.add(Operation.Delete.of(key));
          plan.describe("Drop " + format.describe(key));
          if (purge) {
            plan.setProperty(PURGE, "true");
          }
        });
  }

  public void rename(BranchWrite write, MetadataFormat<?> format, ContentKey from, ContentKey to) {
    write.run(
        plan -> {
          Content content = plan.existing(format, from);
          // Else a new name could show a table to a caller who may only drop it.
          plan.require(KeyChange.Kind.READ, from, format.type());
          plan.require(KeyChange.Kind.CREATE, to, format.type());
          namespaces.require(plan.tip(), Names.parentOf(to));
          Content taken = plan.find(to);
          if (taken != null) {
            throw new AlreadyExistsException(
                "Cannot rename %s to %s. %s already exists",
                Names.of(from), Names.of(to), NewTables.nounOf(taken));
          }
          plan.add(Operation.Delete.of(from));
          plan.add(Operation.Put.of(to, store.renamed(to, content)));
          plan.describe("Rename " + format.describe(from) + " to " + Names.of(to));
        });
  }

  /** Checks and applies a request in memory. Returns what writes its file. */
  private <M> Supplier<Step<M>> prepare(
      BranchWrite write,
      BranchWrite.Plan plan,
      MetadataFormat<M> format,
      ContentKey key,
      UpdateTableRequest request) {
    Content before = plan.find(key);
    if (UpdateRequests.creates(request)
        && (before == null || !before.getType().equals(format.type()))) {
      NewTables.requireFree(plan, namespaces, format, key);
      M metadata = BadInput.refusing(() -> format.apply(null, request));
      return () -> created(key, store.create(format, metadata, write.newTable(key), Origin.CHOSEN));
    }
    Content content = plan.existing(format, key);
    plan.require(
        UpdateRequests.creates(request) ? KeyChange.Kind.CREATE : KeyChange.Kind.UPDATE,
        key,
        format.type());
    plan.require(KeyChange.Kind.READ, key, format.type());
    UUID id = MetadataStore.idOf(content);
    Stored<M> base = updates.served(store.load(format, key, content));
    M updated = TableUpdates.apply(base, request);
    if (!format.uuid(updated).equals(format.uuid(base.metadata()))
        && !format.uuid(base.metadata()).equals("null")) {
      throw new BadRequestException("The UUID of %s cannot be changed.", format.describe(key));
    }
    return () -> {
      if (updated.equals(base.metadata())) {
        return new Step<>(base, later -> later.add(Operation.Unchanged.of(key)));
      }
      var claimant = new Claimant(id, key, write.sharing(), null);
      var trimmed = trimming.apply(base.metadata(), updates.admit(base, updated));
      String message = "Update " + format.describe(key) + ": " + UpdateRequests.describe(request);
      return save(base, trimmed.metadata(), claimant, message + trimmed.note());
    };
  }

  private <M> Step<M> save(Stored<M> base, M next, Claimant claimant, String message) {
    Stored<M> written = store.prepare(base, next, claimant).save().get();
    return Step.put(claimant.key(), false, written, message)
        .withProperty(Successions.PROPERTY, successions.noteOn(base, written));
  }

  private boolean hasApplied(BranchWrite.Plan plan, ContentKey key, UpdateTableRequest request) {
    plan.require(KeyChange.Kind.READ, key, Content.Type.ICEBERG_TABLE);
    return plan.find(key) instanceof IcebergTable table
        && TableFormat.INSTANCE.hasApplied(
            store.load(TableFormat.INSTANCE, key, table).metadata(), request);
  }

  private <M, T> T run(
      BranchWrite write,
      MetadataFormat<M> format,
      ContentKey key,
      Function<Stored<M>, T> answer,
      Function<BranchWrite.Plan, Step<M>> planner) {
    T result =
        write.run(
            plan -> {
              Step<M> step = planner.apply(plan);
              step.addTo().accept(plan);
              return answer.apply(step.stored());
            },
            receipt -> {
              Content then = Step.contentOf(receipt);
              Stored<M> stored = store.load(format, key, then);
              // The first answer may be repeated, but access to the files follows today's rights.
              return answer.apply(
                  write.mayStillWrite(key, then) ? stored : stored.owning(List.of()));
            });
    confirm(write);
    return result;
  }

  private void confirm(BranchWrite write) {
    try {
      write.created().forEach(directories::confirm);
    } catch (RuntimeException e) {
      // The commit has landed, and must be answered as such.
      LOG.warn(
          "confirm",
          "A new table's directory stays reserved for its creator until that runs out: "
              + e.getMessage());
    }
  }
}

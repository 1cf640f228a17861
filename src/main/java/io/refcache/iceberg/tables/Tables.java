package io.refcache.iceberg.tables;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.refcache.access.Action;
import io.refcache.access.Permission;
import io.refcache.catalog.writes.KeyChange;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.directories.Directories.Claimant;
import io.refcache.iceberg.directories.DirectoryTakenException;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.format.Names;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.UpdateRequests;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.store.OwnerStore.Sharing;
import io.refcache.support.telemetry.RateLimitedLog;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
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
import org.projectnessie.model.IcebergView;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;

/**
 * Creates, changes and drops tables and views. A method that takes an {@code answer} calls it
 * before the commit, perhaps more than once.
 */
public final class Tables {
  /** The property of a commit whose drop asked for a purge. */
  public static final String PURGE = "refcache.purge";

  private static final RateLimitedLog LOG = new RateLimitedLog(Tables.class);
  private static final ObjectMapper RECEIPTS = new ObjectMapper();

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

  /** A table whose file is written. {@code addTo} does not hold its metadata. */
  private record Step<M>(Stored<M> stored, Consumer<BranchWrite.Plan> addTo) {}

  private final Namespaces namespaces;
  private final MetadataStore store;
  private final Directories directories;
  private final TableUpdates updates;

  public Tables(
      Namespaces namespaces, MetadataStore store, Directories directories, TableUpdates updates) {
    this.updates = updates;
    this.namespaces = namespaces;
    this.store = store;
    this.directories = directories;
  }

  /** Reserves a directory, and stores nothing else. A commit then creates the table. */
  public <M, T> T stage(BranchWrite write, Creation<M> creation, Function<Stored<M>, T> answer) {
    return write.run(
        plan ->
            answer.apply(
                place(
                    plan,
                    creation,
                    metadata ->
                        store.stage(
                            creation.format(),
                            metadata,
                            newClaimant(write, creation.key()),
                            choosesDirectories(creation)))),
        receipt -> {
          throw new IllegalStateException("Staging leaves no receipt");
        });
  }

  public <M, T> T create(BranchWrite write, Creation<M> creation, Function<Stored<M>, T> answer) {
    MetadataFormat<M> format = creation.format();
    return run(
        write,
        format,
        creation.key(),
        answer,
        plan -> {
          var written =
              place(
                  plan,
                  creation,
                  metadata ->
                      store.write(
                          format,
                          null,
                          metadata,
                          newClaimant(write, creation.key()),
                          choosesDirectories(creation)));
          return put(plan, creation.key(), null, written, "Create " + name(format, creation.key()));
        });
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
            requireFree(plan, format, key);
          }
          var claimant =
              new Claimant(
                  before == null ? UUID.randomUUID() : MetadataStore.idOf(before),
                  key,
                  Sharing.ANY,
                  null);

          boolean again =
              before instanceof IcebergContent old && old.getMetadataLocation().equals(file);
          var written = store.register(format, file, again, claimant);
          updates.inherit(written.contentId(), directories.sharersOf(written.contentId()));
          return put(plan, key, before, written, "Register " + name(format, key));
        });
  }

  public <M, T> T update(
      BranchWrite write,
      MetadataFormat<M> format,
      ContentKey key,
      UpdateTableRequest request,
      Function<Stored<M>, T> answer) {
    try {
      return run(
          write,
          format,
          key,
          answer,
          plan -> {
            Step<M> step = prepare(write, plan, format, key, request).get();
            step.addTo().accept(plan);
            return step.stored();
          });
    } catch (TableIds.TakenException e) {
      storeServedIds(write, key);
      throw e;
    }
  }

  /** Java's client takes a table's new counters only with a new metadata file. */
  private void storeServedIds(BranchWrite write, ContentKey key) {
    rewrite(
        write.aside(),
        key,
        "Raise the last column id",
        (id, stored) -> {
          TableMetadata served = updates.served(id, stored).metadata();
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
              return "";
            }
            throw e;
          }

          plan.keep("");
          return "";
        },
        receipt -> receipt);
    confirm(write);
  }

  /**
   * Commits what {@code change} makes of a table's metadata, unless that is the same object or the
   * table is gone. It may be called more than once.
   */
  public void rewrite(
      BranchWrite write, ContentKey key, String message, UnaryOperator<TableMetadata> change) {
    rewrite(write, key, message, (id, stored) -> change.apply(stored.metadata()));
  }

  private void rewrite(
      BranchWrite write,
      ContentKey key,
      String message,
      BiFunction<UUID, Stored<TableMetadata>, TableMetadata> change) {
    write.run(
        plan -> {
          if (plan.find(key) instanceof IcebergTable content) {
            Stored<TableMetadata> base = store.load(TableFormat.INSTANCE, key, content);
            TableMetadata changed = change.apply(MetadataStore.idOf(content), base);
            if (!changed.equals(base.metadata())) {

              put(
                  plan,
                  key,
                  content,
                  store.write(
                      TableFormat.INSTANCE,
                      base,
                      changed,
                      new Claimant(MetadataStore.idOf(content), key, Sharing.NONE, null),
                      true),
                  message + " of " + name(TableFormat.INSTANCE, key));
            }
          }
          return "";
        },
        receipt -> receipt);
  }

  /** Deletes no file, since other branches and the history still use them. A purge lets gc. */
  public void drop(BranchWrite write, MetadataFormat<?> format, ContentKey key, boolean purge) {
    write.run(
        plan -> {
          existing(plan, format, key);
          plan.add(Operation.Delete.of(key));
          plan.describe("Drop " + name(format, key));
          if (purge) {
            plan.setProperty(PURGE, "true");
          }
          return "";
        },
        receipt -> receipt);
  }

  public void rename(BranchWrite write, MetadataFormat<?> format, ContentKey from, ContentKey to) {
    write.run(
        plan -> {
          Content content = existing(plan, format, from);
          // Else a new name could show a table to a caller who may only drop it.
          plan.require(KeyChange.Kind.READ, from, format.type());
          plan.require(KeyChange.Kind.CREATE, to, format.type());
          namespaces.require(plan.tip(), Names.parentOf(to));
          Content taken = plan.find(to);
          if (taken != null) {
            throw new AlreadyExistsException(
                "Cannot rename %s to %s. %s already exists",
                Names.of(from), Names.of(to), nounOf(taken));
          }
          plan.add(Operation.Delete.of(from));
          plan.add(Operation.Put.of(to, content));
          plan.describe("Rename " + name(format, from) + " to " + Names.of(to));
          return "";
        },
        receipt -> receipt);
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
      requireFree(plan, format, key);
      M metadata = BadInput.refusing(() -> format.apply(null, request));
      return () ->
          put(
              key,
              null,
              store.write(format, null, metadata, newClaimant(write, key), true),
              "Create " + name(format, key));
    }
    Content content = existing(plan, format, key);
    plan.require(
        UpdateRequests.creates(request) ? KeyChange.Kind.CREATE : KeyChange.Kind.UPDATE,
        key,
        format.type());
    plan.require(KeyChange.Kind.READ, key, format.type());
    UUID id = MetadataStore.idOf(content);
    Stored<M> base = updates.served(id, store.load(format, key, content));
    M updated =
        format.hasApplied(base.metadata(), request)
            ? base.metadata()
            : BadInput.refusing(
                () -> format.apply(base.metadata(), TableUpdates.judged(request, base)));
    if (!format.uuid(updated).equals(format.uuid(base.metadata()))
        && !format.uuid(base.metadata()).equals("null")) {
      throw new BadRequestException("The UUID of %s cannot be changed.", name(format, key));
    }
    return () -> {
      if (updated.equals(base.metadata())) {
        return new Step<>(base, later -> later.add(Operation.Unchanged.of(key)));
      }
      return put(
          key,
          content,
          store.write(
              format,
              base,
              updates.admit(id, base, updated),
              new Claimant(id, key, sharing(write), null),
              true),
          "Update " + name(format, key) + ": " + UpdateRequests.describe(request));
    };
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
      Function<BranchWrite.Plan, Stored<M>> planner) {
    T result =
        write.run(
            planner.andThen(answer),
            receipt -> {
              try {
                Content then = RECEIPTS.readValue(receipt, Content.class);
                Stored<M> stored = store.load(format, key, then);
                // The first answer may be repeated, but access to the files follows today's rights.
                return answer.apply(
                    write.mayStillWrite(key, then)
                        ? stored
                        : new Stored<>(
                            format, stored.file(), stored.metadata(), List.of(), stored.id()));
              } catch (JsonProcessingException e) {
                throw new UncheckedIOException(e);
              }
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

  private static <M> Stored<M> put(
      BranchWrite.Plan plan,
      ContentKey key,
      @Nullable Content before,
      MetadataStore.Written<M> written,
      String message) {
    put(key, before, written, message).addTo().accept(plan);
    return written.stored();
  }

  private static <M> Step<M> put(
      ContentKey key, @Nullable Content before, MetadataStore.Written<M> written, String message) {
    Content pointer = written.pointer();
    UUID id = written.contentId();
    return new Step<>(
        written.stored(),
        plan -> {
          Content withId = pointer.withId(id.toString());
          if (before == null) {
            plan.create(key, pointer, id);
          } else {
            plan.add(Operation.Put.of(key, withId));
          }
          plan.describe(message);
          plan.keep(RECEIPTS.valueToTree(withId).toString());
        });
  }

  private <M, T> T place(BranchWrite.Plan plan, Creation<M> creation, Function<M, T> claim) {
    requireFree(plan, creation.format(), creation.key());
    Function<String, T> at =
        location ->
            claim.apply(
                BadInput.refusing(
                    () -> creation.metadata().apply(Location.withoutLastSlash(location))));
    if (creation.location() != null) {
      return at.apply(creation.location());
    }
    String suffix = "_" + UUID.randomUUID();
    try {
      return at.apply(
          namespaces.defaultLocation(plan.tip(), creation.key(), creation.warehouse()) + suffix);
    } catch (DirectoryTakenException e) {
      // Some table has the namespace's directory. None can have the warehouse's.
      return at.apply(
          creation.warehouse().location()
              + "/"
              + Location.asSegment(creation.key().getName())
              + suffix);
    }
  }

  /** If not, the table gets a new and empty directory, which gives it nobody's files. */
  private static boolean choosesDirectories(Creation<?> creation) {
    return creation.location() != null
        || creation.properties().keySet().stream().anyMatch(name -> name.endsWith(".path"));
  }

  private void requireFree(BranchWrite.Plan plan, MetadataFormat<?> format, ContentKey key) {
    plan.require(KeyChange.Kind.CREATE, key, format.type());
    namespaces.require(plan.tip(), Names.parentOf(key));
    Content taken = plan.find(key);
    if (taken != null) {
      throw new AlreadyExistsException(
          "%s %salready exists: %s",
          nounOf(taken),
          taken.getType().equals(format.type()) ? "" : "with same name ",
          Names.of(key));
    }
  }

  private static Content existing(BranchWrite.Plan plan, MetadataFormat<?> format, ContentKey key) {
    Content content = plan.find(key);
    if (content == null || !content.getType().equals(format.type())) {
      throw format.notFound(key);
    }
    return content;
  }

  private static Claimant newClaimant(BranchWrite write, ContentKey key) {
    return new Claimant(
        UUID.randomUUID(),
        key,
        sharing(write),
        BranchWrite.reservation(write.caller(), write.branch(), key));
  }

  /** Dropping a table and making it anew in the same place gives the new one the old files. */
  private static Sharing sharing(BranchWrite write) {
    return write.caller().may(new Action(Permission.REGISTER_TABLE, ""))
        ? Sharing.SAME_NAME
        : Sharing.NONE;
  }

  private static String nounOf(Content content) {
    return content instanceof IcebergTable
        ? "Table"
        : content instanceof IcebergView
            ? "View"
            : content instanceof Namespace ? "Namespace" : "Content";
  }

  private static String name(MetadataFormat<?> format, ContentKey key) {
    return format.noun().toLowerCase(Locale.ROOT) + " " + Names.of(key);
  }
}

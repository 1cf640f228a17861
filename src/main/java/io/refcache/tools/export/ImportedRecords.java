package io.refcache.tools.export;

import io.refcache.access.policy.Document;
import io.refcache.access.policy.Policies;
import io.refcache.cluster.node.Stores;
import io.refcache.model.Commit;
import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.model.IndexEntry;
import io.refcache.model.StoredContent;
import io.refcache.model.StoredObject;
import io.refcache.store.AccessStore;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.PostgresOwnerStore;
import io.refcache.store.postgres.Writers;
import io.refcache.store.postgres.maintenance.ExpiredCommits;
import io.refcache.store.postgres.maintenance.ExportedRows;
import io.refcache.store.postgres.maintenance.MetadataRows;
import io.refcache.tools.StatementBatcher;
import io.refcache.tools.disk.DiskSet;
import io.refcache.tools.disk.TempFiles;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.projectnessie.model.IcebergContent;

/** Stores what an export holds beside its objects and refs. */
final class ImportedRecords implements ExportReader.Visitor {
  /** Only Refcache puts a UUID of version 8 in a name. */
  private static final Pattern FIRST_METADATA =
      Pattern.compile(".*/0+-\\w{8}-\\w{4}-8[^/]*\\.metadata\\.json");

  private static final class Batch<T> {
    private final List<T> waiting = new ArrayList<>();
    private final Consumer<List<T>> store;

    Batch(Consumer<List<T>> store) {
      this.store = store;
    }

    void add(T item) {
      waiting.add(item);
      if (waiting.size() == StatementBatcher.SIZE) {
        flush();
      }
    }

    void flush() {
      if (!waiting.isEmpty()) {
        store.accept(waiting);
        waiting.clear();
      }
    }
  }

  private final Stores stores;
  private final Epoch epoch;
  private final BiConsumer<Hash, byte[]> objects;
  private final Batch<DirectoryOwner> owners;
  private final Batch<UUID> created;
  private final Batch<String> formerMetadata;
  private final Map<ExportedRows, Batch<String>> rows = new EnumMap<>(ExportedRows.class);
  private final DiskSet firstStates;
  private int version;
  private long horizon;
  private Document access = Document.EMPTY;

  ImportedRecords(Stores stores, Epoch epoch, TempFiles files, BiConsumer<Hash, byte[]> objects) {
    this.stores = stores;
    this.epoch = epoch;
    this.objects = objects;
    var directories = new PostgresOwnerStore(stores.database());
    this.owners = new Batch<>(directories::addOwners);
    this.created =
        new Batch<>(
            tables -> {
              owners.flush();
              directories.markCreatedIfRandom(tables);
            });
    this.formerMetadata = new Batch<>(new MetadataRows(stores.database())::addFormer);
    this.firstStates = new DiskSet(files);
  }

  @Override
  public void header(int read, Instant createdAt) {
    version = read;
    // Before any row, so that no gc takes the source's directories for this catalog's alone.
    new Writers(stores.database()).noteImport(createdAt);
  }

  @Override
  public void object(Hash id, byte[] bytes) {
    objects.accept(id, bytes);
  }

  @Override
  public void owner(DirectoryOwner owner) {
    owners.add(owner);
  }

  @Override
  public void row(ExportedRows table, String json) {
    if (table == ExportedRows.SHARED_VALUES) {
      var value = new JsonObject(json);
      if (value.getString("name").equals(AccessStore.DOCUMENT)) {
        access = Document.parse(value.getString("value"));
      }
      if (value.getString("name").startsWith(AccessStore.STAMP)) {
        return;
      }
    }
    rows.computeIfAbsent(table, unused -> new Batch<>(some -> table.add(stores.database(), some)))
        .add(json);
  }

  @Override
  public void horizon(long generation) {
    horizon = generation;
  }

  @Override
  public void formerMetadata(String file) {
    formerMetadata.add(file);
  }

  /**
   * Version 2 does not say which directories began empty. The history shows it for a table that the
   * REST catalog created under a random name.
   */
  void note(StoredObject object) {
    if (version != 2) {
      return;
    }
    if (object instanceof StoredContent stored
        && stored.content() instanceof IcebergContent content
        && FIRST_METADATA.matcher(content.getMetadataLocation()).matches()) {
      firstStates.add(object.id().toBytes());
    } else if (object instanceof Commit commit
        && commit.meta().getMessage().startsWith("Create ")) {
      for (IndexEntry put : commit.operations()) {
        if (firstStates.contains(put.target().toBytes())) {
          created.add(put.contentId());
        }
      }
    }
  }

  /**
   * Takes the keys and grants only where nothing has happened but for a first key, which stays.
   * Elsewhere an old export would bring back what was revoked.
   *
   * @return false if they differ from those here, which were kept
   */
  boolean takeAccess() {
    var policies = new Policies(stores.access(), stores.description().defaultBranch());
    policies.update(
        "",
        "Imported keys and grants",
        present -> {
          if (access.equals(Document.EMPTY) || !Policies.isUntouched(present)) {
            return present.document();
          }
          return present.document().keys().isEmpty()
              ? access
              : access.with(present.document().keys().get(0));
        });
    Document here = policies.current().document();
    return here.grants().containsAll(access.grants())
        && access.keys().stream().allMatch(key -> here.key(key.name()).isPresent());
  }

  /** Call before any ref is changed. */
  void finish() {
    owners.flush();
    created.flush();
    formerMetadata.flush();
    rows.values().forEach(Batch::flush);
    if (horizon > 0 || rows.containsKey(ExportedRows.SHARED_VALUES)) {
      new ExpiredCommits(stores.database()).expire(epoch, List.of(), horizon);
      stores.flushCaches().run();
    }
  }
}

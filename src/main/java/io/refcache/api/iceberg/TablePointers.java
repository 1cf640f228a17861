package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Exchange;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadContext;
import io.refcache.api.serving.ReadService;
import io.refcache.catalog.Repository;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.directories.BranchDirectories;
import io.refcache.iceberg.format.MetadataFormat;
import io.refcache.iceberg.tables.MetadataStore;
import io.refcache.iceberg.tables.TableIds;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.RefType;
import io.refcache.model.StoredContent;
import jakarta.inject.Singleton;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * The first cached step of reading a table or view: the commit gives the content, and that is where
 * the caller is authorized.
 */
@Singleton
final class TablePointers {
  private static final ResultKind POINTER =
      new ResultKind("ICEBERG_POINTER", 1, ResultKind.Source.COMMITS, ResultKind.Cost.ONE_KEY);

  /** What a request wants of the content. */
  enum Purpose {
    EXISTS,
    LOAD,
    /** Access to its files. A table that does not exist may have been staged. */
    FILES
  }

  /**
   * @param content null for a table that does not exist
   * @param identity all that the answer depends on, as text
   * @param idsName that of the table's ids; null where nobody can commit, and so count from them
   */
  record Pointer(
      @Nullable Content content,
      @Nullable Warehouse warehouse,
      String identity,
      FileRights rights,
      @Nullable String idsName)
      implements Result {
    @Nullable UUID id() {
      return content == null ? null : MetadataStore.idOf(content);
    }

    @Override
    public int heapBytes() {
      return 512 + 4 * identity.length();
    }
  }

  private final ReadService reads;
  private final Repository repository;
  private final Warehouses warehouses;
  private final BranchDirectories branchDirectories;
  private final Memoizer<Warehouse> homes;

  TablePointers(
      ReadService reads,
      Repository repository,
      IcebergCatalog catalog,
      BranchDirectories branchDirectories,
      ResultCache<Result> results) {
    this.reads = reads;
    this.repository = repository;
    this.warehouses = catalog.warehouses();
    this.branchDirectories = branchDirectories;
    this.homes = new Memoizer<>(results, "WAREHOUSE", shared -> 0);
  }

  void resolve(Call call, Target target, Purpose purpose, Consumer<Pointer> next) {
    MetadataFormat<?> format = call.route().format();
    String arguments =
        format.noun()
            + purpose
            + target.revision().isPlainName()
            + "\n"
            + String.join("\n", target.key().getElements());
    reads.resolveKey(
        call.exchange(),
        Read.of(
            POINTER,
            target.revision(),
            arguments,
            read -> pointer(read, format, target.key(), purpose)),
        target.key(),
        Pointer.class,
        next);
  }

  /** While the database is away, nobody knows which directory is still the branch's alone. */
  FileRights.Vending vending(Exchange exchange, Pointer pointer, Warehouse warehouse) {
    FileRights rights = pointer.rights();
    return (exchange.isStale() && !rights.writesEverywhere() ? FileRights.NONE : rights)
        .vending(requireNonNull(warehouse.s3()), branchDirectories, pointer.id());
  }

  private Pointer pointer(
      ReadContext read, MetadataFormat<?> format, ContentKey key, Purpose purpose) {
    AuthorizedCommit commit = read.authorize(read.revision(0), "Hash");
    Caller caller = read.caller();
    StoredContent stored = repository.content(commit.at().commit(), key);
    Content content = stored == null ? null : stored.content();
    boolean exists = content != null && content.getType().equals(format.type());
    boolean onBranch =
        read.revision(0).isPlainName()
            && requireNonNull(commit.at().ref()).type() == RefType.BRANCH;
    FileRights rights =
        onBranch
            ? FileRights.onBranch(
                caller,
                new Action(
                    exists ? Permission.UPDATE_ENTITY : Permission.CREATE_ENTITY,
                    commit.ref(),
                    key,
                    format.type()))
            : FileRights.ofReader(caller, null);
    if (stored == null || content == null || !exists) {
      // A key that does not exist needs no permission: engines try many to find a table.
      if (purpose != Purpose.FILES) {
        throw format.notFound(key);
      }
      return new Pointer(null, null, "", rights, null);
    }
    if (purpose == Purpose.EXISTS) {
      caller.require(new Action(Permission.READ_CONTENT_KEY, commit.ref(), key, format.type()));
      return new Pointer(null, null, "", FileRights.NONE, null);
    }
    if (purpose == Purpose.LOAD) {
      read.authorizeContent(commit, key, content);
    } else {
      // A job signs once for each file, which is no new use of the table.
      caller.require(new Action(Permission.READ_ENTITY_VALUE, commit.ref(), key, format.type()));
    }
    return pointerTo(stored, rights, onBranch);
  }

  Pointer pointerTo(StoredContent stored, FileRights rights, boolean onBranch) {
    Content content = stored.content();
    String identity = stored.id().toString();
    Warehouse home =
        homes.compute(
            identity, () -> warehouses.of(((IcebergContent) content).getMetadataLocation()));
    return new Pointer(
        content,
        home,
        identity,
        rights,
        onBranch && content instanceof IcebergTable
            ? TableIds.nameOf(MetadataStore.idOf(content))
            : null);
  }
}

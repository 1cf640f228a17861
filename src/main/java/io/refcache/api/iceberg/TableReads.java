package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Bytes;
import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.serving.AuthorizedCommit;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadContext;
import io.refcache.api.serving.ReadService;
import io.refcache.cache.results.Memoizer;
import io.refcache.cache.results.Result;
import io.refcache.cache.results.ResultCache;
import io.refcache.cache.results.ResultKind;
import io.refcache.model.Hash;
import io.refcache.model.RefType;
import io.refcache.model.StoredContent;
import io.refcache.model.UnavailableException;
import io.refcache.repository.Repository;
import io.refcache.tables.BranchWrite;
import io.refcache.tables.MetadataFormat;
import io.refcache.tables.MetadataStore;
import io.refcache.tables.Stored;
import io.refcache.tables.TableFormat;
import io.refcache.tables.TableIds;
import io.refcache.tables.WritePaths;
import io.refcache.warehouse.BranchDirectories;
import io.refcache.warehouse.Directories;
import io.refcache.warehouse.Grant;
import io.refcache.warehouse.Location;
import io.refcache.warehouse.Warehouse;
import io.refcache.warehouse.Warehouses;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.requests.RemoteSignRequest;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergContent;
import org.projectnessie.model.IcebergTable;

/**
 * Reads of one table or view, in two cached steps. The commit gives the content, and that is where
 * the caller is authorized. The content gives the answer, which a commit to another table therefore
 * leaves alone.
 */
@Singleton
final class TableReads {
  private static final ResultKind POINTER =
      new ResultKind("ICEBERG_POINTER", 1, ResultKind.Source.COMMITS, ResultKind.Cost.ONE_KEY);

  /** What a request wants of the content. */
  private enum Purpose {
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
  private record Pointer(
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

  /**
   * One of the answers for a content.
   *
   * @param path the table's if the client is to have its requests signed, else empty
   * @param subdirectory where the client is to put new files; null for where the table says
   */
  private record Form(
      boolean refsOnly, Delegation delegation, String path, @Nullable String subdirectory) {
    static final Form PLAIN = new Form(false, Delegation.NONE, "", null);
  }

  /** A finished answer, whose ending starts at {@code endingAt}. */
  private record Loaded(
      Answer answer,
      int endingAt,
      List<Location> directories,
      List<Location> writeBases,
      int lastColumn,
      int lastPartitionField) {}

  private record Files(List<Location> owned, List<Location> writeBases) {}

  /** The ending of an answer with one caller's credentials. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Secret(byte[] json, Hash digest) {
    static Secret of(byte[] json) {
      return new Secret(json, Hash.digest(json));
    }
  }

  private final ReadService reads;
  private final Repository repository;
  private final Warehouses warehouses;
  private final MetadataStore store;
  private final Directories directories;
  private final BranchDirectories branchDirectories;
  private final TableIds ids;
  private final WorkerPool workers;
  private final Memoizer<Warehouse> homes;
  private final Memoizer<Loaded> answers;
  private final Memoizer<Secret> secrets;

  TableReads(
      ReadService reads,
      Repository repository,
      Warehouses warehouses,
      MetadataStore store,
      Directories directories,
      BranchDirectories branchDirectories,
      TableIds ids,
      StorageWorkers workers,
      ResultCache<Result> results) {
    this.reads = reads;
    this.repository = repository;
    this.warehouses = warehouses;
    this.store = store;
    this.ids = ids;
    this.directories = directories;
    this.branchDirectories = branchDirectories;
    this.workers = workers.loads;
    this.homes = new Memoizer<>(results, "WAREHOUSE", shared -> 0);
    this.secrets = new Memoizer<>(results, "ICEBERG_SECRET", secret -> 128 + secret.json().length);
    this.answers =
        new Memoizer<>(
            results,
            "ICEBERG_METADATA",
            loaded ->
                loaded.answer().heapBytes()
                    + 512 * (loaded.directories().size() + loaded.writeBases().size()));
  }

  void exists(Call call) {
    resolve(
        call, call.target(), Purpose.EXISTS, pointer -> call.exchange().sendNow(Answer.NO_CONTENT));
  }

  void load(Call call) {
    Exchange exchange = call.exchange();
    Target target = call.target();
    boolean isTable = call.route() == Route.LOAD_TABLE;
    boolean refsOnly = isTable && call.query().isChoice("snapshots", "refs", "all");
    resolve(
        call,
        target,
        Purpose.LOAD,
        pointer -> {
          Warehouse warehouse = requireNonNull(pointer.warehouse());
          Delegation delegation = isTable ? Delegation.choose(call, warehouse) : Delegation.NONE;
          String path =
              delegation == Delegation.NONE || delegation == Delegation.UNMET
                  ? ""
                  : call.pathOf(call.path().name());
          workers.answer(
              warehouse.name(),
              exchange,
              () -> {
                if (delegation != Delegation.VENDED_CREDENTIALS) {
                  String subdirectory =
                      delegation == Delegation.REMOTE_SIGNING
                          ? pointer.rights().subdirectory()
                          : null;
                  return served(
                          call, target, pointer, new Form(refsOnly, delegation, path, subdirectory))
                      .answer();
                }
                FileRights.Vending vending = vending(exchange, pointer, warehouse);
                Loaded loaded =
                    served(
                        call,
                        target,
                        pointer,
                        new Form(refsOnly, Delegation.NONE, "", vending.subdirectory()));
                Grant grant =
                    vending.grant(
                        exchange.caller().principal(), loaded.directories(), loaded.writeBases());
                Secret ending =
                    secrets.get(
                        requireNonNull(warehouse.s3()).sessionId(grant) + vending.signs() + path,
                        () ->
                            Secret.of(
                                MetadataBody.secretEnding(
                                    warehouse, grant, path, vending.signs())));
                exchange.memory().charge(2L * (loaded.endingAt() + ending.json().length));
                return loaded
                    .answer()
                    .withSecret(loaded.endingAt(), ending.json(), ending.digest());
              });
        });
  }

  void credentials(Call call) {
    withFiles(
        call,
        (pointer, files) -> {
          Warehouse warehouse = warehouses.of(files.owned().get(0).text());
          if (warehouse.s3() == null || !warehouse.s3().vends()) {
            throw new ForbiddenException(
                "The warehouse '%s' vends no credentials. On S3, set client-iam.enabled.",
                warehouse.name());
          }
          Grant grant =
              vending(call.exchange(), pointer, warehouse)
                  .grant(call.exchange().caller().principal(), files.owned(), files.writeBases());
          return MetadataBody.renewed(warehouse, grant, call.pathOf(call.path().name()));
        });
  }

  void sign(Call call, RequestBody body) {
    Caller caller = call.exchange().caller();
    withFiles(
        call,
        (pointer, files) -> {
          RemoteSignRequest request =
              body.parse(json -> IcebergJson.read(json, RemoteSignRequest.class));
          Warehouse warehouse = warehouses.of(files.owned().get(0).text());
          if (warehouse.s3() == null || !warehouse.s3().signs(caller.isLimited())) {
            throw new ForbiddenException(
                "The warehouse '%s' signs no requests. On S3, see request-signing-enabled and client-iam.assume-role.",
                warehouse.name());
          }
          Grant grant = pointer.rights().signed(caller.principal(), files.owned());
          return IcebergJson.bytes(
              Map.of(
                  "uri",
                  request.uri().toString(),
                  "headers",
                  warehouse.s3().sign(grant, request.method(), request.uri(), request.headers())));
        });
  }

  /** While the database is away, nobody knows which directory is still the branch's alone. */
  private FileRights.Vending vending(Exchange exchange, Pointer pointer, Warehouse warehouse) {
    FileRights rights = pointer.rights();
    return (exchange.isStale() && !rights.writesEverywhere() ? FileRights.NONE : rights)
        .vending(requireNonNull(warehouse.s3()), branchDirectories, pointer.id());
  }

  private void withFiles(Call call, BiFunction<Pointer, Files, byte[]> answer) {
    Exchange exchange = call.exchange();
    Target target = call.target();
    resolve(
        call,
        target,
        Purpose.FILES,
        pointer ->
            workers.submitInGroup(
                requireNonNullElse(pointer.warehouse(), call.warehouse()).name(),
                exchange,
                () ->
                    exchange.send(
                        Answer.ofSecret(answer.apply(pointer, filesOf(call, target, pointer))))));
  }

  private Files filesOf(Call call, Target target, Pointer pointer) {
    Files files = new Files(List.of(), List.of());
    String branch = pointer.rights().branch();
    if (pointer.content() != null) {
      Loaded loaded = loaded(call, target, pointer, Form.PLAIN, null);
      files = new Files(loaded.directories(), loaded.writeBases());
    } else if (branch != null) {
      List<Location> reserved =
          directories.reservedBy(
              BranchWrite.reservation(call.exchange().caller(), branch, target.key()));
      files = new Files(reserved, reserved);
    }
    if (files.owned().isEmpty()) {
      throw call.route().format().notFound(target.key());
    }
    return files;
  }

  /** With the ids that any branch has given out, so that a client's next column gets a free one. */
  private Loaded served(Call call, Target target, Pointer pointer, Form form) {
    Loaded own = loaded(call, target, pointer, form, null);
    if (pointer.idsName() == null || call.exchange().isStale()) {
      return own;
    }
    TableIds.Highest highest = ids.highest(pointer.idsName());
    return highest.exceeds(own.lastColumn(), own.lastPartitionField())
        ? loaded(call, target, pointer, form, highest)
        : own;
  }

  private Loaded loaded(
      Call call, Target target, Pointer pointer, Form form, TableIds.@Nullable Highest highest) {
    boolean refsOnly = form.refsOnly();
    return answers.get(
        !form.equals(Form.PLAIN) || highest != null
            ? pointer.identity()
                + "\n"
                + refsOnly
                + "\n"
                + form.delegation()
                + form.path()
                + "\n"
                + form.subdirectory()
                + (highest == null ? "" : "\n" + highest.column() + " " + highest.partitionField())
            : pointer.identity(),
        () -> {
          Content content = requireNonNull(pointer.content());
          Stored<?> stored =
              content instanceof IcebergTable
                  ? table(target.key(), content, refsOnly, highest)
                  : store.load(call.route().format(), target.key(), content);
          byte[] beginning = MetadataBody.beginning(stored, form.subdirectory());
          byte[] ending =
              MetadataBody.ending(
                  requireNonNull(pointer.warehouse()), form.delegation(), form.path());
          TableMetadata table =
              stored.metadata() instanceof TableMetadata metadata ? metadata : null;
          // A space keeps the two forms' ETags apart where they hold the same snapshots.
          return new Loaded(
              Answer.ofRead(
                  Bytes.concat(beginning, refsOnly ? new byte[] {' '} : new byte[0], ending),
                  List.of()),
              beginning.length + (refsOnly ? 1 : 0),
              stored.directories(),
              WritePaths.bases(stored),
              table == null ? 0 : table.lastColumnId(),
              table == null ? 0 : TableIds.lastPartitionField(table));
        });
  }

  private Stored<TableMetadata> table(
      ContentKey key, Content content, boolean refsOnly, TableIds.@Nullable Highest highest) {
    Stored<TableMetadata> stored = store.load(TableFormat.INSTANCE, key, content);
    try {
      ids.note(MetadataStore.idOf(content), stored.metadata());
    } catch (UnavailableException e) {
      // Reads go on while the database takes no writes. The table's next commit or merge notes
      // them.
    }
    TableMetadata served =
        highest == null ? stored.metadata() : TableIds.served(stored.metadata(), highest);
    return stored.with(refsOnly ? TableFormat.withoutHistory(served) : served);
  }

  private void resolve(Call call, Target target, Purpose purpose, Consumer<Pointer> next) {
    MetadataFormat<?> format = call.route().format();
    String arguments =
        format.noun()
            + purpose
            + target.revision().isPlainName()
            + "\n"
            + String.join("\n", target.key().getElements());
    reads.resolve(
        call.exchange(),
        Read.of(
            POINTER,
            target.revision(),
            arguments,
            read -> pointer(read, format, target.key(), purpose)),
        Pointer.class,
        next);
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

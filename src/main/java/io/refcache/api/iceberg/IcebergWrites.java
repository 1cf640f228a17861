package io.refcache.api.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.catalog.reads.Revision;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.directories.BranchDirectories;
import io.refcache.iceberg.directories.Ties;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.format.TableFormat;
import io.refcache.iceberg.format.ViewFormat;
import io.refcache.iceberg.planning.ClientPlanning;
import io.refcache.iceberg.tables.Namespaces;
import io.refcache.iceberg.tables.Stored;
import io.refcache.iceberg.tables.Tables;
import io.refcache.iceberg.tables.WritePaths;
import io.refcache.iceberg.warehouse.Grant;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.iceberg.warehouse.Warehouses;
import io.refcache.model.Hash;
import io.refcache.settings.Limits;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.projectnessie.model.ContentKey;

/** Turns write requests into calls of {@link Tables} and {@link Namespaces}. */
@Singleton
final class IcebergWrites {
  private final WriteRunner runner;
  private final Tables tables;
  private final Namespaces namespaces;
  private final Warehouses warehouses;
  private final Ties ties;
  private final BranchDirectories branchDirectories;
  private final WorkerPool parsers;

  private final MeterRegistry meters;
  private final int maxTables;

  IcebergWrites(
      WriteRunner runner,
      IcebergCatalog catalog,
      BranchDirectories branchDirectories,
      WorkerPools workers,
      Limits limits,
      MeterRegistry meters) {
    this.runner = runner;
    this.tables = catalog.tables();
    this.namespaces = catalog.namespaces();
    this.ties = catalog.ties();
    this.warehouses = catalog.warehouses();
    this.branchDirectories = branchDirectories;
    this.parsers = workers.reads();

    this.meters = meters;
    this.maxTables = limits.maxOperations();
  }

  void drop(Call call) {
    Hash noBody = Hash.digest(new byte[0]);
    if (call.route() == IcebergRoute.DROP_NAMESPACE) {
      ContentKey key = call.namespace();
      runner.withoutFiles(
          call, noBody, call.revision(), write -> noContent(() -> namespaces.drop(write, key)));
    } else {
      Target target = call.target();
      boolean purge = call.query().flag("purgeRequested");
      runner.withoutFiles(
          call,
          noBody,
          target.revision(),
          write -> noContent(() -> tables.drop(write, call.route().format(), target.key(), purge)));
    }
  }

  /** The body may name the ref and the tables, so it is parsed before the write is queued. */
  void submit(Call call, RequestBody body) {
    Exchange exchange = call.exchange();
    parsers.submit(
        exchange,
        () -> {
          Runnable queue = body.parseAndCharge(json -> parse(call, json));
          exchange.onEventLoop(() -> exchange.attempt(queue));
        });
  }

  /** Returns what queues the write. */
  private Runnable parse(Call call, byte[] text) {
    Hash digest = Hash.digest(text);
    JsonNode json = IcebergJson.tree(text);
    authorizeSchemas(call, json);
    return switch (call.route()) {
      case CREATE_NAMESPACE -> {
        var request = IcebergJson.read(json, CreateNamespaceRequest.class);
        ContentKey key = Target.key(List.of(request.namespace().levels()));
        if (key.getElementCount() == 0) {
          throw ApiException.badRequest("A namespace needs a name");
        }
        yield () ->
            runner.withoutFiles(
                call,
                digest,
                call.revision(),
                write ->
                    answer(
                        namespaces.create(
                            write,
                            key,
                            request.properties(),
                            warehouses.isDefault(call.warehouse()) ? null : call.warehouse(),
                            (tip, created) ->
                                IcebergJson.text(
                                    NamespaceReads.toJson(
                                        key,
                                        namespaces.properties(
                                            tip,
                                            key,
                                            created.getProperties(),
                                            ties.warehouseFor(key, call.warehouse())))))));
      }
      case UPDATE_NAMESPACE -> {
        var request = IcebergJson.read(json, UpdateNamespacePropertiesRequest.class);
        ContentKey key = call.namespace();
        yield () ->
            runner.withoutFiles(
                call,
                digest,
                call.revision(),
                write ->
                    answer(
                        namespaces.update(
                            write, key, request.updates(), request.removals(), IcebergJson::text)));
      }
      case CREATE_TABLE ->
          createTable(call, digest, IcebergJson.read(json, CreateTableRequest.class));
      case CREATE_VIEW -> {
        var request = IcebergJson.read(json, CreateViewRequest.class);
        Target target = call.target(request.name());
        var creation =
            new Tables.Creation<>(
                ViewFormat.INSTANCE,
                target.key(),
                ties.warehouseFor(target.key(), call.warehouse()),
                request.location(),
                request.properties(),
                location -> ViewFormat.create(request, location));
        yield () ->
            runner.withFiles(
                call,
                digest,
                List.of(target),
                write ->
                    tables.create(
                        write, creation, stored -> answer(call, stored, request.name(), false)));
      }
      case REGISTER_TABLE -> {
        var request = IcebergJson.read(json, RegisterTableRequest.class);
        yield register(
            call, digest, request.name(), request.metadataLocation(), request.overwrite());
      }
      case REGISTER_VIEW -> {
        var request = IcebergJson.read(json, RegisterViewRequest.class);
        yield register(call, digest, request.name(), request.metadataLocation(), false);
      }
      case UPDATE_TABLE, UPDATE_VIEW -> {
        var request = IcebergJson.read(json, UpdateTableRequest.class);
        DeletingClients.refuseExpiry(call, request);
        Target target = call.target();
        yield () ->
            runner.withFiles(
                call,
                digest,
                List.of(target),
                write ->
                    tables.update(
                        write,
                        call.route().format(),
                        target.key(),
                        request,
                        stored -> answer(call, stored, call.path().name(), false)));
      }
      case COMMIT_TRANSACTION ->
          transaction(call, digest, IcebergJson.read(json, CommitTransactionRequest.class));
      case RENAME_TABLE, RENAME_VIEW -> {
        var request = IcebergJson.read(json, RenameTableRequest.class);
        Target from = call.target(request.source());
        Target to = call.target(request.destination());
        // "orders@dev" to "sales" stays on dev.
        Revision revision =
            to.revision().equals(call.revision())
                ? from.revision()
                : WriteRunner.oneRevision(List.of(from, to));
        yield () ->
            runner.withFiles(
                call,
                digest,
                List.of(new Target(revision, from.key())),
                write ->
                    noContent(
                        () -> tables.rename(write, call.route().format(), from.key(), to.key())));
      }
      case REPORT_METRICS -> {
        call.exchange()
            .caller()
            .require(Permission.VIEW_REFERENCE, call.target().revision().nameOrDetached());
        String type =
            BadInput.refusing(
                () -> {
                  RequestShapes.REPORT.check(json);
                  String name = json.get("report-type").asText().toLowerCase(Locale.ROOT);
                  return name.matches("(scan|commit)[-_]report")
                      ? name.replace('-', '_')
                      : "unknown";
                });
        meters.counter("refcache.iceberg.reports", "type", type).increment();
        yield () -> call.exchange().sendNow(Answer.NO_CONTENT);
      }
      default -> throw new IllegalArgumentException(call.route() + " has no body");
    };
  }

  /** A schema can take far more to parse than to send, so only a writer of the branch gets that. */
  private static void authorizeSchemas(Call call, JsonNode body) {
    String name =
        switch (call.route()) {
          case CREATE_TABLE, CREATE_VIEW -> body.path("name").asText();
          case UPDATE_TABLE, UPDATE_VIEW -> call.path().name();
          case COMMIT_TRANSACTION -> body.at("/table-changes/0/identifier/name").asText();
          default -> null;
        };
    if (name != null) {
      String branch =
          WriteRunner.branchOf(name.isEmpty() ? call.revision() : call.revisionOf(name));
      call.exchange().caller().require(Permission.VIEW_REFERENCE, branch);
      call.exchange().caller().require(Permission.COMMIT_CHANGE_AGAINST_REFERENCE, branch);
    }
  }

  private Runnable createTable(Call call, Hash digest, CreateTableRequest request) {
    Target target = call.target(request.name());
    var creation =
        new Tables.Creation<>(
            TableFormat.INSTANCE,
            target.key(),
            ties.warehouseFor(target.key(), call.warehouse()),
            request.location(),
            request.properties(),
            location -> TableFormat.create(request, location));
    Function<Stored<TableMetadata>, Answer> answer =
        stored -> answer(call, stored, request.name(), true);
    return () ->
        runner.withFiles(
            call,
            digest,
            List.of(target),
            write ->
                request.stageCreate()
                    ? tables.stage(write, creation, answer)
                    : tables.create(write, creation, answer));
  }

  private Runnable register(Call call, Hash digest, String name, String file, boolean overwrite) {
    Target target = call.target(name);
    return () ->
        runner.withFiles(
            call,
            digest,
            List.of(target),
            write ->
                tables.register(
                    write,
                    call.route().format(),
                    target.key(),
                    file,
                    overwrite,
                    stored -> answer(call, stored, name, true)));
  }

  private Runnable transaction(Call call, Hash digest, CommitTransactionRequest request) {
    if (request.tableChanges().size() > maxTables) {
      throw ApiException.badRequest("A transaction changes at most " + maxTables + " tables");
    }
    List<Target> targets = new ArrayList<>();
    Map<ContentKey, UpdateTableRequest> changes = new LinkedHashMap<>();
    for (UpdateTableRequest change : request.tableChanges()) {
      DeletingClients.refuseExpiry(call, change);
      Target target = call.target(change.identifier());
      targets.add(target);
      if (changes.put(target.key(), change) != null) {
        throw ApiException.badRequest("The transaction names " + change.identifier() + " twice");
      }
    }
    return () ->
        runner.withFiles(
            call, digest, targets, write -> noContent(() -> tables.updateAll(write, changes)));
  }

  /**
   * @param vend false where the client has its credentials already, as after a commit
   */
  private Answer answer(Call call, Stored<?> stored, String name, boolean vend) {
    Warehouse warehouse =
        warehouses.of(stored.file() != null ? stored.file() : stored.directories().get(0).text());
    Exchange exchange = call.exchange();
    Delegation delegation =
        stored.format() instanceof TableFormat
            ? Delegation.choose(call, warehouse)
            : Delegation.NONE;
    FileRights.Vending vending =
        delegation == Delegation.VENDED_CREDENTIALS && !stored.directories().isEmpty()
            ? FileRights.ofWriter(
                    exchange.caller(), WriteRunner.branchOf(call.target(name).revision()))
                .vending(requireNonNull(warehouse.s3()), branchDirectories, stored.id())
            : null;
    ByteString beginning =
        MetadataBody.beginning(stored, vending == null ? null : vending.subdirectory());
    boolean clientPlans = ClientPlanning.isNeeded(stored);
    if (vend && vending != null) {
      Grant grant =
          vending.grant(
              exchange.caller().principal(), stored.directories(), WritePaths.bases(stored));
      return Answer.ofSecret(
          beginning.concat(
              ByteString.copyFrom(
                  MetadataBody.secretEnding(
                      warehouse, grant, call.pathOf(name), vending.signs(), clientPlans))));
    }
    return Answer.ofTagged(
        beginning.concat(
            ByteString.copyFrom(
                MetadataBody.ending(warehouse, delegation, call.pathOf(name), clientPlans))));
  }

  private static Answer answer(String json) {
    return Answer.of(json.getBytes(UTF_8));
  }

  private static Answer noContent(Runnable write) {
    write.run();
    return Answer.NO_CONTENT;
  }
}

package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNullElse;

import io.refcache.access.Caller;
import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.iceberg.TableAnswers.Form;
import io.refcache.api.iceberg.TableAnswers.Loaded;
import io.refcache.api.iceberg.TablePointers.Pointer;
import io.refcache.api.iceberg.TablePointers.Purpose;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.directories.Directories;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.iceberg.warehouse.Grant;
import io.refcache.iceberg.warehouse.Location;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.iceberg.warehouse.Warehouses;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.requests.RemoteSignRequest;

/** Gives a client its way to a table's files: renewed credentials, or a signature. */
@Singleton
final class FileAccess {
  private record Files(List<Location> owned, List<Location> writeBases) {}

  private final TablePointers pointers;
  private final TableAnswers answers;
  private final Warehouses warehouses;
  private final Directories directories;
  private final WorkerPool workers;

  FileAccess(
      TablePointers pointers,
      TableAnswers answers,
      IcebergCatalog catalog,
      StorageWorkers workers) {
    this.pointers = pointers;
    this.answers = answers;
    this.warehouses = catalog.warehouses();
    this.directories = catalog.directories();
    this.workers = workers.loads;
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
              pointers
                  .vending(call.exchange(), pointer, warehouse)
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

  private void withFiles(Call call, BiFunction<Pointer, Files, byte[]> answer) {
    Exchange exchange = call.exchange();
    Target target = call.target();
    pointers.resolve(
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
      Loaded loaded = answers.loaded(target.key(), pointer, Form.PLAIN, null);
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
}

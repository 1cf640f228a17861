package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;

import io.refcache.api.http.Answer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.iceberg.TableAnswers.Form;
import io.refcache.api.iceberg.TableAnswers.Loaded;
import io.refcache.api.iceberg.TablePointers.Purpose;
import io.refcache.cluster.cache.results.Memoizer;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.iceberg.warehouse.Grant;
import io.refcache.iceberg.warehouse.Warehouse;
import io.refcache.model.Hash;
import jakarta.inject.Singleton;

/** Loads one table or view, with what the caller needs to reach its files. */
@Singleton
final class TableReads {
  /** The ending of an answer with one caller's credentials. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Secret(byte[] json, Hash digest) {
    static Secret of(byte[] json) {
      return new Secret(json, Hash.digest(json));
    }
  }

  private final TablePointers pointers;
  private final TableAnswers answers;
  private final WorkerPool workers;
  private final Memoizer<Secret> secrets;

  TableReads(
      TablePointers pointers,
      TableAnswers answers,
      StorageWorkers workers,
      ResultCache<Result> results) {
    this.pointers = pointers;
    this.answers = answers;
    this.workers = workers.loads;
    this.secrets = new Memoizer<>(results, "ICEBERG_SECRET", secret -> 128 + secret.json().length);
  }

  void exists(Call call) {
    pointers.resolve(
        call, call.target(), Purpose.EXISTS, pointer -> call.exchange().sendNow(Answer.NO_CONTENT));
  }

  void load(Call call) {
    Exchange exchange = call.exchange();
    Target target = call.target();
    boolean isTable = call.route() == IcebergRoute.LOAD_TABLE;
    boolean refsOnly = isTable && call.query().isChoice("snapshots", "refs", "all");
    pointers.resolve(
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
                  return answers
                      .served(
                          target.key(),
                          pointer,
                          new Form(refsOnly, delegation, path, subdirectory),
                          exchange.isStale())
                      .answer();
                }
                FileRights.Vending vending = pointers.vending(exchange, pointer, warehouse);
                Loaded loaded =
                    answers.served(
                        target.key(),
                        pointer,
                        new Form(refsOnly, Delegation.NONE, "", vending.subdirectory()),
                        exchange.isStale());
                Grant grant =
                    vending.grant(
                        exchange.caller().principal(), loaded.directories(), loaded.writeBases());
                Secret ending =
                    secrets.get(
                        requireNonNull(warehouse.s3()).sessionId(grant)
                            + vending.signs()
                            + loaded.clientPlans()
                            + path,
                        () ->
                            Secret.of(
                                MetadataBody.secretEnding(
                                    warehouse,
                                    grant,
                                    path,
                                    vending.signs(),
                                    loaded.clientPlans())));
                exchange
                    .memory()
                    .charge(Answer.copyingBytes(loaded.endingAt() + ending.json().length));
                return loaded
                    .answer()
                    .withSecret(loaded.endingAt(), ending.json(), ending.digest());
              });
        });
  }
}

package io.refcache.api.iceberg;

import static java.util.Objects.requireNonNull;

import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.serving.CommitHeaders;
import io.refcache.api.serving.WriteRequest;
import io.refcache.api.serving.WriteService;
import io.refcache.catalog.Repository;
import io.refcache.catalog.reads.Revision;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.iceberg.tables.BranchWrite;
import io.refcache.model.Hash;
import io.vertx.core.MultiMap;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Queues a parsed write, and runs it on its branch, once for each idempotency key. */
@Singleton
final class WriteRunner {

  private final WriteService writes;
  private final Repository repository;
  private final FinalRefusals refusals;
  private final WorkerPool commits;

  WriteRunner(
      WriteService writes, Repository repository, FinalRefusals refusals, StorageWorkers workers) {
    this.writes = writes;
    this.repository = repository;
    this.refusals = refusals;
    this.commits = workers.commits;
  }

  /**
   * Writes to one table wait for each other here, so that each writes a file only if it is likely
   * to land.
   */
  void withFiles(
      Call call, Hash bodyDigest, List<Target> targets, Function<BranchWrite, Answer> work) {
    String branch = branchOf(oneRevision(targets));
    Exchange exchange = call.exchange();
    writes.submit(
        exchange,
        branch,
        job -> commits.submitInGroup(call.warehouse().name(), Set.copyOf(targets), exchange, job),
        request -> run(call, bodyDigest, branch, request, work));
  }

  void withoutFiles(
      Call call, Hash bodyDigest, Revision revision, Function<BranchWrite, Answer> work) {
    String branch = branchOf(revision);
    writes.submit(call.exchange(), branch, request -> run(call, bodyDigest, branch, request, work));
  }

  private Answer run(
      Call call,
      Hash bodyDigest,
      String branch,
      WriteRequest request,
      Function<BranchWrite, Answer> work) {
    request.require(Permission.COMMIT_CHANGE_AGAINST_REFERENCE);
    Caller caller = call.exchange().caller();
    // Stored with receipts. The ref is the key's scope, however the path spells it.
    Hash fingerprint =
        Hash.digest(
            IcebergJson.bytes(
                List.of(
                    caller.principal(),
                    call.route().method(),
                    call.path().rest(),
                    bodyDigest.toString())));
    MultiMap headers = call.exchange().request().headers();
    Supplier<WriteContext> context =
        () -> request.context(unused -> fingerprint, WriteContext.ReceiptCodec.TEXT);
    var write =
        new BranchWrite(
            repository, branch, caller, context, meta -> CommitHeaders.apply(meta, headers));
    Answer answer = refusals.run(branch, context.get().idempotency(), () -> work.apply(write));
    if (write.hasCommitted()) {
      request.markCommitted();
    }
    return answer;
  }

  static Revision oneRevision(List<Target> targets) {
    if (targets.stream().map(Target::revision).distinct().count() != 1) {
      throw ApiException.badRequest("All tables of one request must be on the same branch");
    }
    return targets.get(0).revision();
  }

  static String branchOf(Revision revision) {
    if (!revision.isPlainName()) {
      throw ApiException.badRequest(
          "A commit that is named by its hash or time is read-only. Name a branch to write.");
    }
    return requireNonNull(revision.name());
  }
}

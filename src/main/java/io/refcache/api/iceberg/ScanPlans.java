package io.refcache.api.iceberg;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ChargedBuffer;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.iceberg.TablePointers.Purpose;
import io.refcache.cluster.cache.results.Result;
import io.refcache.cluster.cache.results.ResultCache;
import io.refcache.iceberg.IcebergCatalog;
import io.refcache.iceberg.planning.Client;
import io.refcache.iceberg.planning.ScanPlanner;
import io.refcache.iceberg.planning.ScanRequest;
import jakarta.inject.Singleton;
import java.util.function.Function;
import org.projectnessie.model.Content;

/**
 * Serves scan plans. Each page finds its table as a load does, and so is as fresh and as guarded.
 */
@Singleton
final class ScanPlans {
  private static final int PLAN_BYTES = 1 << 20;

  /** A token holds the filter, perhaps spelt out, in base 64. */
  private static final int TASK_BYTES = 4 * PLAN_BYTES;

  private final TablePointers pointers;
  private final ScanPlanner planner;
  private final WorkerPool workers;

  ScanPlans(
      TablePointers pointers,
      IcebergCatalog catalog,
      ResultCache<Result> results,
      StorageWorkers workers) {
    this.pointers = pointers;
    this.planner = new ScanPlanner(catalog, results);
    this.workers = workers.plans;
  }

  void plan(Call call) {
    serve(call, PLAN_BYTES, Purpose.LOAD, ScanRequest::ofPlan);
  }

  /** A further page is no new use of the table. */
  void tasks(Call call) {
    serve(call, TASK_BYTES, Purpose.FILES, ScanRequest::ofTask);
  }

  private void serve(
      Call call, int limit, Purpose purpose, Function<JsonNode, ScanRequest> parser) {
    Exchange exchange = call.exchange();
    Target target = call.target();
    Client client = Client.of(exchange.request()::getHeader);
    RequestBody.collect(
        exchange,
        limit,
        body ->
            pointers.resolve(
                call,
                target,
                purpose,
                pointer -> {
                  Content content = pointer.content();
                  if (content == null) {
                    throw call.route().format().notFound(target.key());
                  }
                  // Grouped by table, so that a cold one leaves workers for the others.
                  workers.submitInGroup(
                      content.getId(),
                      exchange,
                      () -> {
                        ScanRequest request =
                            parser.apply(
                                body.isEmpty()
                                    ? JsonNodeFactory.instance.objectNode()
                                    : body.parseAndCharge(IcebergJson::tree));
                        var page = new ChargedBuffer(exchange.memory());
                        planner.plan(
                            target.key(), content, pointer.identity(), request, client, page);
                        exchange.send(Answer.ofSecret(page.drain()));
                      });
                }));
  }
}

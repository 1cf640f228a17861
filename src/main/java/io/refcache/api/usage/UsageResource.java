package io.refcache.api.usage;

import io.refcache.access.Api;
import io.refcache.access.Caller;
import io.refcache.access.Callers;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.usage.UsageBodies.UsageOfReferences;
import io.refcache.api.usage.UsageBodies.UsageOfTables;
import io.refcache.api.usage.UsageBodies.UsageTotal;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

/** The routes under {@code /api/usage}. */
@Path("/api/usage")
@Produces(MediaType.APPLICATION_JSON)
@Tag(name = "usage")
public final class UsageResource {
  private final Optional<UsageAnswers> answers;
  private final Callers callers;
  private final MemoryBudget budget;

  // Few threads, so that reports cannot take the connections that reads and commits need.
  private final WorkerPool totals = new WorkerPool("usage requests", 2, 200);
  private final WorkerPool rankings = new WorkerPool("usage rankings", 2, 20);

  UsageResource(Optional<UsageAnswers> answers, Callers callers, MemoryBudget budget) {
    this.answers = answers;
    this.callers = callers;
    this.budget = budget;
  }

  @GET
  @Path("refs/{name:.+}")
  @Operation(operationId = "getReferenceUsage", summary = "The reads and commits of a ref")
  public CompletionStage<UsageTotal> ref(@PathParam("name") String name, RoutingContext http) {
    return run(totals, http, (usage, caller, query) -> usage.ref(caller, rest(http, "refs")));
  }

  @GET
  @Path("tables/{key:.+}")
  @Operation(operationId = "getTableUsage", summary = "Those of a table or view, on all refs")
  @Parameter(name = "ref", ref = "UsageRef")
  public CompletionStage<UsageTotal> table(@PathParam("key") String key, RoutingContext http) {
    return run(
        totals, http, (usage, caller, query) -> usage.table(caller, rest(http, "tables"), query));
  }

  @GET
  @Path("busiest/refs")
  @Operation(operationId = "getBusiestReferences", summary = "The refs with the most use ever")
  @Parameter(name = "max-records", ref = "UsageMaxRecords")
  public CompletionStage<UsageOfReferences> busiestRefs(RoutingContext http) {
    return run(rankings, http, UsageAnswers::busiestRefs);
  }

  @GET
  @Path("busiest/tables")
  @Operation(operationId = "getBusiestTables", summary = "The tables with the most use ever")
  @Parameter(name = "ref", ref = "UsageRef")
  @Parameter(name = "max-records", ref = "UsageMaxRecords")
  public CompletionStage<UsageOfTables> busiestTables(RoutingContext http) {
    return run(rankings, http, UsageAnswers::busiestTables);
  }

  @GET
  @Path("idle/refs")
  @Operation(operationId = "getIdleReferences", summary = "Unused refs, longest idle first")
  @Parameter(name = "for", ref = "UsageIdleFor")
  @Parameter(name = "max-records", ref = "UsageMaxRecords")
  @Parameter(name = "page-token", ref = "UsagePageToken")
  public CompletionStage<UsageOfReferences> idleRefs(RoutingContext http) {
    return run(rankings, http, UsageAnswers::idleRefs);
  }

  @GET
  @Path("idle/tables")
  @Operation(operationId = "getIdleTables", summary = "Unused tables, in key order")
  @Parameter(name = "for", ref = "UsageIdleFor")
  @Parameter(name = "ref", ref = "UsageRef")
  @Parameter(name = "max-records", ref = "UsageMaxRecords")
  @Parameter(name = "page-token", ref = "UsagePageToken")
  public CompletionStage<UsageOfTables> idleTables(RoutingContext http) {
    return run(rankings, http, UsageAnswers::idleTables);
  }

  private interface Report<T> {
    T of(UsageAnswers usage, Caller caller, Query query);
  }

  private <T> CompletionStage<T> run(WorkerPool pool, RoutingContext http, Report<T> report) {
    UsageAnswers usage =
        answers.orElseThrow(
            () -> ApiException.of(404, "Usage is not counted: refcache.usage.enabled is false"));
    Caller caller = callers.of(http).using(Api.NESSIE_V2);
    var query = new Query(http.request().query());
    var memory = new MemoryAccount(budget, http.response()::closed);
    return pool.supply(memory, () -> report.of(usage, caller, query));
  }

  /** Not from the path's parameter, which Quarkus cuts off at a semicolon. */
  private static String rest(RoutingContext http, String after) {
    return Query.decodePath(http.request().path().replaceAll("^.*?/" + after + "/|/$", ""));
  }
}

package io.refcache.api.usage;

import io.refcache.access.Callers;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Endpoint;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.nessie.NessieJson;
import io.refcache.support.telemetry.Traces;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import org.jspecify.annotations.Nullable;

/** Takes requests under {@code /api/usage} off the router. Names and keys need the raw path. */
final class UsageHandler implements Handler<RoutingContext> {
  private static final String BASE = "/api/usage/";
  private static final String REF = "refs/";
  private static final String TABLE = "tables/";

  private final @Nullable UsageAnswers answers;
  private final Callers callers;
  private final Endpoint requests;

  // Few threads, so that reports cannot take the connections that reads and commits need.
  private final WorkerPool totals = new WorkerPool("usage requests", 2, 200);
  private final WorkerPool rankings = new WorkerPool("usage rankings", 2, 20);

  /** {@code answers} is null if counting is off. */
  UsageHandler(@Nullable UsageAnswers answers, Callers callers, Endpoint requests) {
    this.answers = answers;
    this.callers = callers;
    this.requests = requests;
  }

  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    String whole = request.path();
    if (whole == null || !whole.startsWith(BASE)) {
      routing.next();
      return;
    }
    var exchange = requests.begin(request, callers.of(routing));
    String path = whole.substring(BASE.length()).replaceFirst("/$", "");
    Traces.routeRequest(template(path));
    if (answers == null) {
      exchange.fail(ApiException.of(404, "Usage is not counted: refcache.usage.enabled is false"));
    } else if (!HttpMethod.GET.equals(request.method())
        && !HttpMethod.HEAD.equals(request.method())) {
      exchange.fail(ApiException.methodNotAllowed(request.method().name(), "GET, HEAD"));
    } else {
      UsageAnswers enabled = answers;
      WorkerPool pool = path.startsWith(REF) || path.startsWith(TABLE) ? totals : rankings;
      pool.submit(
          exchange,
          () -> exchange.send(Answer.of(NessieJson.write(answer(enabled, path, exchange)))));
    }
  }

  private static @Nullable String template(String path) {
    if (path.startsWith(REF)) {
      return BASE + REF + "{name}";
    }
    if (path.startsWith(TABLE)) {
      return BASE + TABLE + "{key}";
    }
    return path.matches("(busiest|idle)/(refs|tables)") ? BASE + path : null;
  }

  private static Object answer(UsageAnswers answers, String path, Exchange exchange) {
    var query = new Query(exchange.request().query());
    if (path.startsWith(REF)) {
      return answers.ref(exchange.caller(), Query.decodePath(path.substring(REF.length())));
    }
    if (path.startsWith(TABLE)) {
      String key = Query.decodePath(path.substring(TABLE.length()));
      return answers.table(exchange.caller(), key, query);
    }
    return switch (path) {
      case "busiest/refs" -> answers.busiestRefs(exchange.caller(), query);
      case "busiest/tables" -> answers.busiestTables(exchange.caller(), query);
      case "idle/refs" -> answers.idleRefs(exchange.caller(), query);
      case "idle/tables" -> answers.idleTables(exchange.caller(), query);
      default ->
          throw ApiException.of(
              404,
              "There is no route %s%s. Usage has refs/{name}, tables/{key}, busiest/refs,"
                      .formatted(BASE, path)
                  + " busiest/tables, idle/refs and idle/tables.");
    };
  }
}

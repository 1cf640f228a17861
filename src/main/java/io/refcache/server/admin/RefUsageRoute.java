package io.refcache.server.admin;

import io.refcache.access.Action;
import io.refcache.access.Caller;
import io.refcache.access.Permission;
import io.refcache.access.SignIn;
import io.refcache.api.http.Errors;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.SignInGate;
import io.refcache.model.RefType;
import io.refcache.model.usage.RefUsage;
import io.refcache.settings.Settings;
import io.refcache.store.postgres.connection.Database;
import io.refcache.usage.report.UsageReports;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * The busiest and the idle refs for the status page. Reaching the management port earns no names:
 * they go to whoever could list them on the public port.
 */
@Singleton
final class RefUsageRoute {
  /**
   * @param limitedByRules whether access rules may have hidden refs, which are never counted
   */
  record Lists(
      List<Row> busiest, List<Row> idle, More moreBusiest, More moreIdle, boolean limitedByRules) {}

  /** The refs that did not fit into a list. */
  record More(int count, boolean atLeast) {}

  record Row(String name, RefType type, long reads, long commits, long idleSeconds) {}

  private static final int ROWS = 10;
  private static final int COUNTED = ROWS + 100;
  private static final Duration IDLE = Duration.ofMinutes(1);

  private final UsageReports reports;
  private final SignIn signIn;
  private final boolean counting;
  private final RecentAnswers recent = new RecentAnswers(Duration.ofSeconds(4));

  RefUsageRoute(Database database, SignIn signIn, Settings settings) {
    this.reports = new UsageReports(database);
    this.signIn = signIn;
    this.counting = settings.usage().enabled();
  }

  void register(@Observes NodeStarted started) {
    started.management().get("/status/refs.json").handler(this::answer);
  }

  private void answer(RoutingContext context) {
    if (!counting) {
      RecentAnswers.refuse(context, 404, "Usage is not counted: refcache.usage.enabled is false.");
      return;
    }
    Future.fromCompletionStage(
            signIn.identify(
                context.request().getHeader(HttpHeaders.AUTHORIZATION),
                SignInGate.addressOf(context.request())),
            context.vertx().getOrCreateContext())
        .onSuccess(caller -> recent.answer(context, caller.view(), () -> listsFor(caller)))
        .onFailure(failure -> refuse(context, Errors.translate(failure).status()));
  }

  private static void refuse(RoutingContext context, int status) {
    if (status == 401) {
      context.response().putHeader("WWW-Authenticate", "Bearer");
      RecentAnswers.refuse(context, status, "Names of refs need a token for the catalog's API.");
    } else {
      RecentAnswers.refuse(context, status, "Tokens cannot be checked at the moment.");
    }
  }

  private Lists listsFor(Caller caller) {

    Predicate<String> visible = name -> caller.may(new Action(Permission.VIEW_REFERENCE, name));
    List<RefUsage> busiest = reports.busiestRefs(COUNTED, visible);
    List<RefUsage> idle = reports.idleRefs(IDLE, COUNTED, visible);
    return new Lists(rows(busiest), rows(idle), more(busiest), more(idle), caller.isLimited());
  }

  private static More more(List<RefUsage> refs) {
    return new More(Math.max(0, refs.size() - ROWS), refs.size() == COUNTED);
  }

  private static List<Row> rows(List<RefUsage> refs) {
    Instant now = Instant.now();
    return refs.stream()
        .limit(ROWS)
        .map(
            ref ->
                new Row(
                    ref.name(),
                    ref.type(),
                    ref.usage().reads(),
                    ref.usage().commits(),
                    Math.max(0, Duration.between(ref.lastActive(), now).toSeconds())))
        .toList();
  }
}

package io.refcache.api.access;

import static java.util.Objects.requireNonNullElse;

import io.refcache.access.Identity;
import io.refcache.access.NotSignedInException;
import io.refcache.access.RuledCaller;
import io.refcache.access.SignIn;
import io.refcache.access.policy.Policy;
import io.refcache.api.http.Answer;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.ApiRouter;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.NodeStarted;
import io.refcache.api.http.Query;
import io.refcache.api.http.RequestBody;
import io.refcache.api.http.RoutePath;
import io.refcache.api.http.RouteTable.Action;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.nessie.ApiVersion;
import io.refcache.api.nessie.NessieJson;
import io.refcache.api.nessie.NessieProtocol;
import io.refcache.api.serving.Read;
import io.refcache.api.serving.ReadService;
import io.refcache.cluster.cache.results.ResultKind;
import io.refcache.settings.AccessSettings;
import io.refcache.settings.Settings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.function.Function;

/** The routes under {@code /api/access}. */
@Singleton
record AccessRoutes(SignIn signIn, ReadService reads, Settings settings) {
  private static final ResultKind ACCESS =
      new ResultKind("ACCESS", 1, ResultKind.Source.ALL_REFS, ResultKind.Cost.SCAN);

  /** About 20,000 grants. */
  private static final int MAX_BODY_BYTES = 2 << 20;

  private interface Question {
    Object answer(RuledCaller caller, Policy policy, Query query);
  }

  private interface Change<T> {
    Object make(RuledCaller caller, RoutePath path, T body);
  }

  void mount(
      @Observes NodeStarted started,
      ApiRouter router,
      NessieProtocol protocol,
      AccessAnswers answers,
      KeyChanges keys,
      GrantChanges grants) {
    // One at a time, since all change one document. Its own thread, so that no flood of commits
    // delays a revocation.
    var writer = new WorkerPool("changes of access", 1, 200);
    router
        .under("/api/access", protocol)
        .add("GET /whoami", "whoami", read(true, answers::whoami))
        .add("GET /can-i", "can_i", read(true, answers::canI))
        .add("GET /grants", "grants", read(true, answers::grants))
        .add("GET /keys", "keys", read(false, (caller, policy, query) -> keys.list(caller, policy)))
        .add(
            "POST /keys",
            "keys",
            write(
                writer, KeyChanges.NewKey.class, (caller, path, body) -> keys.create(caller, body)))
        .add(
            "POST /keys/{name}/rotate",
            "keys",
            write(
                writer,
                KeyChanges.Rotation.class,
                (caller, path, body) -> keys.rotate(caller, path.decoded(0), body)))
        .add(
            "DELETE /keys/{name}",
            "keys",
            (exchange, path) ->
                submit(writer, exchange, caller -> keys.revoke(caller, path.decoded(0))))
        .add(
            "POST /grants",
            "grants",
            write(
                writer,
                GrantChanges.Grants.class,
                (caller, path, body) -> grants.grant(caller, body)))
        .add(
            "POST /grants/revoke",
            "grants",
            write(
                writer,
                GrantChanges.Grants.class,
                (caller, path, body) -> grants.revoke(caller, body)))
        .add(
            "POST /protect",
            "grants",
            write(
                writer,
                GrantChanges.Protection.class,
                (caller, path, body) -> grants.protect(caller, body)))
        .add(
            "POST /tie",
            "grants",
            write(
                writer, GrantChanges.Tie.class, (caller, path, body) -> grants.tie(caller, body)));
  }

  private Action read(boolean cached, Question question) {
    return (exchange, path) -> {
      Identity identity = identityOf(exchange);
      String query = requireNonNullElse(exchange.request().query(), "");
      Future.fromCompletionStage(signIn.policy(null), Vertx.currentContext())
          .onFailure(exchange::fail)
          .onSuccess(
              policy ->
                  exchange.attempt(
                      () -> {
                        RuledCaller caller = signIn.callerOf(identity, policy);
                        String arguments =
                            NessieJson.text(
                                List.of(
                                    path.label(),
                                    policy.stamp(),
                                    caller.view(),
                                    identity.toString(),
                                    query));
                        // An administrator's view does not change with the rules, and so not with
                        // what another role may do.
                        boolean lasts = cached && new Query(query).all("role").isEmpty();
                        reads.answer(
                            exchange,
                            new Read<>(
                                ACCESS,
                                List.of(),
                                lasts ? arguments : null,
                                context ->
                                    ApiVersion.V2.body(
                                        question.answer(caller, policy, new Query(query)))));
                      }));
    };
  }

  private <T> Action write(WorkerPool writer, Class<T> type, Change<T> change) {
    return (exchange, path) ->
        RequestBody.collect(
            exchange,
            MAX_BODY_BYTES,
            body ->
                submit(
                    writer,
                    exchange,
                    caller ->
                        change.make(
                            caller, path, body.parse(json -> NessieJson.read(json, type)))));
  }

  private void submit(WorkerPool writer, Exchange exchange, Function<RuledCaller, Object> change) {
    identityOf(exchange);
    exchange.markWrite();
    writer.submit(
        exchange,
        () -> {
          // The request may have waited behind its caller's revocation.
          if (!exchange.caller().isCurrent()) {
            throw ApiException.of(
                403, "Your own rights have changed since the request began. Nothing was changed.");
          }
          exchange.send(
              Answer.ofSecret(NessieJson.write(change.apply((RuledCaller) exchange.caller()))));
        });
  }

  private Identity identityOf(Exchange exchange) {
    if (!settings.access().signIn()) {
      throw ApiException.badRequest(
          "Sign-in is off, so no key or grant would be enforced. Set %s=true."
              .formatted(AccessSettings.SIGN_IN));
    }
    if (!(exchange.caller() instanceof RuledCaller caller)
        || caller.identity().equals(Identity.ANONYMOUS)) {
      throw NotSignedInException.noToken();
    }
    return caller.identity();
  }
}

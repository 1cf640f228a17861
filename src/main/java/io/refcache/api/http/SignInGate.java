package io.refcache.api.http;

import io.refcache.access.Caller;
import io.refcache.access.SignIn;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.Set;

/** Stands before every route of the public port while sign-in is on. */
public final class SignInGate implements Handler<RoutingContext> {
  private final SignIn signIn;
  private final Set<String> anonymousPaths;
  private final Refusals refusals;

  public SignInGate(SignIn signIn, Set<String> anonymousPaths, Refusals refusals) {
    this.signIn = signIn;
    this.anonymousPaths = anonymousPaths;
    this.refusals = refusals;
  }

  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
    Caller known;
    if (authorization != null) {
      known = signIn.remembered(authorization);
    } else {
      known = anonymousPaths.contains(request.path()) ? signIn.anonymous() : null;
    }
    if (known != null) {
      signIn.admit(routing, known);
      return;
    }
    // Quarkus has paused the request, so its body waits meanwhile.
    Future.fromCompletionStage(
            signIn.identify(authorization, addressOf(request)), Vertx.currentContext())
        .onSuccess(caller -> signIn.admit(routing, caller))
        .onFailure(failure -> refusals.refuse(request, failure));
  }

  /** Behind a proxy, it is the proxy's. */
  public static String addressOf(HttpServerRequest request) {
    return request.remoteAddress() == null
        ? ""
        : String.valueOf(request.remoteAddress().hostAddress());
  }
}

package io.refcache.api.ui;

import io.refcache.api.http.ApiException;
import io.refcache.api.http.Refusals;
import io.refcache.settings.UiSettings;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Keeps another site's page from using the catalog through a visitor's browser. A browser names the
 * page's origin in every request that may write, and other clients name none. With sign-in, such a
 * page lacks the token.
 */
record CrossSiteGuard(UiSettings settings, HostGuard hosts, boolean signIn, Refusals refusals)
    implements Handler<RoutingContext> {
  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    boolean hasToken = signIn && request.headers().contains(HttpHeaders.AUTHORIZATION);
    String refusal = hasToken ? null : refusal(request);
    if (refusal == null) {
      routing.next();
    } else {
      refusals.refuse(request, ApiException.of(403, refusal));
    }
  }

  private @Nullable String refusal(HttpServerRequest request) {
    boolean reads =
        request.method().equals(HttpMethod.GET)
            || request.method().equals(HttpMethod.HEAD)
            || request.method().equals(HttpMethod.OPTIONS);
    String origin = reads ? null : request.getHeader(HttpHeaders.ORIGIN);
    String refusal = hosts.refusal(request);
    return refusal != null || origin == null
        ? refusal
        : refusalOfAWrite(request, origin.toLowerCase(Locale.ROOT));
  }

  private @Nullable String refusalOfAWrite(HttpServerRequest request, String origin) {
    String authority = origin.replaceFirst("^https?://", "");
    if (authority.equals(origin)) {
      // Any page can have its origin sent as "null".
      return "A page that hides its origin may not change the catalog.";
    }
    String site = request.getHeader("Sec-Fetch-Site");
    // Over plain HTTP a browser does not tell. Another site cannot set X-Forwarded-Host without
    // CORS.
    boolean own =
        site != null
            ? site.equals("same-origin")
            : authority.equalsIgnoreCase(request.getHeader(HttpHeaders.HOST))
                || authority.equalsIgnoreCase(request.getHeader("X-Forwarded-Host"));
    return own || settings.otherOrigins()
        ? null
        : "A page of another site may not change the catalog. If this is the catalog's own page, have the proxy pass on the header Host.";
  }
}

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
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps another site's page from changing the catalog through a visitor's browser. A browser names
 * the page's origin in every request that may write, and other clients name none. With sign-in,
 * such a page lacks the token.
 */
record CrossSiteGuard(UiSettings settings, boolean signIn, Refusals refusals)
    implements Handler<RoutingContext> {
  /**
   * No one else can point these at this server: addresses, localhost, and names without a domain.
   */
  private static final Pattern LOCAL = Pattern.compile("[\\d.]+|\\[.*]|[^.]+|.*\\.localhost");

  @Override
  public void handle(RoutingContext routing) {
    HttpServerRequest request = routing.request();
    boolean reads =
        request.method().equals(HttpMethod.GET)
            || request.method().equals(HttpMethod.HEAD)
            || request.method().equals(HttpMethod.OPTIONS);
    String origin = reads ? null : request.getHeader(HttpHeaders.ORIGIN);
    String refusal =
        origin == null || (signIn && request.headers().contains(HttpHeaders.AUTHORIZATION))
            ? null
            : refusal(request, origin.toLowerCase(Locale.ROOT));
    if (refusal == null) {
      routing.next();
    } else {
      refusals.refuse(request, ApiException.of(403, refusal));
    }
  }

  private @Nullable String refusal(HttpServerRequest request, String origin) {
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
    if (!own) {
      return settings.otherOrigins()
          ? null
          : "A page of another site may not change the catalog. If this is the catalog's own page, have the proxy pass on the header Host.";
    }
    // A site can point its own name at this server, and is then of the same origin. With TLS, the
    // certificate would not fit.
    String host = authority.replaceFirst(":\\d+$", "");
    return origin.startsWith("https://")
            || LOCAL.matcher(host).matches()
            || settings.hosts().contains(host)
        ? null
        : "Without sign-in or TLS, a browser may change the catalog only under a known name. Add "
            + host
            + " to "
            + UiSettings.HOSTS
            + ".";
  }
}

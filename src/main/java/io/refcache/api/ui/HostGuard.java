package io.refcache.api.ui;

import io.refcache.settings.UiSettings;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stops DNS rebinding: a site points its own name at this server, and its page is then of the same
 * origin. With TLS the certificate would not fit, and only a browser can be led there.
 *
 * @param hosts in lower case
 */
record HostGuard(Set<String> hosts) {
  /** No stranger can point these anywhere: addresses, and names outside the public DNS. */
  private static final Pattern LOCAL =
      Pattern.compile("[\\d.]+|\\[.*]|[^.]+|.*\\.(localhost|svc|svc\\.cluster\\.local)");

  private static final Pattern FORWARDED_HOST = Pattern.compile("(?i)host=\"?([^;,\"]+)");

  /** Null if the request may pass. */
  @Nullable String refusal(HttpServerRequest request) {
    if (!mayBeABrowser(request.headers()) || isOverTls(request)) {
      return null;
    }
    // A page can add to these, but cannot take away what the browser or a proxy has sent.
    List<String> names = new ArrayList<>();
    for (String list : request.headers().getAll("X-Forwarded-Host")) {
      names.addAll(List.of(list.split(",")));
    }
    for (String list : request.headers().getAll("Forwarded")) {
      FORWARDED_HOST.matcher(list).results().forEach(host -> names.add(host.group(1)));
    }
    HostAndPort authority = request.authority();
    names.add(
        authority == null ? String.valueOf(request.getHeader(HttpHeaders.HOST)) : authority.host());
    return names.stream()
        .map(name -> name.strip().toLowerCase(Locale.ROOT).replaceFirst(":\\d+$", ""))
        .filter(name -> !LOCAL.matcher(name).matches() && !hosts.contains(name))
        .findFirst()
        .map(
            name ->
                "Without TLS, a browser is answered only under a known name. Add %s to %s."
                    .formatted(name, UiSettings.HOSTS))
        .orElse(null);
  }

  /** A page can change Accept-Language, and in some browsers User-Agent, but can remove neither. */
  private static boolean mayBeABrowser(MultiMap headers) {
    String agent = headers.get(HttpHeaders.USER_AGENT);
    return headers.contains(HttpHeaders.ACCEPT_LANGUAGE)
        || headers.contains(HttpHeaders.ORIGIN)
        || (agent != null && agent.startsWith("Mozilla/"));
  }

  /**
   * A browser sends Sec-Fetch-Mode only over HTTPS and to localhost, and no page can set it, unlike
   * X-Forwarded-Proto.
   */
  private static boolean isOverTls(HttpServerRequest request) {
    return request.headers().contains("Sec-Fetch-Mode") || request.connection().isSsl();
  }
}

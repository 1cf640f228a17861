package io.refcache.api.http;

import io.refcache.settings.PublicUrls;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The URL under which a request's sender reaches this server. Forwarded headers are taken from
 * anybody, so the result may go only to that sender, and into no cache.
 */
public final class PublicRoot {
  private static final Pattern FORWARDED = Pattern.compile("(?i)(\\w+)=\"?([^;\"\\s]+)");
  private static final Pattern PREFIX = Pattern.compile("/[\\w.~%/-]*");

  private PublicRoot() {}

  /** With no slash at the end. */
  public static String of(HttpServerRequest request, PublicUrls urls) {
    HostAndPort host =
        forwarded(request, "Host")
            .map(text -> HostAndPort.parseAuthority(text, -1))
            .orElse(
                Objects.requireNonNullElse(
                    request.authority(), HostAndPort.authority("localhost")));
    String prefix =
        first(request, "X-Forwarded-Prefix").filter(PREFIX.asMatchPredicate()).orElse("");
    String root =
        urls.nearest(host.host())
            .map(URI::toString)
            .orElse("http://" + host + prefix.replaceFirst("/+$", ""));
    // A header can add TLS but not take it away, since a token may follow this URL.
    boolean tls =
        forwarded(request, "Proto").filter("https"::equalsIgnoreCase).isPresent()
            || (urls.all().isEmpty() && request.isSSL());
    return tls ? root.replaceFirst("^http:", "https:") : root;
  }

  /** What the proxy nearest to the client has seen, in either of the usual headers. */
  private static Optional<String> forwarded(HttpServerRequest request, String part) {
    return first(request, "X-Forwarded-" + part)
        .or(
            () ->
                FORWARDED
                    .matcher(first(request, "Forwarded").orElse(""))
                    .results()
                    .filter(pair -> pair.group(1).equalsIgnoreCase(part))
                    .map(pair -> pair.group(2))
                    .findFirst());
  }

  private static Optional<String> first(HttpServerRequest request, String header) {
    return Optional.ofNullable(request.getHeader(header))
        .map(list -> list.split(",", 2)[0].strip())
        .filter(value -> !value.isEmpty());
  }
}

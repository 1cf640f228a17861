package io.refcache.api.usage;

import static java.util.Objects.requireNonNullElse;

import io.refcache.access.Caller;
import io.refcache.api.http.Exchange;
import io.refcache.api.serving.UsageRecorder;
import io.refcache.usage.Requester;
import io.refcache.usage.UsageCounts;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.SocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * Counts what the routes report.
 *
 * @param behindProxy a request's address comes from its headers, which take time to parse
 */
record Recorder(UsageCounts counts, boolean behindProxy) implements UsageRecorder {
  private static final int LONGEST_HEADER = 256;

  @Override
  public void record(Use use, @Nullable String ref, List<ContentKey> tables, Exchange exchange) {
    Requester requester =
        counts.countsCallers() ? requester(exchange.caller(), exchange.request()) : null;
    counts.count(use == Use.COMMIT, ref, tables, requester);
  }

  private Requester requester(Caller caller, HttpServerRequest request) {
    if (!caller.principal().isEmpty()) {
      return Requester.signedIn(caller.principal());
    }
    String agent = requireNonNullElse(request.getHeader(HttpHeaders.USER_AGENT), "");
    return Requester.anonymous(shortened(address(request)), shortened(agent));
  }

  /** The header only tells callers apart, as User-Agent does, so anybody may send it. */
  private String address(HttpServerRequest request) {
    String forwarded = behindProxy ? null : request.getHeader("X-Forwarded-For");
    if (forwarded != null) {
      return forwarded.split(",", 2)[0];
    }
    SocketAddress address =
        behindProxy ? request.remoteAddress() : request.connection().remoteAddress();
    return address == null ? "" : requireNonNullElse(address.host(), "");
  }

  private static String shortened(String header) {
    return header.substring(0, Math.min(header.length(), LONGEST_HEADER));
  }
}

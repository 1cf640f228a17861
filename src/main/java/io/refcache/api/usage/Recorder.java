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
  private static final int LONGEST_USER_AGENT = 256;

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
    SocketAddress address =
        behindProxy ? request.remoteAddress() : request.connection().remoteAddress();
    String agent = requireNonNullElse(request.getHeader(HttpHeaders.USER_AGENT), "");
    return Requester.anonymous(
        address == null ? "" : requireNonNullElse(address.host(), ""),
        agent.substring(0, Math.min(agent.length(), LONGEST_USER_AGENT)));
  }
}

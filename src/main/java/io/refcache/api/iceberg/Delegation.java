package io.refcache.api.iceberg;

import io.refcache.warehouse.S3Access;
import io.refcache.warehouse.Warehouse;
import io.vertx.core.http.HttpServerRequest;
import java.util.Locale;

/** How a client is to reach a table's files. */
enum Delegation {
  /** With its own credentials. */
  NONE,
  VENDED_CREDENTIALS,
  REMOTE_SIGNING;

  /**
   * The header is a wish. A client that sends none gets what the warehouse offers, as from Nessie.
   */
  static Delegation choose(HttpServerRequest request, Warehouse warehouse) {
    S3Access s3 = warehouse.s3();
    if (s3 == null) {
      return NONE;
    }
    String wish =
        String.join(",", request.headers().getAll("X-Iceberg-Access-Delegation"))
            .toLowerCase(Locale.ROOT);
    if (s3.vends() && (wish.contains("vended-credentials") || (wish.isEmpty() && !s3.signs()))) {
      return VENDED_CREDENTIALS;
    }
    return s3.signs() && (wish.isEmpty() || wish.contains("remote-signing"))
        ? REMOTE_SIGNING
        : NONE;
  }
}

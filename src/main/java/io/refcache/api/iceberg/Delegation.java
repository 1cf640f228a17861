package io.refcache.api.iceberg;

import io.refcache.api.http.Exchange;
import io.refcache.iceberg.warehouse.S3Access;
import io.refcache.iceberg.warehouse.Warehouse;
import java.util.Locale;

/** How a client is to reach a table's files. */
enum Delegation {
  /** With its own credentials. */
  NONE,
  /**
   * With its own, though it asked for some, and with the settings of the catalog. DuckDB would make
   * a secret of any that came with the table, and use that in place of its own.
   */
  UNMET,
  VENDED_CREDENTIALS,
  REMOTE_SIGNING;

  /**
   * The header is a wish. A client that sends none gets what the warehouse offers, as from Nessie.
   */
  static Delegation choose(Call call, Warehouse warehouse) {
    Exchange exchange = call.exchange();
    S3Access s3 = warehouse.s3();
    if (s3 == null) {
      return NONE;
    }
    String wish =
        String.join(",", exchange.request().headers().getAll("X-Iceberg-Access-Delegation"))
            .toLowerCase(Locale.ROOT);
    boolean signs = s3.signs(exchange.caller().isLimited());
    // iceberg-rust says nothing, and cannot have requests signed.
    boolean wouldSign =
        wish.isEmpty()
            ? !String.valueOf(exchange.request().getHeader("User-Agent")).startsWith("iceberg-rs/")
            : wish.contains("remote-signing");
    boolean wantsCredentials = wish.contains("vended-credentials");
    if (s3.vends() && (wantsCredentials || (wish.isEmpty() && !(signs && wouldSign)))) {
      return VENDED_CREDENTIALS;
    } else if (signs && wouldSign) {
      return REMOTE_SIGNING;
    }
    return wantsCredentials && warehouse.equals(call.warehouse()) ? UNMET : NONE;
  }
}

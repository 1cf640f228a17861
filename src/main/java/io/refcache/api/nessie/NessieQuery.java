package io.refcache.api.nessie;

import io.refcache.api.http.Query;

/** The parameters that Nessie's listings share. */
public final class NessieQuery {
  private NessieQuery() {}

  public static boolean fetchesAll(Query query) {
    return query.isChoice("fetch", "ALL", "MINIMAL");
  }
}

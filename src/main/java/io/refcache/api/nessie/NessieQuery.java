package io.refcache.api.nessie;

import io.refcache.api.http.Query;

/** The parameters that Nessie's listings share. */
public final class NessieQuery {
  private NessieQuery() {}

  public static boolean fetchesAll(Query query) {
    return query.isChoice("fetch", "ALL", "MINIMAL");
  }

  /** The size of a page; 0 asks for everything. */
  public static long maxRecords(Query query, long absent) {
    long size = query.count("max-records", absent);
    return size == 0 ? Long.MAX_VALUE : size;
  }
}

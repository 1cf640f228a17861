package io.refcache.access;

/** The protocol by which a request came, as rules see it in {@code api}. */
public record Api(String name, long version) {
  /** Also that of Refcache's own routes. */
  public static final Api NESSIE_V2 = new Api("Nessie", 2);

  public static final Api NESSIE_V1 = new Api("Nessie", 1);

  public static final Api ICEBERG_V1 = new Api("Iceberg", 1);
}

package io.refcache.store.postgres.refs;

import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.connection.QueryKind;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Reads {@code shared_values}, always from the primary. {@link RefWriter} changes them. */
public record SharedValueRows(Database database) {
  public String find(String name) {
    return findAll(List.of(name)).getOrDefault(name, "");
  }

  /** Those of {@code names} that have a value. */
  public Map<String, String> findAll(Collection<String> names) {
    return database.map(
        QueryKind.OTHER,
        "select name, value from ${schema}.shared_values where ${primary} and name = any (?)",
        row -> Map.entry(row.getString(1), row.getString(2)),
        (Object) names.toArray(String[]::new));
  }
}

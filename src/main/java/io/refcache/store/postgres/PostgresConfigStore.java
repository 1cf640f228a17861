package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.refcache.store.ConfigStore;
import io.refcache.store.postgres.connection.Database;
import java.util.Map;
import java.util.Optional;

/** Configuration documents in {@code repository_config}. */
public final class PostgresConfigStore implements ConfigStore {
  private final Database database;

  public PostgresConfigStore(Database database) {
    this.database = database;
  }

  @Override
  public Map<String, String> all() {
    String sql = "select type, document from ${schema}.repository_config where ${primary}";
    return database.query(OTHER, sql, row -> Map.entry(row.getString(1), row.getString(2))).stream()
        .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public Optional<String> put(String type, String document) {
    String sql = "select previous from ${schema}.replace_config(?, ?) where previous is not null";
    return database.queryOnce(OTHER, sql, row -> row.getString(1), type, document).stream()
        .findAny();
  }
}

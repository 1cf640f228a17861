package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.store.ConfigStore;
import io.refcache.store.postgres.connection.Database;
import java.util.Map;
import java.util.Optional;

/** Configuration documents in {@code repository_config}. */
public record PostgresConfigStore(Database database) implements ConfigStore {
  @Override
  public Map<String, String> all() {
    String sql = "select type, document from ${schema}.repository_config where ${primary}";
    return database.map(OTHER, sql, row -> Map.entry(row.getString(1), row.getString(2)));
  }

  @Override
  public Optional<String> put(String type, String document) {
    String sql = "select previous from ${schema}.replace_config(?, ?) where previous is not null";
    return database.queryOnce(OTHER, sql, row -> row.getString(1), type, document).stream()
        .findAny();
  }
}

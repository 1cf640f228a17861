package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.model.Hash;
import io.refcache.store.Pages;
import io.refcache.store.postgres.ObjectRows;
import io.refcache.store.postgres.connection.Database;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** The metadata files that commits name, once named, or are about to name. */
public record MetadataRows(Database database) {
  private static final int ROWS_PER_STATEMENT = 10_000;

  /** A stored content, and the file that it points to. */
  public record Pointer(Hash content, String file, Instant written) {}

  /** Of all stored commits, whether or not a ref reaches them. */
  public void forEachStored(Consumer<Pointer> action) {
    new ObjectRows(database)
        .scan("${schema}.metadata_location(data), written_at", MetadataRows::pointer)
        .forEach(page -> page.forEach(action));
  }

  private static Optional<Pointer> pointer(ResultSet row) throws SQLException {
    Hash id = Hash.of(row.getBytes(1));
    Instant written = row.getTimestamp(3).toInstant();
    return Optional.ofNullable(row.getBytes(2))
        .map(file -> new Pointer(id, new String(file, UTF_8), written));
  }

  /** Of commits that a cleanup has deleted, or that an export left out. */
  public void forEachFormer(Consumer<String> action) {
    String sql =
        "select location from ${schema}.former_metadata where location > ? order by location limit (select ?::int)";
    Function<byte[], List<byte[]>> readAfter =
        after -> database.query(OTHER, sql, row -> row.getBytes(1), after, ROWS_PER_STATEMENT);
    for (byte[] file : Pages.rows(ROWS_PER_STATEMENT, new byte[0], readAfter, last -> last)) {
      action.accept(new String(file, UTF_8));
    }
  }

  public void addFormer(List<String> files) {
    String sql =
        """
        insert into ${schema}.former_metadata (location)
        select location from unnest(?::bytea[]) as location where length(location) <= 1000 on conflict do nothing
        """;
    database.execute(
        OTHER,
        sql,
        (Object) files.stream().map(file -> file.getBytes(UTF_8)).toArray(byte[][]::new));
  }

  /** Forgets those that a deleting run knew of before {@code time}. */
  public void trimFormer(OffsetDateTime time) {
    String sql =
        """
        with page as (
          select location, collected_at from ${schema}.former_metadata
          where collected_at is null or collected_at < ? limit ?),
        noted as (
          update ${schema}.former_metadata set collected_at = now()
          where location = any (array(select location from page where collected_at is null))),
        trimmed as (
          delete from ${schema}.former_metadata
          where location = any (array(select location from page where collected_at is not null)))
        select from page
        """;
    database.executeInBatches(sql, time, ROWS_PER_STATEMENT);
  }

  /** Each with its latest announcement. */
  public Map<String, Instant> announcedSince(OffsetDateTime time) {
    String sql =
        "select location, max(announced_at) from ${schema}.announced_metadata where announced_at > ? group by 1";
    return database.map(
        OTHER, sql, row -> Map.entry(row.getString(1), row.getTimestamp(2).toInstant()), time);
  }
}

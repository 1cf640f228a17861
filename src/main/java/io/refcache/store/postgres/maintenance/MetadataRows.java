package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import io.refcache.model.Hash;
import io.refcache.store.postgres.connection.Database;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The metadata files that commits name, once named, or are about to name. */
public record MetadataRows(Database database) {
  private static final int ROWS_PER_STATEMENT = 10_000;

  /** A stored content, and the file that it points to. */
  public record Pointer(Hash content, String file, Instant written) {}

  /** Of all stored commits, whether or not a ref reaches them. */
  public void forEachStored(Consumer<Pointer> action) {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Row(Hash id, byte @Nullable [] file, Instant written) {}
    String sql =
        """
        select id, ${schema}.metadata_location(data), written_at from ${schema}.objs
        where id > ? order by id limit (select ?::int)
        """;
    for (byte[] after = {}; ; ) {
      List<Row> page =
          database.query(
              OTHER,
              sql,
              row ->
                  new Row(
                      Hash.of(row.getBytes(1)), row.getBytes(2), row.getTimestamp(3).toInstant()),
              after,
              ROWS_PER_STATEMENT);
      for (Row row : page) {
        after = row.id().toBytes();
        if (row.file() != null) {
          action.accept(new Pointer(row.id(), new String(row.file(), UTF_8), row.written()));
        }
      }
      if (page.size() < ROWS_PER_STATEMENT) {
        return;
      }
    }
  }

  /** Of commits that a cleanup has deleted, or that an export left out. */
  public void forEachFormer(Consumer<String> action) {
    String sql =
        "select location from ${schema}.former_metadata where location > ? order by location limit (select ?::int)";
    for (byte[] after = {}; ; ) {
      List<byte[]> page =
          database.query(OTHER, sql, row -> row.getBytes(1), after, ROWS_PER_STATEMENT);
      page.forEach(file -> action.accept(new String(file, UTF_8)));
      if (page.size() < ROWS_PER_STATEMENT) {
        return;
      }
      after = page.get(page.size() - 1);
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
    int changed;
    do {
      changed = database.query(OTHER, sql, row -> true, time, ROWS_PER_STATEMENT).size();
    } while (changed == ROWS_PER_STATEMENT);
  }

  /** Each with its latest announcement. */
  public Map<String, Instant> announcedSince(OffsetDateTime time) {
    String sql =
        "select location, max(announced_at) from ${schema}.announced_metadata where announced_at > ? group by 1";
    return database
        .query(
            OTHER, sql, row -> Map.entry(row.getString(1), row.getTimestamp(2).toInstant()), time)
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}

package io.refcache.store.postgres;

import static io.refcache.store.postgres.QueryKind.OTHER;

import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.store.OwnerStore;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Owners in {@code table_directories}. Every call is safe to repeat. */
public final class PostgresOwnerStore implements OwnerStore {
  private final Database database;

  public PostgresOwnerStore(Database database) {
    this.database = database;
  }

  @Override
  public Optional<UUID> claim(DirectoryOwner owner, Sharing sharing, @Nullable Hash reservation) {
    String directory = owner.directory();
    String[] above =
        IntStream.range(0, directory.length() - 1)
            .filter(i -> directory.charAt(i) == '/')
            .mapToObj(i -> directory.substring(0, i + 1))
            .toArray(String[]::new);
    String sql =
        "select id from ${schema}.claim_directory(?, ?, ?, ?, ?, ?) id where id is not null";
    return database
        .asWriter(
            () ->
                database.query(
                    OTHER,
                    sql,
                    row -> row.getObject(1, UUID.class),
                    directory,
                    above,
                    owner.contentId(),
                    owner.name(),
                    sharing.name(),
                    reservation == null ? null : reservation.toBytes()))
        .stream()
        .findAny();
  }

  @Override
  public void confirm(UUID contentId) {
    write(
        "update ${schema}.table_directories set reservation = null where content_id = ? and reservation is not null",
        contentId);
  }

  @Override
  public void markCreated(String directory, UUID contentId) {
    write(
        "update ${schema}.table_directories set created = true where directory = ? and content_id = ?",
        directory,
        contentId);
  }

  /**
   * A directory, under the name of a table that uses it or once did. It is {@code created} if every
   * table that got it found it empty.
   */
  public record Directory(String location, String table, boolean created) {}

  /**
   * A page of all directories in byte order, so each comes before those in it; empty after the
   * last.
   */
  public List<Directory> directoriesAfter(String last) {
    String sql =
        """
        select directory, (array_agg(name order by claimed_at desc))[1], bool_and(created)
        from ${schema}.table_directories where directory > ? group by directory order by directory limit 1000
        """;
    return database.query(
        OTHER,
        sql,
        row -> new Directory(row.getString(1), row.getString(2), row.getBoolean(3)),
        last);
  }

  @Override
  public List<String> directoriesOf(UUID contentId) {
    return directories("content_id = ? and owned", contentId);
  }

  @Override
  public List<String> reservedDirectories(Hash reservation) {
    return directories(
        "reservation = ? and claimed_at > now() - interval '7 days'", reservation.toBytes());
  }

  @Override
  public void addCandidates(List<DirectoryOwner> users) {
    add(users, false);
  }

  @Override
  public void addOwners(List<DirectoryOwner> owners) {
    add(owners, true);
  }

  @Override
  public List<DirectoryOwner> ownersAfter(@Nullable DirectoryOwner last) {
    String sql =
        """
        select directory, content_id, name from ${schema}.table_directories
        where owned and (directory, content_id) > (?, ?) order by directory, content_id limit 1000
        """;
    return database.query(
        OTHER,
        sql,
        row -> new DirectoryOwner(row.getString(1), row.getObject(2, UUID.class), row.getString(3)),
        last == null ? "" : last.directory(),
        last == null ? new UUID(0, 0) : last.contentId());
  }

  private List<String> directories(String condition, Object value) {
    String sql =
        "select directory from ${schema}.table_directories where ${primary} and "
            + condition
            + " order by claimed_at desc, directory";
    return database.query(OTHER, sql, row -> row.getString(1), value);
  }

  private void add(List<DirectoryOwner> rows, boolean owned) {
    String sql =
        """
        insert into ${schema}.table_directories as stored (directory, content_id, name, owned)
        select distinct on (1, 2) *, ? from unnest(?::text[], ?::uuid[], ?::text[]) order by 1, 2
        on conflict (directory, content_id) do update set owned = true where excluded.owned and not stored.owned
        """;
    write(
        sql,
        owned,
        rows.stream().map(DirectoryOwner::directory).toArray(String[]::new),
        rows.stream().map(DirectoryOwner::contentId).toArray(UUID[]::new),
        rows.stream().map(DirectoryOwner::name).toArray(String[]::new));
  }

  private void write(String sql, Object... parameters) {
    database.asWriter(() -> database.query(OTHER, sql, row -> true, parameters));
  }
}

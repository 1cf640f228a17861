package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;
import static java.util.Objects.requireNonNull;

import io.refcache.model.DirectoryOwner;
import io.refcache.model.Hash;
import io.refcache.model.StoredContent;
import io.refcache.model.codec.ObjectCodec;
import io.refcache.store.OwnerStore;
import io.refcache.store.Pages;
import io.refcache.store.postgres.connection.Database;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.IcebergContent;

/** Owners in {@code table_directories}. Every call is safe to repeat. */
public record PostgresOwnerStore(Database database) implements OwnerStore {
  /** A day after a commit could last have used the reservation. */
  private static final String ABANDONED =
      "reservation is not null and claimed_at < now() - interval '8 days'";

  @Override
  public Optional<UUID> claim(DirectoryOwner owner, Sharing sharing, @Nullable Hash reservation) {
    String directory = owner.directory();
    String sql =
        "select id from ${schema}.claim_directory(?, ?, ?, ?, ?, ?) id where id is not null";
    return database
        .write(
            sql,
            row -> row.getObject(1, UUID.class),
            directory,
            above(directory),
            owner.contentId(),
            owner.name(),
            sharing.name(),
            reservation == null ? null : reservation.toBytes())
        .stream()
        .findAny();
  }

  @Override
  public boolean isFree(String directory) {
    // '0' follows '/'.
    String sql =
        """
        select from ${schema}.table_directories
        where ${primary} and (directory = any (?) or (directory >= ? and directory < ?)) limit 1
        """;
    String end = directory.substring(0, directory.length() - 1) + "0";
    return !database.givesRows(OTHER, sql, above(directory), directory, end);
  }

  private static String[] above(String directory) {
    return IntStream.range(0, directory.length() - 1)
        .filter(i -> directory.charAt(i) == '/')
        .mapToObj(i -> directory.substring(0, i + 1))
        .toArray(String[]::new);
  }

  @Override
  public void forEachStoredTable(Consumer<List<StoredTable>> pages) {
    // An object's second byte is its kind.
    String ofTables =
        """
        case when get_byte(data, 1) = 3 then
          case when position('"metadataLocation"'::bytea in data) > 0 then data end end
        """;
    new ObjectRows(database)
        .scan(ofTables, row -> tableOf(row.getBytes(1), row.getBytes(2)))
        .forEach(pages);
  }

  private static Optional<StoredTable> tableOf(byte[] id, byte @Nullable [] data) {
    return data != null
            && ObjectCodec.decode(Hash.of(id), data) instanceof StoredContent stored
            && stored.content() instanceof IcebergContent table
        ? Optional.of(new StoredTable(requireNonNull(table.getId()), table.getMetadataLocation()))
        : Optional.empty();
  }

  @Override
  public long scannedVersion(String scope) {
    String sql =
        "select coalesce(max(version), -1) from ${schema}.directory_scans where ${primary} and warehouses = ?";
    return database.one(OTHER, sql, row -> row.getLong(1), scope);
  }

  @Override
  public void setScannedVersion(String scope, long version) {
    write(
        """
        insert into ${schema}.directory_scans as stored values (?, ?)
        on conflict (warehouses) do update set version = greatest(stored.version, excluded.version)
        """,
        scope,
        version);
  }

  @Override
  public void confirm(UUID contentId) {
    write(
        "update ${schema}.table_directories set reservation = null where content_id = ? and reservation is not null",
        contentId);
  }

  @Override
  public List<UUID> abandoned(int most) {
    String sql =
        "select content_id from ${schema}.table_directories where ${primary} and "
            + ABANDONED
            + " order by random() limit ?";
    return database.query(OTHER, sql, row -> row.getObject(1, UUID.class), most);
  }

  @Override
  public void release(UUID contentId) {
    write(
        "delete from ${schema}.table_directories where content_id = ? and " + ABANDONED, contentId);
  }

  @Override
  public void markCreated(String directory, UUID contentId) {
    write(
        "update ${schema}.table_directories set created = true where directory = ? and content_id = ?",
        directory,
        contentId);
  }

  /**
   * A table's use of a directory.
   *
   * @param created the table found it empty
   * @param reserved the table's first commit has not been confirmed
   * @param purged null if gc has never seen the table in the history
   */
  public record Use(
      String directory,
      UUID table,
      String name,
      boolean created,
      boolean reserved,
      @Nullable Boolean purged) {}

  /** Hands over all uses. Those of one directory come together, the latest last. */
  public void forEachUse(Consumer<Use> action) {
    String sql =
        """
        select directory, content_id, name, created, reservation is not null, purged from ${schema}.table_directories
        where directory = any (array(
          select distinct directory from ${schema}.table_directories where directory > ? order by 1 limit 1000))
        order by directory, claimed_at
        """;
    Database.RowReader<Use> use =
        row ->
            new Use(
                row.getString(1),
                row.getObject(2, UUID.class),
                row.getString(3),
                row.getBoolean(4),
                row.getBoolean(5),
                row.getObject(6, Boolean.class));
    Pages.rows(1, "", after -> database.query(OTHER, sql, use, after), Use::directory)
        .forEach(action);
  }

  public void setPurged(List<UUID> tables, boolean purged) {
    write(
        "update ${schema}.table_directories set purged = ? where content_id = any (?)",
        purged,
        tables.toArray(UUID[]::new));
  }

  /** As {@link #markCreated}, for those of the tables' directories whose names are random. */
  public void markCreatedIfRandom(List<UUID> tables) {
    write(
        "update ${schema}.table_directories set created = true where content_id = any (?) and directory ~ '[_-][0-9a-f-]{32,36}/$'",
        (Object) tables.toArray(UUID[]::new));
  }

  @Override
  public List<String> directoriesOf(UUID contentId) {
    return directories("content_id = ? and owned", contentId);
  }

  @Override
  public List<UUID> sharersOf(UUID contentId) {
    String sql =
        """
        select distinct other.content_id
        from ${schema}.table_directories own join ${schema}.table_directories other using (directory)
        where ${primary} and own.content_id = ? and other.content_id <> own.content_id
        """;
    return database.query(OTHER, sql, row -> row.getObject(1, UUID.class), contentId);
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

  /** Adds owners as they are, for an import. */
  public void addOwners(List<DirectoryOwner> owners) {
    add(owners, true);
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
    database.write(sql, row -> true, parameters);
  }
}

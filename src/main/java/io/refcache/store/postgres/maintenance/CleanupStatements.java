package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.Hash;
import io.refcache.store.Pages;
import io.refcache.store.postgres.Epoch;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.sql.Array;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The statements of a cleanup. */
public record CleanupStatements(Database database) {
  private static final int ROWS_PER_STATEMENT = 10_000;

  /**
   * What became of an attempt to delete commits.
   *
   * @param spared condemned commits that a ref has adopted; if there are any, none was deleted
   */
  public record CommitSweep(long lastVersion, List<Hash> spared) {}

  /** Hands over the tips of all refs, a page at a time. The pages are not of one moment. */
  public void readTips(Consumer<List<Hash>> pages) {
    record Tip(String name, Hash tip) {}
    String sql =
        """
        select name, tip from ${schema}.refs where ${primary} and name > ?
        order by name limit (select ?::int)
        """;
    Database.RowReader<Tip> tip = row -> new Tip(row.getString(1), Hash.of(row.getBytes(2)));
    Pages.of(
            ROWS_PER_STATEMENT,
            "",
            after -> database.query(OTHER, sql, tip, after, ROWS_PER_STATEMENT),
            Tip::name)
        .forEach(page -> pages.accept(page.stream().map(Tip::tip).toList()));
  }

  /**
   * Hands over the commits that refs have left or adopted after the time or the version, if still
   * stored, a page at a time. It sees every change that was made before the call.
   */
  public void readFormerTips(
      OffsetDateTime afterTime, long afterVersion, Consumer<List<Hash>> pages) {
    record Mention(long version, String name, long position, @Nullable Hash commit) {}
    // Every row of the log gives at least one, so that a short page is the last. A page may end
    // within a row, since one change can adopt thousands of commits.
    String sql =
        """
        select version, name, position,
          case when is_recent then (select id from ${schema}.objs where id = mentioned) end
        from (
          select version, name, position, mentioned, changed_at > ? or version > ? as is_recent
          from (
            select * from ${schema}.ref_log where ${primary} and (version, name) >= (?, ?)
            order by version, name limit (select ?::int + 1)
          ) as log, unnest(adopted || old_tip) with ordinality as commits (mentioned, position)
          where (version, name, position) > (?, ?, ?)
          order by version, name, position limit (select ?::int)
        ) as page order by version, name, position
        """;
    Function<Mention, List<Mention>> readAfter =
        last ->
            database.query(
                OTHER,
                sql,
                row ->
                    new Mention(
                        row.getLong(1),
                        row.getString(2),
                        row.getLong(3),
                        Columns.hash(row.getBytes(4))),
                afterTime,
                afterVersion,
                last.version(),
                last.name(),
                ROWS_PER_STATEMENT,
                last.version(),
                last.name(),
                last.position(),
                ROWS_PER_STATEMENT);
    var start = new Mention(Long.MIN_VALUE, "", 0, null);
    for (List<Mention> page : Pages.of(ROWS_PER_STATEMENT, start, readAfter, last -> last)) {
      pages.accept(page.stream().map(Mention::commit).filter(Objects::nonNull).toList());
    }
  }

  /** Marks commits, so that {@link #deleteCommits} notices if a ref adopts one. */
  public void condemn(Epoch epoch, Collection<Hash> commits) {
    String sql = "update ${schema}.objs set epoch = 0 where id = any (?) and epoch < ?";
    database.execute(OTHER, sql, Columns.hashes(commits), epoch.number());
  }

  public CommitSweep deleteCommits(Epoch epoch, long afterVersion, Collection<Hash> commits) {
    // Never repeated: a spared commit is reported only once.
    return database
        .queryOnce(
            OTHER,
            "select * from ${schema}.sweep_commits(?, ?, ?)",
            row -> new CommitSweep(row.getLong(1), hashes(row.getArray(2))),
            epoch.number(),
            afterVersion,
            Columns.hashes(commits))
        .get(0);
  }

  /** Returns those that were deleted: a commit may have written others again. */
  public List<Hash> deleteObjects(Epoch epoch, Collection<Hash> ids) {
    String sql = "select ${schema}.sweep_objects(?, ?)";
    return database.one(
        OTHER, sql, row -> hashes(row.getArray(1)), epoch.number(), Columns.hashes(ids));
  }

  /**
   * Forgets the changes of refs before the time, but for two of each: its creation, and the latest,
   * which dates it.
   */
  public boolean trimLog(OffsetDateTime time) {
    String sql =
        """
        delete from ${schema}.ref_log where ctid = any (array(
          select ctid from ${schema}.ref_log as log where changed_at < ? and not exists (
            select from ${schema}.refs where name = log.name and (version = log.version or (
              log.old_tip is null and not exists (
                select from ${schema}.ref_log where name = log.name and old_tip is null and version > log.version))))
          order by version limit ?))
        returning 1
        """;
    return database.executeInBatches(sql, time, ROWS_PER_STATEMENT) > 0;
  }

  private static List<Hash> hashes(@Nullable Array array) throws SQLException {
    if (array == null) {
      throw Epoch.ended();
    }
    return Columns.hashes(array);
  }
}

package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.MEMBERS;
import static java.util.stream.Collectors.joining;

import io.refcache.model.cluster.Joining;
import io.refcache.model.cluster.Member;
import io.refcache.model.cluster.MemberRole;
import io.refcache.model.cluster.MemberTable;
import io.refcache.model.cluster.Renewal;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.connection.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The members table. Each call is one round trip, and returns the table as it stands afterwards.
 */
public record MemberStore(Database database) {
  private static final String READ =
      """
      select cache_generation, horizon, (select last_value from ${schema}.ref_versions) as latest_version,
        pg_postmaster_start_time() as server_start,
        members.id, node, role, address, term_millis, counter, revoked, finished_below, reaches, status,
        case when members.id is not null and last_migration is null then not revoked and exists (
          select from ${schema}.node_heartbeats beat
          where beat.node = members.node and last_seen > now() - term_millis * interval '1 millisecond') end as earlier_beating
      from ${schema}.repository left join ${schema}.members on true
      where ${primary}
      """;

  private record Row(
      UUID cacheGeneration,
      long latestVersion,
      Instant serverStart,
      long horizon,
      @Nullable Boolean earlierBeating,
      @Nullable Member member) {}

  public MemberTable read() {
    return readAfter("");
  }

  /** Never repeated: a copy that landed after the row's removal would bring its id back. */
  public MemberTable join(Joining joining) {
    return table(
        database.queryOnce(
            MEMBERS,
            "select ${schema}.join_members(?, ?, ?, ?, ?, ?);"
                + "update ${schema}.members set last_migration = ? where id = ?;"
                + READ,
            MemberStore::row,
            joining.id(),
            joining.node(),
            joining.number(),
            joining.role().name(),
            joining.address(),
            joining.term().toMillis(),
            Schema.LAST_MIGRATION,
            joining.id()));
  }

  public MemberTable renew(Renewal renewal) {
    return readAfter(
        "select ${schema}.renew_member(?, ?, ?, ?, ?, ?::uuid[], ?);",
        renewal.id(),
        renewal.confirmedCounter(),
        renewal.counter(),
        renewal.finishedBelow(),
        renewal.address(),
        renewal.reaches().stream().map(UUID::toString).toArray(String[]::new),
        renewal.status());
  }

  public MemberTable revoke(UUID member) {
    return readAfter("update ${schema}.members set revoked = true where id = ?;", member);
  }

  /** Removes the row if its counter is still {@code counter}. */
  public MemberTable remove(UUID member, long counter) {
    return readAfter("select ${schema}.remove_member(?, ?);", member, counter);
  }

  /** Removes all rows of a node, which has stopped answering from its cache. */
  public MemberTable leave(UUID node) {
    return readAfter("select ${schema}.leave_members(?);", node);
  }

  private MemberTable readAfter(String statements, @Nullable Object... parameters) {
    return table(database.query(MEMBERS, statements + READ, MemberStore::row, parameters));
  }

  private static MemberTable table(List<Row> rows) {
    List<MemberTable.Earlier> earlier = new ArrayList<>();
    for (Row row : rows) {
      if (row.member() != null && row.earlierBeating() != null) {
        earlier.add(new MemberTable.Earlier(row.member(), row.earlierBeating()));
      }
    }
    return new MemberTable(
        rows.stream().map(Row::member).filter(Objects::nonNull).toList(),
        rows.get(0).cacheGeneration(),
        rows.get(0).latestVersion(),
        rows.get(0).serverStart(),
        rows.get(0).horizon(),
        earlier);
  }

  private static Row row(ResultSet row) throws SQLException {
    UUID id = row.getObject("id", UUID.class);
    return new Row(
        row.getObject("cache_generation", UUID.class),
        row.getLong("latest_version"),
        row.getTimestamp("server_start").toInstant(),
        row.getLong("horizon"),
        row.getObject("earlier_beating", Boolean.class),
        id == null
            ? null
            : new Member(
                id,
                row.getObject("node", UUID.class),
                MemberRole.valueOf(row.getString("role")),
                row.getString("address"),
                Duration.ofMillis(row.getLong("term_millis")),
                row.getLong("counter"),
                row.getBoolean("revoked"),
                row.getLong("finished_below"),
                Set.of((UUID[]) row.getArray("reaches").getArray()),
                row.getString("status")));
  }
}

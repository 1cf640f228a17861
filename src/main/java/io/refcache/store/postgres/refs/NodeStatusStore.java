package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.MEMBERS;
import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNullElse;

import io.refcache.model.cluster.ClusterStatus.LostNode;
import io.refcache.store.postgres.connection.Database;
import java.time.Duration;
import java.util.List;
import java.util.UUID;

/** What the database remembers of nodes that can no longer speak for themselves. */
public record NodeStatusStore(Database database) {
  /** A node's samples, as JSON, and the time since it saved them. */
  public record SavedHistory(UUID node, long ageMillis, String json) {}

  /** The reason of a lost node that no peer has looked at yet. */
  public static final String UNEXPLAINED = "it stopped renewing its lease";

  /**
   * Those whose loss was noticed in the last ten minutes, last seen first. Counting from the last
   * heartbeat would hide a node that died during a long outage of the database.
   */
  public List<LostNode> lostNodes() {
    return database.query(
        MEMBERS,
        """
        select node, address, last_seen, reason,
          (1000 * extract(epoch from now() - last_seen))::bigint as silent_millis
        from ${schema}.node_heartbeats
        where lost_at > now() - interval '10 minutes' and ${schema}.require_primary()
        order by last_seen desc
        """,
        row ->
            new LostNode(
                row.getObject("node", UUID.class),
                row.getString("address"),
                row.getTimestamp("last_seen").toInstant().truncatedTo(SECONDS).toString(),
                Math.max(0, row.getLong("silent_millis")),
                requireNonNullElse(row.getString("reason"), UNEXPLAINED)));
  }

  /** Gives a lost node its reason. False if it has one, or has returned. */
  public boolean explain(UUID node, String reason) {
    // Waiting for a standby would keep the row locked, and so the node from joining again.
    String sql =
        """
        update ${schema}.node_heartbeats set reason = ?
        from set_config('synchronous_commit', 'off', true)
        where node = ? and lost_at is not null and reason is null returning node
        """;
    return database.givesRows(MEMBERS, sql, reason, node);
  }

  public void saveHistory(UUID node, String json) {
    String sql =
        """
        insert into ${schema}.node_activity (node, history) values (?, ?)
        on conflict (node) do update set saved_at = now(), history = excluded.history
        """;
    database.execute(MEMBERS, sql, node, json);
  }

  /** The histories that were saved within {@code span}. */
  public List<SavedHistory> histories(Duration span) {
    return database.query(
        MEMBERS,
        """
        select node, (1000 * extract(epoch from now() - saved_at))::bigint, history
        from ${schema}.node_activity where saved_at > now() - ? * interval '1 millisecond'
        """,
        row ->
            new SavedHistory(
                row.getObject(1, UUID.class), Math.max(0, row.getLong(2)), row.getString(3)),
        span.toMillis());
  }

  /** Deletes what is too old to be shown. */
  public void trim() {
    database.execute(
        MEMBERS,
        """
        delete from ${schema}.node_heartbeats where node in (
          select node from ${schema}.node_heartbeats where lost_at < now() - interval '1 hour'
          for update skip locked);
        delete from ${schema}.node_activity where node in (
          select node from ${schema}.node_activity where saved_at < now() - interval '1 hour'
          for update skip locked)
        """);
  }
}

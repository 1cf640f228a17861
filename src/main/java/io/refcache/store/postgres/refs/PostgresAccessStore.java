package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.RefEvent;
import io.refcache.model.ValueUpdate;
import io.refcache.model.codec.RefEventCodec;
import io.refcache.store.AccessStore;
import io.refcache.store.RefStore;
import io.refcache.store.SharedValues;
import io.refcache.store.postgres.connection.Database;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code writer} must hold the peers. */
public record PostgresAccessStore(Database database, SharedValues values, RefStore writer)
    implements AccessStore {
  private static final int FIRST_MIGRATION = 19;

  @Override
  public String stamp() {
    return values.get(STAMP);
  }

  @Override
  public Stamped read() {
    Map<String, String> rows = new SharedValueRows(database).findAll(List.of(STAMP, DOCUMENT));
    return new Stamped(rows.getOrDefault(STAMP, ""), rows.getOrDefault(DOCUMENT, ""));
  }

  @Override
  public boolean replace(String expectedStamp, Stamped next, RefEvent event) {
    var update = new ValueUpdate(STAMP, expectedStamp, next.stamp(), next.document());
    return writer.apply(Change.of(update, event)) instanceof ChangeResult.Applied;
  }

  @Override
  public boolean besideOlderNode() {
    String sql =
        """
        select exists (
          select from ${schema}.members join ${schema}.node_heartbeats using (node)
          where ${primary} and role <> 'TOOL' and not revoked and coalesce(last_migration, 0) < ?
            and last_seen > now() - interval '1 minute')
        """;
    return database.one(OTHER, sql, row -> row.getBoolean(1), FIRST_MIGRATION);
  }

  @Override
  public Optional<String> creatorOf(String ref) {
    String sql =
        """
        select events from ${schema}.ref_log
        where ${primary} and name = ? and old_tip is null order by version desc limit 100
        """;
    // Whoever restores a deleted ref does not become its creator.
    return database
        .query(
            OTHER,
            sql,
            row ->
                Optional.ofNullable(row.getBytes(1))
                    .map(events -> RefEventCodec.decode(events).get(0)),
            ref)
        .stream()
        .filter(
            creation -> creation.filter(event -> event.kind() == RefEvent.Kind.RESTORE).isEmpty())
        .findFirst()
        .flatMap(creation -> creation.map(RefEvent::caller));
  }

  @Override
  public void noteUses(Collection<String> keys) {
    String sql =
        """
    insert into ${schema}.key_uses select name, now() from unnest(?) as name order by name
    on conflict (name) do update set used_at = excluded.used_at
    """;
    database.execute(OTHER, sql, (Object) keys.toArray(String[]::new));
  }

  @Override
  public Map<String, Instant> lastUses(Collection<String> keys) {
    String sql =
        """
    with forgotten as (delete from ${schema}.key_uses where name <> all (?) and used_at < now() - interval '1 hour')
    select name, used_at from ${schema}.key_uses
    """;
    return database.map(
        OTHER,
        sql,
        row -> Map.entry(row.getString(1), row.getTimestamp(2).toInstant()),
        (Object) keys.toArray(String[]::new));
  }
}

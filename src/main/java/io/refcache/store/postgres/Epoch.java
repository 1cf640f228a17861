package io.refcache.store.postgres;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.UnavailableException;
import io.refcache.store.postgres.connection.Database;
import java.util.Optional;
import java.util.function.Function;

/**
 * The time in which one import, cleanup or gc has the repository to itself; commits go on. A lock
 * keeps a second one from starting. Should the lock be lost with its connection, the second one's
 * epoch makes the database refuse the first one's statements.
 *
 * @param lastVersion changes up to this one came before the epoch
 */
public record Epoch(long number, long lastVersion) {
  /** Runs {@code work} in a new epoch; or gives nothing, if another one is under way. */
  public static <T> Optional<T> tryRun(Database database, Function<Epoch, T> work) {
    // A transaction's lock, unlike a session's, works through a pooler. The last statement makes
    // the server drop the query's snapshot, which would keep the whole database from being
    // vacuumed.
    String lock =
        """
        select pg_try_advisory_xact_lock('${schema}.objs'::regclass::oid::int, 0),
          (select set_config(name, '0', true) from pg_settings where name = 'transaction_timeout')
        """;
    String idle = "set local idle_in_transaction_session_timeout = 0";
    return database.withConnection(
        OTHER,
        connection -> {
          connection.setAutoCommit(false);
          try {
            boolean locked = database.run(connection, lock, row -> row.getBoolean(1)).get(0);
            database.run(connection, idle, row -> true);
            return locked ? Optional.of(work.apply(begin(database))) : Optional.empty();
          } finally {
            if (connection.isValid(1)) {
              connection.setAutoCommit(true);
            }
          }
        });
  }

  private static Epoch begin(Database database) {
    String sql = "select * from ${schema}.begin_epoch()";
    return database.one(OTHER, sql, row -> new Epoch(row.getLong(1), row.getLong(2)));
  }

  public static UnavailableException ended() {
    return new UnavailableException("Another import, cleanup or gc has taken over.", null);
  }
}

package io.refcache.store.postgres.refs;

import io.refcache.model.Hash;
import io.refcache.model.Receipt;
import io.refcache.store.Refusals;
import io.refcache.store.postgres.connection.Database;

/** Refusals in {@code receipts}, beside the receipts of applied writes. */
public record PostgresRefusals(Database database) implements Refusals {
  @Override
  public Receipt keep(Receipt refusal) {
    // With the locks of apply_change, which looks for a receipt before it changes the ref.
    String sql =
        """
        insert into ${schema}.receipts as old (ref_name, key, fingerprint, result)
        select ?, ?, ?, ? from (
          select ${schema}.lock_repository(false),
            pg_advisory_xact_lock('${schema}.refs'::regclass::oid::int, hashtext(?))
          offset 0) as locks
        on conflict (ref_name, key) do update set created_at = old.created_at
        returning fingerprint, result
        """;
    return database
        .write(
            sql,
            row ->
                new Receipt(
                    refusal.refName(), refusal.key(), Hash.of(row.getBytes(1)), row.getString(2)),
            refusal.refName(),
            refusal.key(),
            refusal.fingerprint().toBytes(),
            refusal.result(),
            refusal.refName())
        .get(0);
  }
}

package io.refcache.store.postgres.maintenance;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefType;
import io.refcache.store.postgres.connection.Columns;
import io.refcache.store.postgres.connection.Database;
import java.util.Collection;
import java.util.List;

/**
 * What imports from one source have done to refs, to tell that from what was done here. An import
 * notes what it intends, changes the refs, and settles; so does the next one, if it was killed.
 */
public record ImportedRefs(Database database, String source) {
  /** The state that an import last gave each ref. */
  public List<NamedTip> all() {
    return database.query(
        OTHER,
        "select name, type, tip from ${schema}.imported_refs where source = ?",
        row ->
            new NamedTip(
                row.getString(1), RefType.valueOf(row.getString(2)), Hash.of(row.getBytes(3))),
        source);
  }

  public void intend(Collection<NamedTip> refs) {
    String sql =
        """
        insert into ${schema}.import_intents
        select ?, *, (select last_value from ${schema}.ref_versions)
        from unnest(?::text[], ?::text[], ?::bytea[]) on conflict do nothing
        """;
    database.execute(
        OTHER,
        sql,
        source,
        refs.stream().map(NamedTip::name).toArray(String[]::new),
        refs.stream().map(ref -> ref.type().name()).toArray(String[]::new),
        Columns.hashes(refs.stream().map(NamedTip::tip).toList()));
  }

  public void intendToDelete(Collection<String> names) {
    String sql =
        """
        insert into ${schema}.import_intents
        select ?, unnest(?::text[]), null, null, (select last_value from ${schema}.ref_versions)
        on conflict do nothing
        """;
    database.execute(OTHER, sql, source, names.toArray(String[]::new));
  }

  /** Turns the intents that came true into entries, and drops the others. */
  public void settle() {
    database.execute(OTHER, "select ${schema}.settle_import(?)", source);
  }
}

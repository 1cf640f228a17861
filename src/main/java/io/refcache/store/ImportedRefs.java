package io.refcache.store;

import static io.refcache.store.QueryKind.OTHER;

import io.refcache.model.Hash;
import io.refcache.model.NamedTip;
import io.refcache.model.RefType;
import java.util.Collection;
import java.util.List;

/** What imports from one source have done to refs, to tell that from what was done here. */
public record ImportedRefs(Database database, String source) {
  /**
   * A state that an import gave a ref.
   *
   * @param compared false if the import ended early, perhaps before it changed the ref
   */
  public record Entry(NamedTip ref, boolean compared) {}

  public List<Entry> all() {
    return database.query(
        OTHER,
        "select name, type, tip, compared from ${schema}.imported_refs where source = ?",
        row ->
            new Entry(
                new NamedTip(
                    row.getString(1), RefType.valueOf(row.getString(2)), Hash.of(row.getBytes(3))),
                row.getBoolean(4)),
        source);
  }

  /** Call this before the refs are changed. */
  public void intend(Collection<NamedTip> refs) {
    write(
        """
        insert into ${schema}.imported_refs
        select ?, *, false from unnest(?::text[], ?::text[], ?::bytea[]) on conflict do nothing
        """,
        refs);
  }

  /** Makes these the only entries of their names. */
  public void confirm(Collection<NamedTip> refs) {
    write(
        """
        with done (source, name, type, tip) as (
          select ?::text, * from unnest(?::text[], ?::text[], ?::bytea[])),
        outdated as (
          delete from ${schema}.imported_refs as old using done
          where (old.source, old.name) = (done.source, done.name)
            and (old.type, old.tip) <> (done.type, done.tip))
        insert into ${schema}.imported_refs select *, true from done
        on conflict (source, name, type, tip) do update set compared = true
        """,
        refs);
  }

  public void forget(Collection<String> names) {
    String sql = "delete from ${schema}.imported_refs where source = ? and name = any (?)";
    database.execute(OTHER, sql, source, names.toArray(String[]::new));
  }

  private void write(String sql, Collection<NamedTip> refs) {
    database.execute(
        OTHER,
        sql,
        source,
        refs.stream().map(NamedTip::name).toArray(String[]::new),
        refs.stream().map(ref -> ref.type().name()).toArray(String[]::new),
        Columns.hashes(refs.stream().map(NamedTip::tip).toList()));
  }
}

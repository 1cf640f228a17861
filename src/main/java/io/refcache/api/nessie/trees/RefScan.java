package io.refcache.api.nessie.trees;

import static java.util.Objects.requireNonNull;

import io.refcache.api.nessie.filter.Conditions;
import io.refcache.model.Ref;
import io.refcache.model.RefPage;
import io.refcache.model.RefQuery;
import io.refcache.model.RefType;
import io.refcache.store.RefReader;
import io.refcache.support.MemoryAccount;
import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** The refs that a filter can match, read from the store in pages of one snapshot. */
public final class RefScan implements Iterator<Ref> {
  private static final int PAGE = 1000;
  private static final long BYTES_PER_REF = 1024;

  private final RefReader refs;
  private final @Nullable String name;
  private final @Nullable RefType type;
  private final String prefix;
  private Iterator<Ref> page = Collections.emptyIterator();
  private String after;
  private @Nullable Long snapshot;
  private int limit;
  private boolean lastPage;
  private long charged;

  /**
   * Starts a scan.
   *
   * @param wanted how many refs the caller expects to take
   */
  RefScan(
      RefReader refs, Conditions conditions, String after, @Nullable Long snapshot, long wanted) {
    this(
        refs,
        conditions.refName(),
        new RefQuery(
            conditions.refType(),
            conditions.refPrefix(),
            after,
            snapshot,
            (int) Math.min(PAGE, wanted)));
  }

  /** Goes on past the query's limit, which sizes only the first page. */
  public RefScan(RefReader refs, RefQuery first) {
    this(refs, null, first);
  }

  private RefScan(RefReader refs, @Nullable String name, RefQuery first) {
    this.refs = refs;
    this.name = name;
    this.type = first.type();
    this.prefix = first.prefix();
    this.after = first.after();
    this.snapshot = first.snapshot();
    this.limit = first.limit();
    // Text that no name starts with is kept from the database, which refuses some characters.
    lastPage = !prefix.matches("[A-Za-z0-9./_-]*");
  }

  /** Known once a ref beyond those wanted has been read: the first page holds no such ref. */
  long snapshot() {
    return requireNonNull(snapshot);
  }

  @Override
  public boolean hasNext() {

    if (name != null && !lastPage) {
      // One ref needs no snapshot, whose cut would make writers wait.
      page = refs.find(name).filter(ref -> ref.name().compareTo(after) > 0).stream().iterator();
      lastPage = true;
    }
    while (!page.hasNext() && !lastPage) {
      MemoryAccount.current().charge(BYTES_PER_REF * limit - charged);
      charged = BYTES_PER_REF * limit;
      RefPage loaded = refs.list(new RefQuery(type, prefix, after, snapshot, limit));
      page = loaded.refs().iterator();
      lastPage = loaded.snapshot() == null;
      if (!lastPage) {
        snapshot = loaded.snapshot();
        after = loaded.refs().get(loaded.refs().size() - 1).name();
        limit = Math.min(PAGE, 2 * limit);
      }
    }
    return page.hasNext();
  }

  @Override
  public Ref next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return page.next();
  }
}

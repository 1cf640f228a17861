package io.refcache.cluster.cache.results;

/**
 * A kind of computed result, declared by the protocol that has it.
 *
 * @param name differs from that of every other kind. It is part of Redis keys and ETags.
 * @param version rises whenever the same request gets other bytes
 */
public record ResultKind(String name, int version, Source source, Cost cost) {
  /** Anyone can make up names, so these errors get a share of the cache of their own. */
  public static final ResultKind MISSING_REF =
      new ResultKind("MISSING_REF", 1, Source.REFS, Cost.NO_OBJECT);

  /** What a result is computed from. */
  public enum Source {
    /** Commits alone. The result outlives a move of the refs that led to them. */
    COMMITS,
    /** The refs in its key. It is dropped when one of them changes. */
    REFS,
    /** All refs. It is dropped when any changes. */
    ALL_REFS
  }

  /** What it takes to compute a result once its refs are known. */
  public enum Cost {
    NO_OBJECT,
    /** One look-up in an index, which is tried on the event loop. */
    ONE_KEY,
    SCAN,
    /** Files of a warehouse too, which may be slow. */
    FILES
  }

  boolean followsRefs() {
    return source == Source.REFS;
  }

  boolean followsRefSet() {
    return source == Source.ALL_REFS;
  }
}

package io.refcache.cache.results;

import java.util.stream.Stream;

/** Every kind of computed result. Raise a kind's version whenever its bytes change. */
public enum ResultKind {
  MISSING_REFERENCE(1, Source.REF),
  REFERENCE(1, Source.REF),
  /** A ref measured against the default branch. */
  REFERENCE_WITH_METADATA(1, Source.COMMIT, REFERENCE),
  REFERENCES(1, Source.REF_SET),
  REFERENCES_WITH_METADATA(1, Source.COMMIT, REFERENCES, REFERENCE_WITH_METADATA),
  CONTENT(1, Source.COMMIT),
  CONTENTS(1, Source.COMMIT),
  ENTRIES(1, Source.COMMIT),
  HISTORY(2, Source.COMMIT),
  DIFF(1, Source.COMMIT);

  /** What a result is computed from, besides other results. */
  enum Source {
    COMMIT,
    REF,
    REF_SET
  }

  private final int version;
  private final boolean followsRefs;
  private final boolean followsRefSet;

  ResultKind(int version, Source source, ResultKind... inputs) {
    this.version = version;
    this.followsRefs = source == Source.REF || Stream.of(inputs).anyMatch(ResultKind::followsRefs);
    this.followsRefSet =
        source == Source.REF_SET || Stream.of(inputs).anyMatch(ResultKind::followsRefSet);
  }

  /** Whether results of this kind stay valid for as long as their commits exist. */
  public boolean isCommitKeyed() {
    return !followsRefs && !followsRefSet;
  }

  int version() {
    return version;
  }

  /** Whether a result goes when one of the refs in its key changes. */
  boolean followsRefs() {
    return followsRefs;
  }

  /** Whether a result goes when any ref changes. */
  boolean followsRefSet() {
    return followsRefSet;
  }
}

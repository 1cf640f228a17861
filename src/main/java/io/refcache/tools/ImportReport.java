package io.refcache.tools;

import io.refcache.model.Hash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an import did, and how the two sides still differ.
 *
 * @param commits those that were written
 * @param repairedCommits those that an earlier import had stored with keys missing
 * @param refs those of the source
 * @param changedRefs those that were created, moved or deleted here
 * @param keptConfigs the types of configuration that differ, and were left as they are here
 */
public record ImportReport(
    long commits,
    long repairedCommits,
    int refs,
    int changedRefs,
    List<Difference> differences,
    List<String> keptConfigs) {
  /** Why a ref differs. */
  public enum Reason {
    CHANGED_HERE("has changed here since it was imported"),
    CHANGED_AT_SOURCE("has changed at the source during the import; run it again"),
    CONFLICT("is not as an import left it, and was not overwritten"),
    HIDDEN("may still exist at the source, hidden from this token, and was kept"),
    CONTENTS_DIFFER("was not moved: the contents of its commit here are not the source's");

    private final String explanation;

    Reason(String explanation) {
      this.explanation = explanation;
    }

    public String explanation() {
      return explanation;
    }

    /** Whether something of the source's is lacking here, and another run will not bring it. */
    public boolean isFailure() {
      return this == CONFLICT || this == HIDDEN || this == CONTENTS_DIFFER;
    }
  }

  /** A tip is null on the side that lacks the ref. */
  public record Difference(
      String name, Reason reason, @Nullable Hash sourceTip, @Nullable Hash tipHere) {}
}

package io.refcache.catalog.merge;

import io.refcache.model.Hash;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * Applies the difference between two states of a table to its current state. An instance serves one
 * request.
 */
public interface ContentMerger {
  /** Takes no table, so that each is a value like any other. */
  ContentMerger NONE =
      new ContentMerger() {
        @Override
        public boolean takes(Content content) {
          return false;
        }

        @Override
        public List<Outcome> apply(List<Job> jobs) {
          throw new UnsupportedOperationException();
        }

        @Override
        public void save() {}
      };

  /** What the difference is applied for. */
  enum Purpose {
    /** From the merge base to the source. */
    MERGE,
    /** From a commit's parent to the commit. */
    TRANSPLANT,
    /** From a commit to its parent. */
    REVERT,
    /** From the current state to an earlier one. */
    RESTORE,
    /** From the current state to the source's. */
    TAKE;

    /** Whether the wanted state is of the branch's own past. */
    public boolean undoes() {
      return this == REVERT || this == RESTORE;
    }
  }

  /** Three states of one table, with its names on the two sides. */
  record Sides(
      ContentKey sourceKey,
      ContentKey targetKey,
      Purpose purpose,
      Content base,
      Content source,
      Content target) {}

  /** The jobs of one call are of different tables. */
  record Job(Sides sides, History history) {}

  /** What the commits say of the ways from the base to the two sides. Slow, and thread-safe. */
  interface History {
    /** Newest first. */
    List<Step> ofSource();

    List<Step> ofTarget();

    /** The commits of the source that changed the table, newest first. */
    List<Hash> sourceCommits();

    List<Hash> targetCommits();

    /** Those that came before a copied commit, and that the target lacks. */
    List<Hash> missingCommits();

    /** Whether the base lies on the source's own line of commits. */
    boolean sourceGrewFromBase();

    /** Whether a change reached both sides other than through the base, as by a transplant. */
    boolean sharesCommits();

    /** Whether the target has undone an earlier merge of the source. */
    boolean targetUndidMerge();
  }

  /** One change on the way from the base to a side. */
  sealed interface Step {
    /**
     * An ordinary commit.
     *
     * @param backwards the base has it, and the side lacks it
     * @param followsBase whether it was made on top of the base, and not beside it. Slow.
     */
    record Commit(Content before, Content after, boolean backwards, BooleanSupplier followsBase)
        implements Step {}

    /** A merge or an undo set the table to a state, whatever led there. */
    record Chosen() implements Step {}

    /** A merge left out a compaction, so the files differ although the rows do not. */
    record Uncompacted() implements Step {}
  }

  sealed interface Outcome {}

  /**
   * The table's next state.
   *
   * @param summary null if only one side had changed
   */
  record Applied(Content content, @Nullable Summary summary, boolean leftOutCompaction)
      implements Outcome {}

  /**
   * What was combined: as text for people, and as {@code figures} that an answer can show as JSON.
   */
  record Summary(String text, @Nullable Record figures) {}

  /**
   * Both are sentences for people, and empty if the caller may not know them. {@code advice} has
   * the commits and the ways out.
   */
  record Refused(String reason, String advice) implements Outcome {}

  /** Runs in the branch's queue, so it must not block. */
  boolean takes(Content content);

  /** May read files, but writes none. A side may be the result of an earlier call. */
  List<Outcome> apply(List<Job> jobs);

  /** Writes the files of the results so far. */
  void save();
}

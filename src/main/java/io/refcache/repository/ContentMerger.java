package io.refcache.repository;

import java.util.function.BooleanSupplier;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/** Combines what two sides did to one content. An instance serves one merge or transplant. */
public interface ContentMerger {
  /** Leaves every such key a conflict. */
  ContentMerger NONE =
      new ContentMerger() {
        @Override
        public boolean takes(ContentKey key, Content target) {
          return false;
        }

        @Override
        public Outcome merge(Sides sides, BooleanSupplier sharesCommits) {
          throw new UnsupportedOperationException();
        }

        @Override
        public void save() {}
      };

  /** Three different states of one content, which has the same id in all. */
  record Sides(ContentKey key, Content base, Content source, Content target) {}

  sealed interface Outcome {}

  /** {@code summary} says for people what was brought over. */
  record Combined(Content content, String summary) implements Outcome {}

  /** {@code reason} is a sentence for people. */
  record Refused(String reason) implements Outcome {}

  /** Whether it is worth a try. Runs in the branch's queue, so it must not block. */
  boolean takes(ContentKey key, Content target);

  /**
   * May read files, but writes none. A side may be the result of an earlier call.
   *
   * @param sharesCommits whether a change of the key reached both sides other than through the
   *     base, as by a transplant. Slow.
   */
  Outcome merge(Sides sides, BooleanSupplier sharesCommits);

  /** Writes the files of the results so far. */
  void save();
}

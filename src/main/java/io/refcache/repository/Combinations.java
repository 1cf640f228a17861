package io.refcache.repository;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * The contents that one merge or transplant has combined. That takes file work, which must not hold
 * up the branch's queue. So an attempt in the queue only looks results up. If one is missing, the
 * caller rehearses the whole write on its own thread, and queues again.
 */
public final class Combinations {
  /** Ends an attempt in the queue. */
  static final class RehearsalNeeded extends RuntimeException {
    RehearsalNeeded() {
      super(null, null, false, false);
    }
  }

  private final ContentMerger merger;
  private final Map<ContentMerger.Sides, ContentMerger.Outcome> known = new HashMap<>();
  private final Map<ContentKey, String> summaries = new LinkedHashMap<>();
  private boolean rehearsing;
  private boolean saved;

  public Combinations(ContentMerger merger) {
    this.merger = merger;
  }

  /** What the last attempt combined, or would have. */
  public Map<ContentKey, String> summaries() {
    return summaries;
  }

  boolean arePossible() {
    return !merger.equals(ContentMerger.NONE);
  }

  void beginAttempt() {
    summaries.clear();
  }

  /** Null if the merger has no say. */
  ContentMerger.@Nullable Outcome find(ContentMerger.Sides sides, BooleanSupplier sharesCommits) {
    if (!merger.takes(sides.key(), sides.target())) {
      return null;
    }
    if (!rehearsing && !known.containsKey(sides)) {
      throw new RehearsalNeeded();
    }
    ContentMerger.Outcome outcome =
        known.computeIfAbsent(sides, unused -> merger.merge(sides, sharesCommits));
    if (outcome instanceof ContentMerger.Combined combined) {
      summaries.merge(sides.key(), combined.summary(), (earlier, later) -> earlier + "; " + later);
    }
    return outcome;
  }

  /**
   * Fills in what {@code attempt} needs. Files are written only if it says that it would change the
   * branch.
   */
  void rehearse(BooleanSupplier attempt) {
    rehearsing = true;
    try {
      saved = false;
      if (attempt.getAsBoolean()) {
        merger.save();
        saved = true;
      }
    } finally {
      rehearsing = false;
    }
  }

  /**
   * A rehearsal that met a conflict wrote nothing, and the conflict may be gone by the next
   * attempt.
   */
  void requireSaved() {
    if (!rehearsing && !summaries.isEmpty() && !saved) {
      throw new RehearsalNeeded();
    }
  }
}

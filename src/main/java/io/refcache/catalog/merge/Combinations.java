package io.refcache.catalog.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import io.refcache.catalog.merge.ContentMerger.Summary;
import io.refcache.catalog.writes.WriteContext;
import io.refcache.model.Commit;
import io.refcache.model.RepositoryException;
import io.refcache.store.Horizon;
import io.refcache.support.Parallel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * The tables' states that one request has worked out. That takes file work, which must not hold up
 * the branch's queue. So an attempt in the queue only looks results up. If one is missing, the
 * caller tries the whole write on its own thread, and queues again.
 */
public final class Combinations {
  /** Ends an attempt in the queue. */
  public static final class TrialNeeded extends RuntimeException {
    TrialNeeded() {
      super(null, null, false, false);
    }
  }

  private final ContentMerger merger;
  private final Horizon horizon;
  private final Map<ContentMerger.Sides, ContentMerger.Outcome> known = new HashMap<>();
  private final Map<ContentKey, Summary> summaries = new LinkedHashMap<>();
  private boolean inTrial;
  private boolean unsaved;
  private int trials;

  public Combinations(ContentMerger merger) {
    this(merger, commit -> false);
  }

  public Combinations(ContentMerger merger, Horizon horizon) {
    this.merger = merger;
    this.horizon = horizon;
  }

  /** What the last attempt combined, or would have. */
  public Map<ContentKey, Summary> summaries() {
    return summaries;
  }

  boolean arePossible() {
    return !merger.equals(ContentMerger.NONE);
  }

  boolean takes(Content content) {
    return merger.takes(content);
  }

  void beginAttempt() {
    summaries.clear();
  }

  /** In the order of the jobs. After a lost race, only the tables that changed are done again. */
  List<ContentMerger.Outcome> findAll(List<ContentMerger.Job> jobs) {
    List<ContentMerger.Job> missing =
        jobs.stream().filter(job -> !known.containsKey(job.sides())).toList();
    if (!missing.isEmpty()) {
      if (!inTrial && !(worksInQueue() && missing.size() <= Parallel.MOST_PER_CALL)) {
        throw new TrialNeeded();
      }
      unsaved = true;
      Streams.forEachPair(
          missing.stream().map(ContentMerger.Job::sides),
          merger.apply(missing).stream(),
          known::put);
    }
    return jobs.stream().map(job -> requireNonNull(known.get(job.sides()))).toList();
  }

  public boolean worksInQueue() {
    return trials >= WriteContext.RACES_BEFORE_TURN;
  }

  /** Tables that are refused for their missing files would hide the cause. */
  void requireFiles(Commit source) {
    if (inTrial && horizon.isExpired(source)) {
      throw RepositoryException.commitExpired(source.id());
    }
  }

  void describe(ContentKey key, Summary summary) {
    summaries.merge(
        key, summary, (earlier, later) -> new Summary(earlier.text() + "; " + later.text(), null));
  }

  /**
   * Fills in what {@code attempt} needs. Files are written only if it says that it would change the
   * branch.
   */
  public void runTrial(BooleanSupplier attempt) {
    inTrial = true;
    trials++;
    try {
      if (attempt.getAsBoolean() && unsaved) {
        merger.save();
        unsaved = false;
      }
    } finally {
      inTrial = false;
    }
  }

  /**
   * A trial that met a conflict wrote nothing, and the conflict may be gone by the next attempt.
   */
  void requireSaved() {
    if (!inTrial && unsaved) {
      if (!worksInQueue()) {
        throw new TrialNeeded();
      }
      merger.save();
      unsaved = false;
    }
  }
}

package io.refcache.tools;

import io.refcache.model.Change;
import io.refcache.model.ChangeResult;
import io.refcache.model.RefEvent;
import io.refcache.model.RefUpdate;
import io.refcache.model.RepositoryException;
import io.refcache.store.RefStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Points refs at commits that are stored already. */
public record RefChanges(RefStore refs) {
  private static final Duration TURN = Duration.ofSeconds(5);
  private static final RefEvent IMPORTED =
      new RefEvent(RefEvent.Kind.IMPORT, "refcache import", null, "", List.of(), false);

  /** Returns the names of the refs that were not as expected, and so were left alone. */
  public Set<String> apply(List<RefUpdate> updates, Progress progress) {
    var singles = new ArrayList<RefUpdate>();
    var creations = new ArrayList<RefUpdate>();
    // A move goes alone, so that the log shows it as an assignment, which can be undone.
    updates.forEach(update -> (update.expected() == null ? creations : singles).add(update));
    long done = 0;
    for (List<RefUpdate> batch : StatementBatcher.of(creations)) {
      if (tryToApply(batch)) {
        done += batch.size();
        progress.report(done, "refs changed");
      } else {
        singles.addAll(batch);
      }
    }
    var refused = new HashSet<String>();
    for (RefUpdate update : singles) {
      if (!tryToApply(List.of(update)) && !applyInTurn(update)) {
        refused.add(update.name());
      }
      progress.report(++done, "refs changed");
    }
    return refused;
  }

  private boolean applyInTurn(RefUpdate update) {
    boolean applied =
        Objects.equals(refs.awaitTurn(update.name(), TURN).orElse(null), update.expected())
            && tryToApply(List.of(update));
    if (!applied) {
      refs.endTurn(update.name());
    }
    return applied;
  }

  private boolean tryToApply(List<RefUpdate> updates) {
    var tips =
        updates.stream().map(RefUpdate::tip).filter(Objects::nonNull).collect(Collectors.toSet());
    ChangeResult result =
        refs.apply(new Change(updates, List.of(), tips, List.of(), List.of(IMPORTED)));
    if (result instanceof ChangeResult.CommitMissing missing) {
      throw new MaintenanceException("Commit " + missing.commit() + " is not in the database.");
    }
    if (result instanceof ChangeResult.CommitExpired expired) {
      throw RepositoryException.commitExpired(expired.commit());
    }
    return result instanceof ChangeResult.Applied;
  }
}

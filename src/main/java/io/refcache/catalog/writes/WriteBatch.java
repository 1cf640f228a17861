package io.refcache.catalog.writes;

import io.refcache.catalog.index.ObjectSource;
import io.refcache.catalog.writes.WriteContext.Idempotency;
import io.refcache.model.ChangeResult;
import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.refcache.model.Receipt;
import io.refcache.model.Ref;
import io.refcache.model.RepositoryException;
import io.refcache.model.UnavailableException;
import io.refcache.store.RefStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes to one ref that go to the database together. Each is judged against the state that those
 * before it leave, and no verdict stands until that state is known to be real: by the
 * compare-and-set or, if nothing changes, by a read that began after all of them had arrived.
 */
final class WriteBatch {
  private static final Duration LEAST_WAIT = Duration.ofSeconds(1);

  private final RefStore refs;
  private final ObjectSource objects;
  private final String name;
  private final List<PendingWrite<?>> writes;
  private final Runnable addWaitingWrites;
  private final Map<Hash, RepositoryException> refused = new HashMap<>();
  private @Nullable PendingRef draft;

  WriteBatch(
      RefStore refs,
      ObjectSource objects,
      String name,
      List<PendingWrite<?>> writes,
      Runnable addWaitingWrites) {
    this.refs = refs;
    this.objects = objects;
    this.name = name;
    this.writes = writes;
    this.addWaitingWrites = addWaitingWrites;
  }

  static OverloadedException tooBusy(String name) {
    return new OverloadedException(
        "Reference '" + name + "' is too busy. Nothing was changed; try again.");
  }

  /**
   * Gives every write its verdict, or throws what is the verdict of all.
   *
   * @return whether another node waits for the ref
   */
  boolean run(boolean contended) {
    PendingWrite<?> oldest = writes.get(0);
    boolean takeTurn = contended;
    Duration maxWait = LEAST_WAIT;
    while (oldest.nanosLeft() > 0) {
      addWaitingWrites.run();
      int arrivedBeforeRead = writes.size();
      Optional<Ref> head = takeTurn ? refs.awaitTurn(name, maxWait) : refs.find(name);
      if (oldest.nanosLeft() <= 0) {
        break;
      }
      if (takeTurn) {
        addWaitingWrites.run();
      }
      long attemptBegan = System.nanoTime();
      ChangeResult result = attempt(head.orElse(null));
      if (result == null) {
        if (takeTurn) {
          refs.endTurn(name);
        }
        if (writes.size() == arrivedBeforeRead) {
          return false;
        }
        takeTurn = false;
        continue;
      }
      if (result instanceof ChangeResult.Applied applied) {
        return applied.othersWaiting();
      }
      if (result instanceof ChangeResult.CommitMissing missing) {
        refused.put(missing.commit(), RepositoryException.commitNotFound(missing.commit()));
      } else if (result instanceof ChangeResult.CommitExpired expired) {
        refused.put(expired.commit(), RepositoryException.commitExpired(expired.commit()));
      } else {
        takeTurn = true;
        maxWait = LEAST_WAIT.plusNanos(3 * (System.nanoTime() - attemptBegan));
      }
    }
    if (takeTurn) {
      refs.endTurn(name);
    }
    throw tooBusy(name);
  }

  /** Judges all writes against {@code head} and applies them. Null if they change nothing. */
  private @Nullable ChangeResult attempt(@Nullable Ref head) {
    // Looked up after the head was read: a first attempt that lands later fails our own.
    Map<String, Receipt> stored = storedReceipts();
    var made = new HashMap<String, Receipt>();
    if (draft != null) {
      draft.discard();
    }
    draft = new PendingRef(name, head, refused, refs, objects);
    for (PendingWrite<?> write : writes) {
      judge(write, draft, stored, made);
    }
    return draft.changes() == 0 ? null : refs.apply(draft.toChange(List.copyOf(made.values())));
  }

  private Map<String, Receipt> storedReceipts() {
    var keys = new HashSet<String>();
    for (PendingWrite<?> write : writes) {
      Idempotency request = write.idempotency();
      if (request != null) {
        keys.add(request.key());
      }
    }
    return keys.isEmpty() ? Map.of() : refs.findReceipts(name, keys);
  }

  private void judge(
      PendingWrite<?> write,
      PendingRef draft,
      Map<String, Receipt> stored,
      Map<String, Receipt> made) {
    Idempotency request = write.idempotency();
    int mark = draft.workspace().mark();
    int changes = draft.changes();
    try {
      Receipt receipt =
          request == null ? null : made.getOrDefault(request.key(), stored.get(request.key()));
      if (request != null && receipt != null) {
        write.replay(receipt, request);
      } else {
        write.plan(draft);
      }
    } catch (UnavailableException e) {
      // Each of the others would wait for the database in turn.
      throw e;
    } catch (RuntimeException e) {
      if (draft.changes() != changes) {
        throw e;
      }
      write.fail(e);
    }
    if (draft.changes() == changes) {
      draft.workspace().discardSince(mark);
    } else if (request != null) {
      made.put(request.key(), write.receipt(name, request));
    }
  }
}

package io.refcache.catalog.writes;

import io.refcache.catalog.index.ObjectSource;
import io.refcache.model.OutcomeUnknownException;
import io.refcache.model.OverloadedException;
import io.refcache.store.RefStore;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/**
 * Group commit, without threads of its own. A writer that finds its ref idle runs a batch at once.
 * Others queue; when the batch ends, the first of them is woken and runs the next one, for itself
 * and those behind it. So no caller works for longer than its own batch takes.
 */
public final class WriteQueues {

  /** Exists while a batch of its ref runs. */
  private static final class Line {
    final Queue<PendingWrite<?>> waiting = new ArrayDeque<>();

    /** Passed from the runner of one batch to that of the next. */
    boolean contended;
  }

  private final RefStore refs;
  private final ObjectSource objects;
  private final int maxWaiting;

  // Guarded by this, as are the queues.
  private final Map<String, Line> lines = new HashMap<>();
  private int waiting;

  public WriteQueues(RefStore refs, ObjectSource objects, int maxWaiting) {
    this.refs = refs;
    this.objects = objects;
    this.maxWaiting = maxWaiting;
  }

  public <T> T submit(String name, RefWrite<T> write, WriteContext context) {
    var pending = new PendingWrite<>(write, context);
    Line line = join(name, pending);
    awaitSignal(name, line, pending);
    if (!pending.hasVerdict()) {
      runBatch(name, line, pending);
    }
    return pending.verdict();
  }

  private synchronized Line join(String name, PendingWrite<?> pending) {
    Line line = lines.get(name);
    if (line == null) {
      line = new Line();
      lines.put(name, line);
      pending.wake();
    } else if (waiting < maxWaiting) {
      line.waiting.add(pending);
      waiting++;
    } else {
      throw new OverloadedException(
          "Too many writes are waiting on this node. Nothing was changed; try again.");
    }
    return line;
  }

  private void awaitSignal(String name, Line line, PendingWrite<?> pending) {
    try {
      if (pending.signal().tryAcquire(pending.nanosLeft(), TimeUnit.NANOSECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (leave(line, pending)) {
      throw WriteBatch.tooBusy(name);
    }
    // It is in a batch already, or has to run one.
    pending.signal().acquireUninterruptibly();
  }

  private synchronized boolean leave(Line line, PendingWrite<?> pending) {
    boolean left = line.waiting.remove(pending);
    waiting -= left ? 1 : 0;
    return left;
  }

  private void runBatch(String name, Line line, PendingWrite<?> own) {
    var writes = new ArrayList<PendingWrite<?>>();
    writes.add(own);
    boolean settled = false;
    try {
      var batch = new WriteBatch(refs, objects, name, writes, () -> fill(line, writes));
      line.contended = batch.run(line.contended);
      settled = true;
    } catch (RuntimeException e) {
      writes.forEach(write -> write.fail(e));
      settled = true;
    } finally {
      try {
        if (!settled) {
          var unknown = new OutcomeUnknownException("The node failed", null);
          writes.forEach(write -> write.fail(unknown));
        }
      } finally {
        passOn(name, line);
        writes.forEach(PendingWrite::wake);
      }
    }
  }

  /** Moves waiting writes into a batch while they fit. */
  private synchronized void fill(Line line, List<PendingWrite<?>> writes) {
    int room = RefWrite.WHOLE_BATCH;
    for (PendingWrite<?> write : writes) {
      room -= write.weight();
    }
    while (!line.waiting.isEmpty() && line.waiting.element().weight() <= room) {
      room -= line.waiting.element().weight();
      writes.add(line.waiting.remove());
      waiting--;
    }
  }

  private synchronized void passOn(String name, Line line) {
    if (line.waiting.isEmpty()) {
      lines.remove(name);
    } else {
      waiting--;
      line.waiting.remove().wake();
    }
  }
}

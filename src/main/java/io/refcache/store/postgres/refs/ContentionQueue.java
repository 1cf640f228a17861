package io.refcache.store.postgres.refs;

import static io.refcache.store.postgres.connection.QueryKind.OTHER;

import io.refcache.model.UnavailableException;
import io.refcache.store.postgres.connection.Database;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jboss.logging.Logger;

/** This node's place in the line for a contended ref. */
public final class ContentionQueue {
  private static final Logger LOG = Logger.getLogger(ContentionQueue.class);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(5);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private final Database database;
  private final UUID node;

  /** One thread at a time writes to a ref. */
  private final Map<String, Thread> waiting = new ConcurrentHashMap<>();

  public ContentionQueue(Database database, UUID node) {
    this.database = database;
    this.node = node;
  }

  /** Blocks until this node is first in line, or has waited long enough to try regardless. */
  public void await(String name, Duration maxWait) {
    long start = System.nanoTime();
    waiting.put(name, Thread.currentThread());
    try {
      while (!isFirst(name, maxWait)) {
        long waited = System.nanoTime() - start;
        if (waited > LONGEST_WAIT.toNanos()) {
          return;
        }
        // A long turn ahead, such as a large merge, is polled for less often.
        LockSupport.parkNanos(Math.min(POLL_INTERVAL.toNanos() + waited / 20, 20_000_000));
      }
    } finally {
      waiting.remove(name, Thread.currentThread());
    }
  }

  /** Somebody's turn has probably ended, so a thread that waits for the ref asks at once. */
  public void wake(String name) {
    LockSupport.unpark(waiting.get(name));
  }

  /** Leaves the line. A failure only means that the place runs out by itself. */
  public void end(String name) {
    try {
      database.execute(
          OTHER, "delete from ${schema}.ref_turns where name = ? and node = ?", name, node);
    } catch (UnavailableException e) {
      LOG.debug("Could not leave the line for a ref", e);
    }
  }

  private boolean isFirst(String name, Duration maxWait) {
    return database.one(
        OTHER,
        "select ${schema}.take_turn(?, ?, ?)",
        row -> row.getBoolean(1),
        name,
        node,
        maxWait.toMillis());
  }
}

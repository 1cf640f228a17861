package io.refcache.store.postgres.connection;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** What the latest calls through one pool say of the database. */
public final class DatabaseHealth {
  /** One failure may be one broken connection. */
  private static final int FAILURES_MEANING_DOWN = 2;

  /** Reads and heartbeats need no new block, so only a change shows that there is room again. */
  private static final Duration FULL_FOR = Duration.ofMinutes(5);

  private final AtomicInteger failuresInARow = new AtomicInteger();
  private volatile String lastFailure = "";
  private volatile long fullUntil = System.nanoTime();

  void succeeded() {
    if (failuresInARow.get() != 0) {
      failuresInARow.set(0);
    }
  }

  public void hasRoom() {
    fullUntil = System.nanoTime();
  }

  void failed(SQLException e) {
    lastFailure = SqlErrors.summary(e);
    if (lastFailure.equals(SqlErrors.DISK_FULL)) {
      fullUntil = System.nanoTime() + FULL_FOR.toNanos();
    } else {
      failuresInARow.incrementAndGet();
    }
  }

  String problem() {
    if (failuresInARow.get() >= FAILURES_MEANING_DOWN) {
      return lastFailure;
    }
    return System.nanoTime() - fullUntil < 0 ? SqlErrors.DISK_FULL : "";
  }
}

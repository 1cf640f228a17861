package io.refcache.usage;

import io.micrometer.core.instrument.MeterRegistry;
import io.refcache.cluster.redis.RedisLink;
import io.refcache.model.usage.UsageSubject;
import io.refcache.settings.UsageSettings;
import io.refcache.store.postgres.RepositoryRow;
import io.refcache.store.postgres.Writers;
import io.refcache.store.postgres.connection.Database;
import io.refcache.store.postgres.usage.UsageGaps;
import io.refcache.store.postgres.usage.UsageStore;
import io.refcache.support.Timers;
import io.refcache.usage.redis.BatchBackups;
import io.refcache.usage.redis.CallerBuffer;
import io.refcache.usage.redis.CallerSets;
import io.refcache.usage.redis.SharedTotals;
import io.refcache.usage.report.CallerReport;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** One node's counting, put together. Finish it before the database and Redis close. */
public final class UsageCounts {
  private static final Logger LOG = Logger.getLogger(UsageCounts.class);
  private static final Duration LAST_CALLERS = Duration.ofSeconds(2);
  private static final Duration WRITE_INTERVAL = Duration.ofSeconds(1);
  private static final Duration CHORE_INTERVAL = Duration.ofSeconds(5);
  private static final Duration FIRST_TIDYING = Duration.ofMinutes(1);
  private static final Duration TIDY_INTERVAL = Duration.ofMinutes(10);

  private final UsageStore store;
  private final UsageGaps gaps;
  private final Writers writers;
  private final UsageBuffer buffer;
  private final Totals totals;
  private final UsageWriter writer;
  private final @Nullable CallerSets callers;
  private final CallerBuffer unsentCallers;
  private final Timers writing = new Timers("refcache-usage");

  /** A second thread, so that nothing delays the writes. */
  private final Timers chores = new Timers("refcache-usage-chores");

  /** Also cuts short a write of callers that was under way when the node began to stop. */
  private volatile BooleanSupplier outOfTime = () -> false;

  /** Writes nothing before {@link #start}. */
  public UsageCounts(
      Database database, @Nullable RedisLink redis, UsageSettings settings, MeterRegistry meters) {
    BatchBackups copies = redis == null ? null : new BatchBackups(redis);
    SharedTotals shared = redis == null ? null : new SharedTotals(redis);
    long bufferBytes = settings.bufferBytes();
    this.callers =
        redis == null ? null : new CallerSets(redis, new RepositoryRow(database).peerSecret());
    this.unsentCallers = new CallerBuffer(bufferBytes);
    this.store = new UsageStore(database);
    this.gaps = new UsageGaps(database);
    this.writers = new Writers(database);
    this.buffer = new UsageBuffer(bufferBytes, unsentCallers, meters);
    this.totals = new Totals(store, buffer, shared, copies);
    this.writer = new UsageWriter(buffer, store, gaps, totals, copies, meters);
  }

  public void start() {
    writing.repeat(WRITE_INTERVAL, this::write);
    chores.schedule(FIRST_TIDYING, this::tidy);
    chores.repeat(TIDY_INTERVAL, this::tidy);
    chores.repeat(CHORE_INTERVAL, this::doChores);
  }

  /**
   * Counts one request. Never blocks.
   *
   * @param ref null for a read by bare hash
   * @param requester null unless {@link #countsCallers}
   */
  public void count(
      boolean commit,
      @Nullable String ref,
      List<ContentKey> tables,
      @Nullable Requester requester) {
    buffer.count(commit, ref, tables, requester);
  }

  public boolean countsCallers() {
    return callers != null;
  }

  /**
   * Blocks. Holds all that this node has counted, and the others' counts up to their last write.
   *
   * @throws io.refcache.model.UnavailableException if the total can be neither loaded nor recalled
   */
  public UsageAnswer usageOf(UsageSubject subject) {
    return totals.of(subject);
  }

  /** Blocks. Null without Redis, or if it does not answer. */
  public @Nullable CallerReport callersOf(UsageSubject subject) {
    return callers == null ? null : callers.report(subject);
  }

  boolean write() {
    return writer.write();
  }

  void doChores() {
    if (writer.isBehind()) {
      gaps.note(UsageGaps.Cause.WAITING, CHORE_INTERVAL.multipliedBy(3));
    }
    writer.deliverCopies();
    writeCallers();
  }

  /** Writes what is left, and tells whether the database has it. Later uses are lost. */
  public boolean finish() {
    chores.close();
    writing.close();
    boolean written = writer.finish();
    var attempts = new ShutdownRetries(LAST_CALLERS);
    outOfTime = attempts::outOfTime;
    while (!writeCallers()) {
      if (!attempts.awaitNext()) {
        LOG.warn("The latest callers are not recorded: Redis did not take them in time.");
        break;
      }
    }
    return written;
  }

  private void tidy() {
    // The gap of a restored dump lasts until this has dated it.
    writers.noticeCopy();
    store.tidy();
  }

  private boolean writeCallers() {
    CallerSets boards = callers;
    return boards == null
        || unsentCallers.write(
            System.currentTimeMillis(),
            batches -> boards.write(batches, () -> outOfTime.getAsBoolean()));
  }
}

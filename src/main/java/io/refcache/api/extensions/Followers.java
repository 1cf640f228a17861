package io.refcache.api.extensions;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.refcache.access.Caller;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.EventStream;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.Subscriber;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.nessie.NessieJson;
import io.refcache.cache.RefCache;
import io.refcache.model.OverloadedException;
import io.refcache.model.RefMove;
import io.refcache.model.UnavailableException;
import io.refcache.settings.Limits;
import io.refcache.store.ChangeLog;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.refcache.support.Timers;
import io.refcache.telemetry.RateLimitedLog;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Streams the record of changes as server-sent events. One thread reads on from each follower's
 * cursor, in rounds, and followers at one place share the queries. A slow follower falls behind,
 * and skips nothing.
 */
@Singleton
final class Followers {
  private static final RateLimitedLog LOG = new RateLimitedLog(Followers.class);
  private static final Duration ROUND = Duration.ofMillis(200);
  private static final Duration WHILE_BEHIND = Duration.ofMillis(5);
  private static final int EVENTS_PER_ROUND = 250;

  private static final class Follower {
    final Caller caller;
    final ChangeFilter filter;
    final Subscriber client;
    Cursor cursor;

    /** The state of all refs when it last had everything. */
    @Nullable Object caughtUpAt;

    Follower(Caller caller, ChangeFilter filter, Subscriber client, Cursor cursor) {
      this.caller = caller;
      this.filter = filter;
      this.client = client;
      this.cursor = cursor;
    }
  }

  /**
   * What the followers of one round share: those that keep up ask the same. After one failure, the
   * others do not wait for theirs.
   */
  private final class Round {
    private final Cache<ChangeLog.Range, List<RefMove>> pages =
        Caffeine.newBuilder().executor(Runnable::run).maximumSize(4).build();
    private @Nullable RecordView view;
    private boolean failed;

    RecordView view() {
      if (view == null) {
        view = new RecordView(log);
      }
      return view;
    }

    List<RefMove> read(ChangeLog.Range range) {
      return pages.get(range, view()::read);
    }
  }

  private final ChangeLog log;
  private final ChangeReads reads;
  private final RefCache refCache;
  private final WorkerPool workers;
  private final MemoryBudget budget;
  private final Semaphore places;
  private final Queue<Follower> followers = new ConcurrentLinkedQueue<>();
  private @Nullable Timers timers;
  private boolean closed;

  Followers(
      ChangeLog log,
      ChangeReads reads,
      RefCache refCache,
      WorkerPools workers,
      MemoryBudget budget,
      Limits limits) {
    this.log = log;
    this.reads = reads;
    this.refCache = refCache;
    this.workers = workers.reads();
    this.budget = budget;
    this.places = new Semaphore(limits.maxWatchers());
  }

  /** Call on the event loop. With no cursor and no start time, the stream begins now. */
  void submit(Exchange exchange) {
    var query = new Query(exchange.request().query());
    String lastEvent = exchange.request().getHeader("Last-Event-ID");
    String given = lastEvent != null && !lastEvent.isBlank() ? lastEvent : query.get("cursor");
    if (query.get("until") != null || query.isChoice("order", "newest", "oldest")) {
      throw ApiException.badRequest(
          "A stream goes from older to newer changes without end, so it takes neither 'until' nor 'order=newest'");
    }
    long longest = Subscriber.KEEP_ALIVE.toSeconds();
    var keepAlive =
        Duration.ofSeconds(Math.max(1, Math.min(longest, query.count("keep-alive", longest))));
    workers.submit(
        exchange,
        () -> {
          ChangeFilter filter = reads.filter(exchange.caller(), query);
          var view = new RecordView(log);
          Cursor cursor =
              given != null
                  ? Cursor.parse(given)
                  : view.before(
                      filter.since() == null
                          ? view.extent().settled() + 1
                          : reads.firstVersion(filter, view.extent()));
          view.require(cursor, false);
          add(exchange, filter, cursor, keepAlive);
        });
  }

  private synchronized void add(
      Exchange exchange, ChangeFilter filter, Cursor cursor, Duration keepAlive) {
    if (closed) {
      throw ApiException.of(503, "This node is shutting down");
    } else if (!places.tryAcquire()) {
      throw new OverloadedException(
          "This node has as many followers of changes as its limit allows");
    }
    var client = new Subscriber(EventStream.begin(exchange), "{}", keepAlive, System.nanoTime());
    // A client that loses the connection before the first change resumes from here.
    client.send(position(cursor), System.nanoTime());
    followers.add(new Follower(exchange.caller(), filter, client, cursor));
    if (timers == null) {
      timers = new Timers("refcache-followers");
      timers.repeat(Duration.ZERO, ROUND, this::round);
    }
  }

  /** Returns the pause before the next. */
  private Duration round() {
    // First, since one that joins later may have a cursor beyond this round's extent.
    List<Follower> present = List.copyOf(followers);
    Object state = refCache.refSetToken();
    var shared = new Round();
    boolean behind = false;
    for (Follower follower : present) {
      Subscriber.State client = follower.client.check(System.nanoTime());
      if (client == Subscriber.State.GONE) {
        followers.remove(follower);
        places.release();
      } else if (client == Subscriber.State.READY
          && !shared.failed
          && (state == null || !state.equals(follower.caughtUpAt))) {
        behind |= advance(follower, shared, state);
      } else if (client == Subscriber.State.READY) {
        follower.client.keepAlive(position(follower.cursor), System.nanoTime());
      }
    }
    return behind ? WHILE_BEHIND : ROUND;
  }

  /** Says whether more changes wait. */
  private boolean advance(Follower follower, Round shared, @Nullable Object state) {
    var page = new AtomicReference<ChangeReads.Page>();
    try (var memory = new MemoryAccount(budget, () -> false)) {
      memory.run(
          () ->
              page.set(
                  reads.page(
                      shared.view(),
                      shared::read,
                      follower.caller,
                      follower.filter,
                      follower.cursor,
                      false,
                      EVENTS_PER_ROUND)));
    } catch (ApiException gone) { // The next round lets go of it.
      follower.client.endWith(
          "lost", NessieJson.text(Map.of("message", String.valueOf(gone.getMessage()))));
      return false;
    } catch (RuntimeException e) {
      shared.failed = e instanceof UnavailableException;
      LOG.warn(
          "read",
          "The record of changes could not be read, and will be tried again: " + e.getMessage());
      follower.client.keepAlive(position(follower.cursor), System.nanoTime());
      return false;
    }
    ChangeReads.Page read = requireNonNull(page.get());
    follower.cursor = Cursor.parse(read.cursor());
    follower.caughtUpAt = read.hasMore() ? null : state;
    if (read.changes().isEmpty()) {
      follower.client.keepAlive(position(follower.cursor), System.nanoTime());
    } else {
      follower.client.send(
          read.changes().stream()
              .map(change -> Subscriber.event("change", change.cursor(), NessieJson.text(change)))
              .collect(joining()),
          System.nanoTime());
    }
    return read.hasMore();
  }

  /** Moves a client's last event id, and is no event itself. */
  private static String position(Cursor cursor) {
    return "id: " + cursor + "\n\n";
  }

  /** A clean shutdown waits for open responses, and a stream would never end by itself. */
  void beforeShutdown(
      @Observes(notifyObserver = Reception.IF_EXISTS) ShutdownDelayInitiatedEvent event) {
    close();
  }

  @PreDestroy
  synchronized void close() {
    closed = true;
    if (timers != null) {
      timers.close();
    }
    followers.forEach(follower -> follower.client.end());
    followers.clear();
  }
}

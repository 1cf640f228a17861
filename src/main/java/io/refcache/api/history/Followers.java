package io.refcache.api.history;

import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.refcache.access.Caller;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Exchange;
import io.refcache.api.http.Query;
import io.refcache.api.http.WorkerPool;
import io.refcache.api.http.WorkerPools;
import io.refcache.api.http.events.EventPump;
import io.refcache.api.http.events.EventStream;
import io.refcache.api.http.events.Subscriber;
import io.refcache.api.nessie.NessieJson;
import io.refcache.cluster.cache.RefCache;
import io.refcache.model.RefMove;
import io.refcache.model.UnavailableException;
import io.refcache.settings.Limits;
import io.refcache.store.ChangeLog;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.refcache.support.Timers;
import io.refcache.support.telemetry.RateLimitedLog;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Streams the record of changes as server-sent events. Followers that keep up share each round's
 * queries. Those that are far behind take turns on another thread, so they delay nobody else. A
 * slow follower falls behind, and skips nothing.
 */
@Singleton
final class Followers {
  private static final RateLimitedLog LOG = new RateLimitedLog(Followers.class);
  private static final Duration ROUND = Duration.ofMillis(200);

  /** Lets the page before leave. */
  private static final Duration WHILE_BEHIND = Duration.ofMillis(5);

  private static final int EVENTS_PER_ROUND = 250;

  /** In versions. */
  private static final int FAR_BEHIND = 250;

  private static final class Follower implements EventPump.Feed {
    final Caller caller;
    final ChangeFilter filter;
    final Subscriber client;
    Cursor cursor;

    /** The state of all refs when it last had everything. */
    @Nullable Object caughtUpAt;

    volatile boolean catchingUp;

    Follower(Caller caller, ChangeFilter filter, Subscriber client, Cursor cursor) {
      this.caller = caller;
      this.filter = filter;
      this.client = client;
      this.cursor = cursor;
    }

    @Override
    public Subscriber client() {
      return client;
    }

    @Override
    public Subscriber.State check(long now) {
      return catchingUp ? Subscriber.State.BUSY : client.check(now);
    }

    void keepAlive() {
      client.keepAlive(position(cursor), System.nanoTime());
    }
  }

  /**
   * What the followers of one round share: those that keep up ask the same. Once the database has
   * failed one, the others do not wait for it.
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

    /** Of all refs, so that followers with different filters ask the same. */
    List<RefMove> read(ChangeLog.Range range) {
      return pages.get(range.ofAllChanges(), view()::read);
    }
  }

  private final ChangeLog log;
  private final ChangeReads reads;
  private final RefCache refCache;
  private final WorkerPool workers;
  private final MemoryBudget budget;
  private final EventPump<Follower> pump;

  /** Its queue holds each follower once at most. */
  private final Timers catchingUp = new Timers("refcache-followers-behind");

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
    this.pump = new EventPump<>("followers", limits.maxWatchers(), ROUND, this::round);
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
          pump.add(
              () -> {
                var client =
                    new Subscriber(EventStream.begin(exchange), "{}", keepAlive, System.nanoTime());
                // A client that loses the connection before the first change resumes from here.
                client.send(position(cursor), System.nanoTime());
                return new Follower(exchange.caller(), filter, client, cursor);
              });
        });
  }

  private void round(List<Follower> open) {
    Object state = refCache.refSetToken();
    var shared = new Round();
    for (Follower follower : open.stream().filter(Follower::isReady).toList()) {
      if (shared.failed || (state != null && state.equals(follower.caughtUpAt))) {
        follower.keepAlive();
      } else {
        attempt(
            follower,
            shared,
            () -> {
              if (shared.view().extent().settled() - follower.cursor.version() < FAR_BEHIND) {
                advance(follower, shared.view(), shared::read, state);
              } else {
                follower.catchingUp = true;
                catchingUp.schedule(Duration.ZERO, () -> catchUp(follower));
              }
            });
      }
    }
  }

  private void catchUp(Follower follower) {
    var own = new Round();
    try {
      attempt(follower, own, () -> advance(follower, own.view(), own.view()::read, null));
    } finally {
      follower.catchingUp = false;
    }
  }

  private void attempt(Follower follower, Round round, Runnable step) {
    try (var memory = new MemoryAccount(budget, () -> false)) {
      memory.run(step);
    } catch (ApiException gone) { // The next round lets go of it.
      follower.client.endWith(
          "lost", NessieJson.text(Map.of("message", String.valueOf(gone.getMessage()))));
    } catch (RuntimeException e) {
      // A page that finds no memory is one follower's trouble.
      round.failed = e instanceof UnavailableException;
      LOG.warn(
          "read",
          "The record of changes could not be read, and will be tried again: " + e.getMessage());
      follower.keepAlive();
    }
  }

  private void advance(
      Follower follower,
      RecordView view,
      Function<ChangeLog.Range, List<RefMove>> source,
      @Nullable Object state) {
    ChangeReads.Page read =
        reads.page(
            view,
            source,
            follower.caller,
            follower.filter,
            follower.cursor,
            false,
            EVENTS_PER_ROUND);
    follower.cursor = Cursor.parse(read.cursor());
    follower.caughtUpAt = read.hasMore() ? null : state;
    if (read.changes().isEmpty()) {
      follower.keepAlive();
    } else {
      follower.client.send(
          read.changes().stream()
              .map(change -> Subscriber.event("change", change.cursor(), NessieJson.text(change)))
              .collect(joining()),
          System.nanoTime());
    }
    if (read.hasMore()) {
      pump.wake(WHILE_BEHIND);
    }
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
  void close() {
    catchingUp.close();
    pump.close();
  }
}

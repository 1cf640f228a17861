package io.refcache.api.http.events;

import io.refcache.api.http.ApiException;
import io.refcache.model.OverloadedException;
import io.refcache.support.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Feeds the open streams of server-sent events of one kind. One thread goes through them in rounds,
 * so each client's events stay in order, and the streams of a round can share their reads.
 */
public final class EventPump<S extends EventPump.Feed> implements AutoCloseable {
  /** One client's stream. */
  public interface Feed {
    Subscriber client();

    /** A feed that another thread is using must say that it is busy. */
    default Subscriber.State check(long now) {
      return client().check(now);
    }

    default boolean isReady() {
      return check(System.nanoTime()) == Subscriber.State.READY;
    }
  }

  private final String noun;
  private final Duration interval;
  private final Consumer<List<S>> round;
  private final Semaphore places;
  private final Queue<S> feeds = new ConcurrentLinkedQueue<>();
  private final Timers thread;

  /** Bounds the thread's queue: one round at most waits in it. */
  private final AtomicBoolean woken = new AtomicBoolean();

  private boolean started;
  private boolean closed;

  /**
   * Starts no thread before the first client comes.
   *
   * @param noun the clients, in the plural
   * @param interval the longest pause between two rounds
   * @param round gets all open feeds, and may send to those that are ready
   */
  public EventPump(String noun, int limit, Duration interval, Consumer<List<S>> round) {
    this.noun = noun;
    this.interval = interval;
    this.round = round;
    this.places = new Semaphore(limit);
    this.thread = new Timers("refcache-" + noun);
  }

  /** Adds the feed that {@code opener} makes, unless the node has no room for it. */
  public synchronized void add(Supplier<S> opener) {
    if (closed) {
      throw ApiException.of(503, "This node is shutting down");
    } else if (!places.tryAcquire()) {
      throw new OverloadedException("This node has as many " + noun + " as its limit allows");
    }
    feeds.add(opener.get());
    if (!started) {
      started = true;
      thread.repeat(interval, this::runRound);
    }
    wake(Duration.ZERO);
  }

  /** Has a round begin after {@code pause}. Does no I/O. */
  public void wake(Duration pause) {
    if (woken.compareAndSet(false, true)) {
      thread.schedule(
          pause,
          () -> {
            woken.set(false);
            runRound();
          });
    }
  }

  /** Runs {@code task} between two rounds. The caller bounds how many wait. */
  public void execute(Runnable task) {
    thread.schedule(Duration.ZERO, task);
  }

  private void runRound() {
    long now = System.nanoTime();
    List<S> open = new ArrayList<>();
    for (Iterator<S> all = feeds.iterator(); all.hasNext(); ) {
      S feed = all.next();
      if (feed.check(now) == Subscriber.State.GONE) {
        all.remove();
        places.release();
      } else {
        open.add(feed);
      }
    }
    round.accept(open);
  }

  /** Ends every stream, so that clients reconnect to another node. */
  @Override
  public synchronized void close() {
    closed = true;
    thread.close();
    feeds.forEach(feed -> feed.client().end());
    feeds.clear();
  }
}

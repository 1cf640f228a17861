package io.refcache.api.http.events;

import io.refcache.support.NonBlocking;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * Sends events to one client, one text at a time, so that a slow client costs no memory. Used by
 * one thread. Times are in nanoseconds.
 */
public final class Subscriber {
  public static final Duration MAX_WAIT = Duration.ofSeconds(10);
  public static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

  public enum State {
    READY,
    BUSY,
    GONE
  }

  private final EventConnection connection;
  private final String expiredData;
  private final Duration keepAlive;
  private CompletableFuture<?> sending = CompletableFuture.completedFuture(null);
  private long sentAt;
  private boolean ended;

  /**
   * {@code expiredData} goes with the last event, should the client's token expire or its rights
   * change.
   */
  public Subscriber(EventConnection connection, String expiredData, Duration keepAlive, long now) {
    this.keepAlive = keepAlive;
    this.connection = connection;
    this.expiredData = expiredData;
    this.sentAt = now;
  }

  /** Also lets go of a client that takes nothing, or whose token has expired. */
  public State check(long now) {
    if (ended || !connection.isOpen()) {
      return State.GONE;
    } else if (!sending.isDone()) {
      if (now - sentAt <= MAX_WAIT.toNanos()) {
        return State.BUSY;
      }
      connection.drop();
      return State.GONE;
    } else if (NonBlocking.attempt(connection::hasExpired).orElse(false)) {
      endWith("expired", expiredData);
      return State.GONE;
    }
    return State.READY;
  }

  /** {@code data} is one line. */
  public static String event(String type, String id, String data) {
    return "event: " + type + "\nid: " + id + "\ndata: " + data + "\n\n";
  }

  /** Asks for the client's rights only now, since the text may tell of a time after they ended. */
  public void send(String text, long now) {
    if (connection.hasExpired()) {
      endWith("expired", expiredData);
      return;
    }
    sending = connection.send(text);
    sentAt = now;
  }

  /** Sends {@code text}, which is no event, if nothing has been sent for a while. */
  public void keepAlive(String text, long now) {
    if (now - sentAt > keepAlive.toNanos()) {
      send(text, now);
    }
  }

  public void endWith(String type, String data) {
    sending = connection.send("event: " + type + "\ndata: " + data + "\n\n");
    end();
  }

  public void end() {
    ended = true;
    connection.end();
  }
}

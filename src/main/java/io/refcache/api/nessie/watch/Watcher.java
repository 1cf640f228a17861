package io.refcache.api.nessie.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.refcache.api.nessie.NessieJson;
import io.refcache.model.Hash;
import io.refcache.model.RefLookup;
import io.refcache.repository.Resolved;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.SingleReferenceResponse;

/**
 * One client's watch of a ref. At most one event is on its way at a time, and the next tells the
 * tip of that moment, so a slow client skips tips and costs no memory. Used by one thread.
 */
final class Watcher {
  static final Duration PATIENCE = Duration.ofSeconds(10);
  static final Duration KEEP_ALIVE = Duration.ofSeconds(15);

  /** The client's end. */
  interface Connection {
    /** Completes when the text has left this process, or cannot. */
    CompletableFuture<?> send(String text);

    boolean isOpen();

    /** Whether the token with which the client came is no longer accepted. */
    boolean hasExpired();

    /** Ends the response after what was sent. */
    void end();

    /** Cuts the connection. */
    void drop();
  }

  private final String name;
  private final Connection connection;
  private @Nullable Hash told;
  private CompletableFuture<?> sending = CompletableFuture.completedFuture(null);
  private long sentAt;

  Watcher(String name, @Nullable Hash known, Connection connection, long now) {
    this.name = name;
    this.told = known;
    this.connection = connection;
    this.sentAt = now;
  }

  String name() {
    return name;
  }

  /**
   * Tells the client what it does not know yet.
   *
   * @param lookup null if the ref could not be read
   * @param now in nanoseconds
   * @return whether the watch goes on
   */
  boolean update(@Nullable RefLookup lookup, long now) {
    if (!connection.isOpen()) {
      return false;
    }
    if (!sending.isDone()) {
      boolean tooSlow = now - sentAt > PATIENCE.toNanos();
      if (tooSlow) {
        connection.drop();
      }
      return !tooSlow;
    }
    if (connection.hasExpired()) {
      send("event: expired\ndata: " + json(Map.of("name", name)) + "\n\n", now);
      connection.end();
      return false;
    }
    if (lookup instanceof RefLookup.Missing) {
      send("event: deleted\ndata: " + json(Map.of("name", name)) + "\n\n", now);
      connection.end();
      return false;
    }
    if (lookup instanceof RefLookup.Found found && !Objects.equals(found.ref().tip(), told)) {
      Hash tip = found.ref().tip();
      told = tip;
      String data =
          json(
              SingleReferenceResponse.builder()
                  .reference(new Resolved(found.ref(), tip).toReference())
                  .build());
      send("event: reference\nid: " + told + "\ndata: " + data + "\n\n", now);
    } else if (now - sentAt > KEEP_ALIVE.toNanos()) {
      send(":\n\n", now);
    }
    return true;
  }

  void end() {
    connection.end();
  }

  private void send(String text, long now) {
    sending = connection.send(text);
    sentAt = now;
  }

  private static String json(Object value) {
    return new String(NessieJson.write(value), UTF_8);
  }
}

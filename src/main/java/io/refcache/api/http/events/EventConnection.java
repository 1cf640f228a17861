package io.refcache.api.http.events;

import java.util.concurrent.CompletableFuture;

/** The client's end of a stream of server-sent events. */
public interface EventConnection {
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

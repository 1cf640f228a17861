package io.refcache.cluster.peers;

import io.refcache.cluster.coherence.Hold;
import io.refcache.cluster.coherence.Release;
import io.vertx.core.Context;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * An upgraded connection to one peer, on which a hold costs a fraction of an HTTP request. Replies
 * come in the order of the holds. Any trouble closes it, and fails the holds that are unanswered.
 */
final class PeerChannel {
  /** How long a release that nobody waits for may wait for a hold to ride on. */
  private static final Duration LINGER = Duration.ofMillis(5);

  private static final int MOST_WAITING = 500;
  private static final int MOST_UNREAD_BYTES = 1 << 20;

  /** Past this, releases go without objects, behind which holds would wait. */
  private static final int BACKLOG_BYTES = 64 * 1024;

  private record Unanswered(
      CompletableFuture<ChannelMessages.Reply> reply, long sentAt, long bytesBefore) {}

  private final NetSocket socket;
  private final Proofs.Session session;
  private final Context context;
  private final long timeoutNanos;
  private final BlockingQueue<Release> lingering = new ArrayBlockingQueue<>(MOST_WAITING);
  private final AtomicBoolean flushIsDue = new AtomicBoolean();
  private volatile boolean closed;

  // Touched only on the context.
  private final Queue<Unanswered> unanswered = new ArrayDeque<>();
  private boolean deadlineIsWatched;
  private long lastSentAt;
  private long sentBytes;

  /** What the replies show the peer to have read. Vert.x never completes this socket's writes. */
  private long readBytes;

  /** Call on {@code context}, which must be the socket's. */
  PeerChannel(
      NetSocket socket,
      Proofs.Session session,
      Context context,
      Duration timeout,
      Runnable onClose) {
    this.socket = socket;
    this.session = session;
    this.context = context;
    this.timeoutNanos = timeout.toNanos();

    socket.handler(ChannelMessages.parser(this::answered, this::close));
    socket.exceptionHandler(this::close);
    socket.closeHandler(
        unused -> {
          close(new IOException("the connection was closed"));
          onClose.run();
        });
  }

  boolean isOpen() {
    return !closed;
  }

  boolean wasOpenedWith(String token) {
    return session.token().equals(token);
  }

  /** Closes it once the holds that are on their way have had their time. */
  void retire() {
    flush();
    onContext(
        () -> after(2 * timeoutNanos, () -> close(new IOException("its token was replaced"))));
  }

  /** Ends within the timeout. */
  CompletableFuture<ChannelMessages.Reply> hold(Hold hold) {
    var reply = new CompletableFuture<ChannelMessages.Reply>();
    boolean taken =
        onContext(
            () -> {
              unanswered.add(new Unanswered(reply, System.nanoTime(), sentBytes));
              send(null, hold);
              watchDeadline();
            });
    return taken ? reply : CompletableFuture.failedFuture(new IOException("this node is stopping"));
  }

  /** {@code awaited} is true if readers may be waiting for it. */
  void release(Release release, boolean awaited) {
    if (awaited || !lingering.offer(release)) {
      onContext(() -> send(release, null));
    } else if (flushIsDue.compareAndSet(false, true)) {
      onContext(this::flushLater);
    }
  }

  /** While holds follow each other, they take the releases along and this sends nothing. */
  private void flushLater() {
    long sentBefore = lastSentAt;
    after(
        LINGER.toNanos(),
        () -> {
          if (lastSentAt != sentBefore) {
            flushLater();
          } else {
            flushIsDue.set(false);
            sendLingering();
          }
        });
  }

  /** For a node that stops. */
  void flush() {
    onContext(this::sendLingering);
  }

  private void sendLingering() {
    if (!lingering.isEmpty()) {
      send(null, null);
    }
  }

  private void send(@Nullable Release release, @Nullable Hold hold) {
    List<Release> releases = new ArrayList<>();
    lingering.drainTo(releases, MOST_WAITING);
    if (release != null) {
      releases.add(release);
    }
    long backlog = sentBytes - readBytes;
    if (closed || backlog > MOST_UNREAD_BYTES) {
      close(new IOException("the connection takes no more"));
    } else {
      lastSentAt = System.nanoTime();
      Buffer message =
          session.seal().close(ChannelMessages.encode(releases, hold, backlog < BACKLOG_BYTES));
      sentBytes += message.length();
      socket.write(message);
    }
  }

  private void answered(Buffer message) {
    ChannelMessages.Reply reply = ChannelMessages.reply(session.seal().open(message));
    Unanswered oldest = unanswered.remove();
    readBytes = oldest.bytesBefore();
    oldest.reply().complete(reply);
  }

  /** One timer for all holds, which are usually answered long before it ends. */
  private void watchDeadline() {
    Unanswered oldest = unanswered.peek();
    if (oldest == null || deadlineIsWatched) {
      return;
    }
    long left = oldest.sentAt() + timeoutNanos - System.nanoTime();
    if (left <= 0) {
      close(new TimeoutException());
      return;
    }
    deadlineIsWatched = true;
    after(
        left,
        () -> {
          deadlineIsWatched = false;
          watchDeadline();
        });
  }

  /** Rounds up, because Vert.x counts milliseconds. */
  private void after(long nanos, Runnable task) {
    context.owner().setTimer(TimeUnit.NANOSECONDS.toMillis(nanos - 1) + 1, timer -> task.run());
  }

  private void close(Throwable cause) {
    if (!closed) {
      closed = true;
      socket.close();
    }
    while (!unanswered.isEmpty()) {
      unanswered.remove().reply().completeExceptionally(cause);
    }
  }

  private boolean onContext(Runnable task) {
    try {
      context.runOnContext(unused -> task.run());
      return true;
    } catch (RejectedExecutionException stopped) {
      return false;
    }
  }
}

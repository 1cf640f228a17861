package io.refcache.api.http;

import io.refcache.model.Hash;
import io.refcache.model.OverloadedException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Sends bodies that are too large to keep. The next piece is computed only when the client has
 * taken the last, and no thread waits for that.
 */
public final class Streams {
  private static final int PIECE_BYTES = 64 * 1024;
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Lane lane;
  private final Semaphore places;

  public Streams(Lane lane, int maxStreams) {
    this.lane = lane;
    this.places = new Semaphore(maxStreams);
  }

  /**
   * Starts a 200 response.
   *
   * @param start the part of the body that is computed already
   * @param onSuccess runs when the whole body has been computed, or is not needed
   */
  public void send(
      Exchange exchange, @Nullable Hash identity, byte[] start, Chunks rest, Runnable onSuccess) {
    if (!places.tryAcquire()) {
      throw new OverloadedException("Too many large listings are being sent by this node");
    }
    CharSequence entityTag = identity == null ? null : Answer.entityTagOf(identity);
    var transfer = new Transfer(exchange, start, rest, onSuccess);
    exchange.onEventLoop(() -> transfer.begin(entityTag));
  }

  private final class Transfer {
    private final Exchange exchange;
    private final Chunks rest;
    private final Runnable onSuccess;
    private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
    private OutputStream out = piece;
    private byte[] start;

    Transfer(Exchange exchange, byte[] start, Chunks rest, Runnable onSuccess) {
      this.exchange = exchange;
      this.start = start;
      this.rest = rest;
      this.onSuccess = onSuccess;
    }

    void begin(@Nullable CharSequence entityTag) {
      if (exchange.sendNotModified(entityTag)) {
        places.release();
        onSuccess.run();
        return;
      }
      HttpServerResponse response = exchange.begin(200, entityTag);
      response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json").setChunked(true);
      boolean compress = exchange.negotiateGzip();
      if (HttpMethod.HEAD.equals(exchange.request().method())) {
        places.release();
        response.end();
        return;
      }
      // The head goes first, so that a later failure can only cut the response off.
      write(Buffer.buffer(), () -> computeFirst(compress));
    }

    private boolean computeFirst(boolean compress) throws IOException {
      if (compress) {
        out = Gzip.fastStream(piece);
      }
      out.write(start);
      start = new byte[0];
      return true;
    }

    private boolean computeNext() throws IOException {
      boolean more = true;
      while (more && piece.size() < PIECE_BYTES) {
        more = rest.writeNext(out);
      }
      return more;
    }

    private void write(Buffer bytes, Step next) {
      var settled = new AtomicBoolean();
      Runnable giveUp =
          () -> {
            if (settled.compareAndSet(false, true)) {
              finish();
              exchange.abort();
            }
          };
      long timer = exchange.vertx().setTimer(PATIENCE.toMillis(), id -> giveUp.run());
      exchange
          .request()
          .response()
          .write(bytes)
          .onComplete(
              written -> {
                exchange.vertx().cancelTimer(timer);
                if (written.failed()) {
                  giveUp.run();
                } else if (settled.compareAndSet(false, true)) {
                  lane.resume(exchange, () -> compute(next));
                }
              });
    }

    private void compute(Step step) {
      boolean more = false;
      try {
        more = step.run();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } finally {
        if (!more) {
          finish();
        }
      }
      Buffer bytes = Buffer.buffer(piece.toByteArray());
      piece.reset();
      if (more) {
        exchange.onEventLoop(() -> write(bytes, this::computeNext));
      } else {
        onSuccess.run();
        exchange.onEventLoop(() -> exchange.request().response().end(bytes));
      }
    }

    /** Closing ends the gzip stream and frees its native memory. */
    private void finish() {
      places.release();
      try {
        out.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Computes a piece, and says whether another follows. */
  private interface Step {
    boolean run() throws IOException;
  }
}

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
import java.nio.ByteBuffer;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Sends bodies that are too large to keep. The next piece is computed only when the client has
 * taken the last, and no thread waits for that.
 */
public final class Streams {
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
    private boolean mustStartGzip;

    /** What is computed but not yet sent. It goes out in pieces, so no copy of it is large. */
    private ByteBuffer unsent;

    private boolean computesMore = true;

    Transfer(Exchange exchange, byte[] start, Chunks rest, Runnable onSuccess) {
      this.exchange = exchange;
      this.unsent = ByteBuffer.wrap(start);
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
      mustStartGzip = exchange.negotiateGzip();
      if (HttpMethod.HEAD.equals(exchange.request().method())) {
        places.release();
        response.end();
        return;
      }
      // The head goes first, so that a later failure can only cut the response off.
      write(Buffer.buffer());
    }

    private void write(Buffer bytes) {
      exchange.writePart(bytes, false, () -> lane.resume(exchange, this::compute), this::finish);
    }

    private void compute() {
      boolean more = false;
      try {
        more = fillPiece();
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
        exchange.onEventLoop(() -> write(bytes));
      } else {
        onSuccess.run();
        exchange.onEventLoop(() -> exchange.writePart(bytes, true, () -> {}, () -> {}));
      }
    }

    /** Says whether another piece follows. */
    private boolean fillPiece() throws IOException {
      if (mustStartGzip) {
        mustStartGzip = false;
        out = Gzip.fastStream(piece);
      }
      while (piece.size() < Chunks.PIECE_BYTES) {
        if (unsent.hasRemaining()) {
          int count = Math.min(unsent.remaining(), Chunks.PIECE_BYTES);
          out.write(unsent.array(), unsent.position(), count);
          unsent.position(unsent.position() + count);
        } else if (computesMore) {
          var next = new ByteArrayOutputStream();
          computesMore = rest.writeNext(next);
          unsent = ByteBuffer.wrap(next.toByteArray());
        } else {
          return false;
        }
      }
      return true;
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
}

package io.refcache.api.http;

import io.refcache.model.Hash;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Sends a body that is too large to keep. The next piece is computed only when the client has taken
 * the last, and no thread waits for that.
 */
public final class StreamedResponse {
  /** A piece, its copies on the way out, and the compressor. */
  private static final int BYTES = 4 * BodyWriter.PIECE_BYTES + 256 * 1024;

  private static final Duration MEMORY_PATIENCE = Duration.ofSeconds(5);

  private final Exchange exchange;
  private final WorkerPool pool;
  private final ChargedBuffer unsent;
  private final BodyWriter rest;
  private final Runnable onSuccess;
  private final ByteArrayOutputStream piece = new ByteArrayOutputStream();
  private OutputStream out = piece;
  private boolean mustStartGzip;
  private boolean computesMore = true;

  /**
   * @param start the part of the body that is computed already
   * @param onSuccess runs when the whole body has been computed, or is not needed
   */
  public StreamedResponse(
      Exchange exchange,
      WorkerPool pool,
      ChargedBuffer start,
      BodyWriter rest,
      Runnable onSuccess) {
    this.exchange = exchange;
    this.pool = pool;
    this.unsent = start;
    this.rest = rest;
    this.onSuccess = onSuccess;
  }

  /** Starts a 200 response. */
  public void send(@Nullable Hash identity) {
    exchange.memory().charge(BYTES);
    exchange.memory().waitForRoom(MEMORY_PATIENCE);
    CharSequence entityTag = identity == null ? null : Answer.entityTagOf(identity);
    exchange.onEventLoop(() -> begin(entityTag));
  }

  private void begin(@Nullable CharSequence entityTag) {
    if (exchange.sendNotModified(entityTag)) {
      onSuccess.run();
      return;
    }
    HttpServerResponse response = exchange.begin(200, entityTag);
    response.putHeader(HttpHeaders.CONTENT_TYPE, "application/json").setChunked(true);
    mustStartGzip = exchange.negotiateGzip();
    if (HttpMethod.HEAD.equals(exchange.request().method())) {
      exchange.finish();
      response.end();
      return;
    }
    // The head goes first, so that a later failure can only cut the response off.
    write(Buffer.buffer());
  }

  private void write(Buffer bytes) {
    exchange.writePart(bytes, false, () -> pool.resume(exchange, this::compute), this::close);
  }

  private void compute() {
    boolean more = false;
    try {
      more = fillPiece();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (!more) {
        close();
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
    while (piece.size() < BodyWriter.PIECE_BYTES) {
      if (unsent.size() > 0) {
        unsent.drainPiece(out);
      } else if (computesMore) {
        computesMore = rest.fill(unsent, 1);
      } else {
        return false;
      }
    }
    return true;
  }

  /** Ends the gzip stream, and frees its native memory. */
  private void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package io.refcache.api.http;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.refcache.model.OverloadedException;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Collects a JSON request body on the event loop, within the limits of size, memory and time. */
public final class RequestBody {
  /** Up to here a body is bounded by the number of requests, and needs no accounting. */
  private static final int SMALL_BYTES = 16 * 1024;

  private static final Duration UPLOAD_TIME = Duration.ofSeconds(60);

  private final Exchange exchange;
  private final Lane lane;
  private final int limit;
  private final boolean compressed;
  private final AtomicLong reserved = new AtomicLong();
  private final List<Buffer> pieces = new ArrayList<>(2);
  private byte[] bytes = {};
  private long size;
  private long timer = -1;
  private boolean settled;

  private RequestBody(Exchange exchange, Lane lane, int limit, boolean compressed) {
    this.exchange = exchange;
    this.lane = lane;
    this.limit = limit;
    this.compressed = compressed;
  }

  /** Calls {@code then} on the event loop with the whole body, or answers with an error. */
  public static void collect(Exchange exchange, Lane lane, int limit, Consumer<RequestBody> then) {
    HttpServerRequest request = exchange.request();
    requireJson(request.getHeader(HttpHeaders.CONTENT_TYPE));
    boolean compressed = isCompressed(request.getHeader(HttpHeaders.CONTENT_ENCODING));
    String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    if (length != null && Long.parseLong(length) > limit) {
      throw tooLarge(limit);
    }
    var body = new RequestBody(exchange, lane, limit, compressed);
    exchange.whenAnswered(body::release);
    if (request.isEnded()) {
      body.finish(then);
      return;
    }
    request.handler(body::add);
    request.exceptionHandler(cause -> body.abandon(badRequest("The request body was cut off")));
    request.endHandler(end -> body.finish(then));
    request.resume();
  }

  /** Refuses any media type but JSON. A body that names none is taken as JSON. */
  public static void requireJson(@Nullable String contentType) {
    if (contentType != null && !contentType.regionMatches(true, 0, "application/json", 0, 16)) {
      throw ApiException.of(
          415, "The Content-Type must be application/json, but is " + contentType);
    }
  }

  public static boolean isCompressed(@Nullable String contentEncoding) {
    if (contentEncoding == null || contentEncoding.equalsIgnoreCase("identity")) {
      return false;
    }
    if (contentEncoding.equalsIgnoreCase("gzip")) {
      return true;
    }
    throw ApiException.of(415, "The Content-Encoding must be gzip, but is " + contentEncoding);
  }

  public static ApiException tooLarge(int limit) {
    return ApiException.of(413, "The request body is larger than the limit of " + limit + " bytes");
  }

  /** The body as it was sent, for the key of a result; null if it is too large for that. */
  public @Nullable String asKey() {
    return size > SMALL_BYTES ? null : (compressed ? "z" : "=") + new String(bytes, ISO_8859_1);
  }

  /** Hands over the JSON text, once. Inflating may take a while, so call this on a worker. */
  public byte[] take() {
    byte[] sent = bytes;
    bytes = new byte[0];
    if (!compressed) {
      return sent;
    }
    long inflatedSize = Gzip.measure(sent, limit);
    if (inflatedSize > SMALL_BYTES) {
      reserveUpTo(inflatedSize);
    }
    return Gzip.inflate(sent, limit);
  }

  private void add(Buffer piece) {
    if (settled) {
      return;
    }
    size += piece.length();
    try {
      if (size > limit) {
        throw tooLarge(limit);
      }
      if (size > SMALL_BYTES) {
        reserveUpTo(size);
        startTimer();
      }
      pieces.add(piece);
    } catch (ApiException | OverloadedException e) {
      abandon(e);
    }
  }

  private void startTimer() {
    if (timer < 0) {
      String message = "The request body did not arrive within " + UPLOAD_TIME.toSeconds() + " s";
      timer =
          exchange
              .vertx()
              .setTimer(UPLOAD_TIME.toMillis(), id -> abandon(ApiException.of(408, message)));
    }
  }

  private void finish(Consumer<RequestBody> then) {
    if (!settle()) {
      return;
    }
    bytes = new byte[(int) size];
    int position = 0;
    for (Buffer piece : pieces) {
      piece.getBytes(bytes, position);
      position += piece.length();
    }
    pieces.clear();
    try {
      then.accept(this);
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
  }

  private void abandon(RuntimeException cause) {
    if (settle()) {
      pieces.clear();
      exchange.fail(cause);
    }
  }

  private boolean settle() {
    if (timer >= 0) {
      exchange.vertx().cancelTimer(timer);
    }
    boolean first = !settled;
    settled = true;
    return first;
  }

  private void reserveUpTo(long total) {
    long more = Math.max(0, total - reserved.get());
    lane.reserve(more);
    reserved.addAndGet(more);
  }

  private void release() {
    long count = reserved.getAndSet(0);
    if (count > 0) {
      lane.release(count);
    }
  }
}

package io.refcache.api.http;

import static io.refcache.api.http.ApiException.badRequest;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget.Priority;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects a JSON request body on the event loop, within the limits of size, memory and time. */
public final class RequestBody {
  private static final int LARGEST_KEY_BYTES = 16 * 1024;
  private static final Duration UPLOAD_TIME = Duration.ofSeconds(60);

  private final Exchange exchange;
  private final MemoryAccount memory;
  private final int limit;
  private final boolean compressed;
  private final ChargedBuffer received;
  private byte[] bytes = {};
  private Runnable endUpload = () -> {};
  private boolean settled;

  private RequestBody(Exchange exchange, int limit, boolean compressed) {
    this.exchange = exchange;
    this.memory = exchange.memory();
    this.limit = limit;
    this.compressed = compressed;
    this.received = new ChargedBuffer(memory);
  }

  /** Calls {@code then} on the event loop with the whole body, or answers with an error. */
  public static void collect(Exchange exchange, int limit, Consumer<RequestBody> then) {
    requireJson(exchange.request().getHeader(HttpHeaders.CONTENT_TYPE));
    collectAny(exchange, limit, then);
  }

  /** As {@link #collect}, whatever the media type. */
  public static void collectAny(Exchange exchange, int limit, Consumer<RequestBody> then) {
    HttpServerRequest request = exchange.request();
    boolean compressed = isCompressed(request.getHeader(HttpHeaders.CONTENT_ENCODING));
    String header = request.getHeader(HttpHeaders.CONTENT_LENGTH);
    long length = header == null ? Long.MAX_VALUE : Long.parseLong(header);
    if (header != null && length > limit) {
      throw tooLarge(limit);
    }
    var body = new RequestBody(exchange, limit, compressed);
    if (request.isEnded()) {
      body.finish(then);
      return;
    }
    String late = "The request body did not arrive within " + UPLOAD_TIME.toSeconds() + " s";
    long timer =
        exchange
            .vertx()
            .setTimer(UPLOAD_TIME.toMillis(), id -> body.abandon(ApiException.of(408, late)));
    Runnable ended = exchange.beginUpload();
    body.endUpload =
        () -> {
          exchange.vertx().cancelTimer(timer);
          ended.run();
        };
    request.handler(piece -> body.add(piece, length));
    request.exceptionHandler(cause -> body.abandon(badRequest("The request body was cut off")));
    request.endHandler(end -> body.finish(then));
    request.resume();
  }

  /** A body that names no media type is taken as JSON. */
  private static void requireJson(@Nullable String contentType) {
    if (contentType != null && !contentType.regionMatches(true, 0, "application/json", 0, 16)) {
      throw ApiException.of(
          415, "The Content-Type must be application/json, but is " + contentType);
    }
  }

  private static boolean isCompressed(@Nullable String contentEncoding) {
    if (contentEncoding == null || contentEncoding.equalsIgnoreCase("identity")) {
      return false;
    }
    if (contentEncoding.equalsIgnoreCase("gzip")) {
      return true;
    }
    throw ApiException.of(415, "The Content-Encoding must be gzip, but is " + contentEncoding);
  }

  static ApiException tooLarge(int limit) {
    return ApiException.of(413, "The request body is larger than the limit of " + limit + " bytes");
  }

  /** The body as it was sent, for the key of a result; null if it is too large for that. */
  public @Nullable String asKey() {
    return bytes.length > LARGEST_KEY_BYTES
        ? null
        : (compressed ? "z" : "=") + new String(bytes, ISO_8859_1);
  }

  /** Ask before {@link #parse}. */
  public boolean isEmpty() {
    return bytes.length == 0;
  }

  /** Parses the body, once, and lets its text go. Call on a worker, unless its limit is small. */
  public <T> T parse(Function<byte[], T> parser) {
    return parseAndCharge(
        text -> {
          JsonSize size = JsonSize.of(text);
          memory.charge(size.parsedBytes() + size.scratchBytes());
          return parser.apply(text);
        });
  }

  /** As {@link #parse}, for a parser that charges what it builds. */
  public <T> T parseAndCharge(Function<byte[], T> parser) {
    byte[] text = bytes;
    bytes = new byte[0];
    if (compressed) {
      Gzip.inflate(text, limit, received);
      memory.release(text.length);
      text = received.drain();
    }
    T value = parser.apply(text);
    memory.release(text.length);
    return value;
  }

  private void add(Buffer piece, long length) {
    if (settled) {
      return;
    }
    try {
      long size = received.size() + piece.length();
      if (size > limit) {
        throw tooLarge(limit);
      }
      // Uploads that stall must not take the memory that is kept for small, quick requests.
      if (size < length && size > Exchange.BASE_BYTES) {
        exchange.requireRoom(piece.length(), Priority.LOW);
      }
      received.write(piece.getBytes());
    } catch (RuntimeException e) {
      abandon(e);
    }
  }

  private void finish(Consumer<RequestBody> then) {
    try {
      if (settle()) {
        bytes = received.drain();
        then.accept(this);
      }
    } catch (RuntimeException e) {
      exchange.fail(e);
    }
  }

  private void abandon(RuntimeException cause) {
    if (settle()) {
      received.clear();
      exchange.fail(cause);
    }
  }

  private boolean settle() {
    boolean first = !settled;
    settled = true;
    if (first) {
      endUpload.run();
    }
    return first;
  }
}

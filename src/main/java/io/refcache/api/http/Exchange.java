package io.refcache.api.http;

import io.refcache.api.access.Caller;
import io.refcache.model.OverloadedException;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response. It passes from the event loop to a worker and back, and only one of
 * them has it at a time; the response is always written on the event loop.
 */
public final class Exchange {
  public static final String CLIENT_SPEC = "Nessie-Client-Spec";
  public static final String RETRY_AFTER_SECONDS = "1";

  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");
  private static final CharSequence GZIP = HttpHeaders.createOptimized("gzip");
  private static final CharSequence STALE = HttpHeaders.createOptimized("Refcache-Stale");

  /** How long a refused upload may go on. Closing at once could destroy the answer in transit. */
  private static final Duration LINGER = Duration.ofSeconds(10);

  private final HttpServerRequest request;
  private final Context context;
  private final RequestCounts counts;
  private final Caller caller;
  private final SendLimits limits;
  private @Nullable Runnable whenAnswered;
  private boolean stale;

  /** Call on the request's event loop. */
  public Exchange(HttpServerRequest request, RequestCounts counts, Caller caller) {
    this(request, counts, caller, SendLimits.OF_PROCESS);
  }

  Exchange(HttpServerRequest request, RequestCounts counts, Caller caller, SendLimits limits) {
    this.limits = limits;
    this.request = request;
    this.context = Vertx.currentContext();
    this.counts = counts;
    this.caller = caller;
  }

  public HttpServerRequest request() {
    return request;
  }

  public Caller caller() {
    return caller;
  }

  public Vertx vertx() {
    return context.owner();
  }

  /** Says that the answer rests on a ref's last known tip. */
  public void markStale() {
    stale = true;
  }

  public void onEventLoop(Runnable action) {
    context.runOnContext(ignored -> action.run());
  }

  /** Answers from any thread. */
  public void send(Answer answer) {
    onEventLoop(() -> sendNow(answer));
  }

  /** Answers from the request's event loop. */
  public void sendNow(Answer answer) {
    if (sendNotModified(answer.entityTag())) {
      return;
    }
    // Only reads have a tag. The answer to a write is never refused, because the write is done.
    if (answer.entityTag() != null && isLarge(answer.plain()) && limits.isFull()) {
      fail(new OverloadedException("Too many large answers are being sent by this node"));
      return;
    }
    HttpServerResponse response = begin(answer.status(), answer.entityTag());
    Answer.Encoded body = answer.plain();
    Answer.Encoded compressed = answer.compressed();
    if (compressed != null && negotiateGzip()) {
      body = compressed;
    }
    response.putHeader(HttpHeaders.CONTENT_TYPE, JSON);
    response.putHeader(HttpHeaders.CONTENT_LENGTH, body.length());
    if (HttpMethod.HEAD.equals(request.method())) {
      response.end();
    } else if (isLarge(body)) {
      limits.hold(body);
      writeFrom(0, body);
    } else {
      response.end(body.bytes());
    }
  }

  /** Answers with an error, from any thread. A response that has begun is cut off instead. */
  public void fail(Throwable failure) {
    ApiException error = Errors.translate(failure);
    byte[] body = error.body(request.getHeader(CLIENT_SPEC));
    onEventLoop(
        () -> {
          HttpServerResponse response = request.response();
          if (response.headWritten()) {
            abort();
            return;
          }
          if (error.isTemporary()) {
            response.putHeader("Retry-After", RETRY_AFTER_SECONDS);
          }
          if (error.challenge() != null) {
            response.putHeader("WWW-Authenticate", error.challenge());
          }
          sendNow(new Answer(error.status(), body, null, List.of()));
          discardUpload();
        });
  }

  /** Sets the status and the common headers, and counts the request. Call on the event loop. */
  public HttpServerResponse begin(int status, @Nullable CharSequence entityTag) {
    counts.count(status);
    if (whenAnswered != null) {
      whenAnswered.run();
    }
    HttpServerResponse response = request.response().setStatusCode(status);
    if (entityTag != null) {
      response.putHeader(HttpHeaders.ETAG, entityTag);
    }
    if (stale) {
      response.putHeader(STALE, "true");
    }
    return response;
  }

  /** Ends a response so that the client cannot take it for complete. */
  public void abort() {
    if (request.version() == HttpVersion.HTTP_2) {
      request.response().reset(2);
    } else {
      // HttpConnection.close waits until all that was written is taken, which may be never.
      var unused = ((ConnectionBase) request.connection()).channelHandlerContext().close();
    }
  }

  void whenAnswered(Runnable action) {
    whenAnswered = action;
  }

  /** Answers 304 if the client has the body already. Call on the event loop. */
  boolean sendNotModified(@Nullable CharSequence entityTag) {
    String known = entityTag == null ? null : request.getHeader(HttpHeaders.IF_NONE_MATCH);
    if (known == null || entityTag == null) {
      return false;
    }
    CharSequence quoted = entityTag.subSequence("W/".length(), entityTag.length());
    if (!known.equals("*") && !known.contains(quoted)) {
      return false;
    }
    begin(304, entityTag).end();
    return true;
  }

  /** Sets the headers of a body that has both encodings, and says whether to send it compressed. */
  boolean negotiateGzip() {
    request.response().putHeader(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING);
    boolean accepted = Gzip.isAcceptedBy(request);
    if (accepted) {
      request.response().putHeader(HttpHeaders.CONTENT_ENCODING, GZIP);
    }
    return accepted;
  }

  /** If the client has left, frees what its request holds and returns true. */
  boolean dropIfAbandoned() {
    boolean abandoned = request.response().closed();
    if (abandoned && whenAnswered != null) {
      whenAnswered.run();
    }
    return abandoned;
  }

  /**
   * Writes part of a body, and then runs one of two actions: {@code lost} if the client has left or
   * was cut off for taking too long. Call on the event loop.
   */
  void writePart(Buffer bytes, boolean last, Runnable taken, Runnable lost) {
    Promise<Void> outcome = Promise.promise();
    long timer = vertx().setTimer(limits.patience().toMillis(), id -> outcome.tryFail("Too slow"));
    outcome
        .future()
        .onComplete(
            written -> {
              vertx().cancelTimer(timer);
              if (written.succeeded()) {
                taken.run();
              } else {
                lost.run();
                abort();
              }
            });
    HttpServerResponse response = request.response();
    (last ? response.end(bytes) : response.write(bytes))
        .onComplete(outcome::tryComplete, outcome::tryFail);
  }

  private static boolean isLarge(Answer.Encoded body) {
    return body.bytes().length() > SendLimits.SLICE_BYTES;
  }

  private void writeFrom(int start, Answer.Encoded body) {
    int end = Math.min(body.bytes().length(), start + SendLimits.SLICE_BYTES);
    boolean last = end == body.bytes().length();
    Runnable release = () -> limits.release(body);
    Runnable next = last ? release : () -> onEventLoop(() -> writeFrom(end, body));
    writePart(body.bytes().slice(start, end), last, next, release);
  }

  private void discardUpload() {
    if (!request.isEnded()) {
      long timer = vertx().setTimer(LINGER.toMillis(), id -> abort());
      request.handler(piece -> {}).endHandler(end -> vertx().cancelTimer(timer)).resume();
    }
  }
}

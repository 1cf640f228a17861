package io.refcache.api.http;

import io.refcache.access.Caller;
import io.refcache.support.MemoryAccount;
import io.refcache.support.MemoryBudget;
import io.refcache.support.telemetry.MissTrail;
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
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One request and its response. It passes from the event loop to a worker and back, and only one of
 * them has it at a time; the response is always written on the event loop.
 */
public final class Exchange {

  private static final CharSequence JSON = HttpHeaders.createOptimized("application/json");

  /** Iceberg's Java client before 1.12 knows only this spelling. */
  static final CharSequence ETAG = HttpHeaders.createOptimized("ETag");

  private static final CharSequence GZIP = HttpHeaders.createOptimized("gzip");
  private static final CharSequence STALE = HttpHeaders.createOptimized("Refcache-Stale");

  /** How long a refused upload may go on. Closing at once could destroy the answer in transit. */
  private static final Duration LINGER = Duration.ofSeconds(10);

  /** A request's own objects, without its head. */
  static final int BASE_BYTES = 4096;

  /** A large answer is written in slices, so that a slow client holds a copy of one at most. */
  private static final int SLICE_BYTES = 128 * 1024;

  private final HttpServerRequest request;
  private final Context context;
  private final Caller caller;
  private final Endpoint endpoint;
  private final long began = System.nanoTime();
  private @Nullable MissTrail misses;
  private @Nullable MemoryAccount memory;
  private @Nullable ConnectionMeter meter;
  private boolean writes;
  private boolean stale;

  Exchange(HttpServerRequest request, Caller caller, Endpoint endpoint) {
    this.request = request;
    this.context = Vertx.currentContext();
    this.caller = caller;
    this.endpoint = endpoint;
  }

  /** The request's account, which lasts until it is answered. A cache hit never opens one. */
  public MemoryAccount memory() {
    if (memory == null) {
      memory = new MemoryAccount(endpoint.budget(), () -> !writes && request.response().closed());
      meter = ConnectionMeter.of(request);
      if (meter != null) {
        meter.requestBegan(request);
      }
      // The target is kept as it came, split, decoded and in a key.
      long bytes = BASE_BYTES + 8L * request.uri().length();
      for (Map.Entry<String, String> header : request.headers()) {
        bytes += 128 + header.getKey().length() + header.getValue().length();
      }
      memory.charge(bytes);
    }
    return memory;
  }

  public MissTrail misses() {
    if (misses == null) {
      misses = new MissTrail();
    }
    return misses;
  }

  /**
   * Says that the request has an effect: its work, once begun, goes on, and its answer is never
   * refused.
   */
  public void markWrite() {
    writes = true;
  }

  /**
   * Says that the body is being taken off the connection. Returns what says that it no longer is.
   */
  Runnable beginUpload() {
    ConnectionMeter connection = ConnectionMeter.of(request);
    if (connection == null) {
      return () -> {};
    }
    connection.uploadBegan();
    return connection::uploadEnded;
  }

  void requireRoom(long bytes, MemoryBudget.Priority priority) {
    if (!endpoint.budget().hasRoom(bytes, priority)) {
      throw MemoryBudget.exhausted();
    }
  }

  /** For a stream of events, whose head alone would tell nothing and never end. */
  public void refuseHead() {
    if (HttpMethod.HEAD.equals(request.method())) {
      throw ApiException.methodNotAllowed("HEAD", "GET");
    }
  }

  /** Stops work that would begin after its client has left. */
  void requireClient() {
    if (request.response().closed()) {
      throw new CancellationException("The client has left");
    }
  }

  /** Releases the request's memory. Call when nothing more is to be computed or sent from it. */
  public void finish() {
    if (memory != null) {
      memory.close();
    }
    if (meter != null) {
      meter.requestEnded();
      meter = null;
    }
  }

  public HttpServerRequest request() {
    return request;
  }

  public Protocol protocol() {
    return endpoint.protocol();
  }

  public Caller caller() {
    return caller;
  }

  public Vertx vertx() {
    return context.owner();
  }

  /** Says that the answer rests on a ref's last known tip. */
  public boolean isStale() {
    return stale;
  }

  public void markStale() {
    stale = true;
  }

  public void onEventLoop(Runnable action) {
    context.runOnContext(ignored -> action.run());
  }

  /** Answers from any thread. */
  public void send(Answer answer) {
    onEventLoop(() -> attempt(() -> sendNow(answer)));
  }

  /** Runs a step of the request. Whatever it throws becomes the answer. */
  public void attempt(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException e) {
      fail(e);
    }
  }

  /** Answers from the request's event loop. Throws if there is no memory to send a large answer. */
  public void sendNow(Answer answer) {
    if (sendNotModified(answer.entityTag())) {
      return;
    }
    if (answer == Answer.NO_CONTENT) {
      finish();
      begin(answer.status(), null).end();
      return;
    }
    Answer.Encoded compressed = answer.compressed();
    Answer.Encoded body =
        compressed != null && Gzip.isAcceptedBy(request) ? compressed : answer.plain();
    boolean headOnly = HttpMethod.HEAD.equals(request.method());
    Runnable release =
        !headOnly && body.size() > SLICE_BYTES ? holdWhileSending(answer, body) : null;
    HttpServerResponse response = begin(answer.status(), answer.entityTag());
    if (compressed != null) {
      negotiateGzip();
    }
    if (!answer.headers().isEmpty()) {
      response.headers().addAll(answer.headers());
    }
    response.putHeader(HttpHeaders.CONTENT_TYPE, JSON);
    response.putHeader(HttpHeaders.CONTENT_LENGTH, body.length());
    if (release != null) {
      writeFrom(0, body, release);
      return;
    }
    finish();
    if (headOnly) {
      response.end();
    } else {
      response.end(body.slice(0, body.size()));
    }
  }

  /**
   * The answer to a read may be in the cache, and counts once however many clients it goes to. Any
   * other stays within what its request was charged. Returns what ends the charge.
   */
  private Runnable holdWhileSending(Answer answer, Answer.Encoded body) {
    MemoryAccount account = memory();
    if (answer.entityTag() == null) {
      account.releaseAllBut(2L * answer.plain().size() + SLICE_BYTES);
      return () -> {};
    }
    account.close();
    account.charge(BASE_BYTES + SLICE_BYTES, MemoryBudget.Priority.MEDIUM);
    return body.hold(endpoint.budget());
  }

  /** Answers with an error, from any thread. A response that has begun is cut off instead. */
  public void fail(Throwable failure) {
    Answer error = Answer.ofError(failure, endpoint.protocol(), request.headers());
    onEventLoop(
        () -> {
          HttpServerResponse response = request.response();
          if (response.headWritten() || response.closed()) {
            abort();
            return;
          }
          sendNow(error);
          discardUpload();
        });
  }

  /** Sets the status and the common headers, and counts the request. Call on the event loop. */
  public HttpServerResponse begin(int status, @Nullable CharSequence entityTag) {
    endpoint.counts().count(status, System.nanoTime() - began);
    if (!writes) {
      endpoint.counts().countRead(status, misses == null ? null : misses.outcome());
    }
    HttpServerResponse response = request.response().setStatusCode(status);
    if (entityTag != null) {
      response.putHeader(ETAG, entityTag);
    }
    if (stale) {
      response.putHeader(STALE, "true");
    }
    return response;
  }

  /** Ends a response so that the client cannot take it for complete. */
  public void abort() {
    finish();
    if (request.version() == HttpVersion.HTTP_2) {
      request.response().reset(2);
    } else {
      // HttpConnection.close waits until all that was written is taken, which may be never.
      var unused = ((ConnectionBase) request.connection()).channelHandlerContext().close();
    }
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
    finish();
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

  /**
   * Writes part of a body, and then runs one of two actions: {@code lost} if the client has left or
   * was cut off for taking too long. Call on the event loop.
   */
  void writePart(Buffer bytes, boolean last, Runnable taken, Runnable lost) {
    Promise<Void> outcome = Promise.promise();
    long timer =
        vertx().setTimer(endpoint.sendTimeout().toMillis(), id -> outcome.tryFail("Too slow"));
    outcome
        .future()
        .onComplete(
            written -> {
              vertx().cancelTimer(timer);
              if (written.succeeded()) {
                if (last) {
                  finish();
                }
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

  private void writeFrom(int start, Answer.Encoded body, Runnable release) {
    int end = Math.min(body.size(), start + SLICE_BYTES);
    boolean last = end == body.size();
    Runnable next = last ? release : () -> onEventLoop(() -> writeFrom(end, body, release));
    writePart(body.slice(start, end), last, next, release);
  }

  private void discardUpload() {
    if (!request.isEnded()) {
      long timer = vertx().setTimer(LINGER.toMillis(), id -> abort());
      Runnable ended = beginUpload();
      request
          .handler(piece -> {})
          .endHandler(
              end -> {
                vertx().cancelTimer(timer);
                ended.run();
              })
          .resume();
    }
  }
}

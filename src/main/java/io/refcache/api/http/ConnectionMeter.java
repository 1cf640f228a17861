package io.refcache.api.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.util.ReferenceCountUtil;
import io.netty.util.concurrent.ScheduledFuture;
import io.refcache.support.MemoryBudget;
import io.refcache.support.MemoryBudget.Priority;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Charges one connection to the memory budget: the connection itself, heads that are still arriving
 * or are queued behind another request, and cached answers that the client has not taken. A request
 * that needs more has an account of its own. Runs on the connection's event loop, ahead of the HTTP
 * server's handlers.
 */
final class ConnectionMeter extends ChannelDuplexHandler {
  /** Includes a head of up to {@link #FREE_HEAD_BYTES}, so that most requests change no charge. */
  private static final int BASE_BYTES = 10 * 1024;

  private static final int FREE_HEAD_BYTES = 3 * 1024;
  private static final int TLS_BYTES = 48 * 1024;

  /** The parser keeps a buffer as large as the longest line that it has seen. */
  private static final int LONGEST_LINE_BYTES = 64 * 1024;

  /** One read of the server, twice. */
  private static final int SMALL_CHARGE_BYTES = 160 * 1024;

  private static final int BYTES_PER_HEADER = 128;
  private static final int TLS_HANDSHAKE = 0x16;
  private static final Duration TICK = Duration.ofSeconds(15);
  private static final int TICKS_FOR_A_HEAD = 4;

  /** Refused connections wait this long for a request to answer, and only so many of them do. */
  private static final Duration REFUSAL_TIME = Duration.ofSeconds(1);

  private static final Semaphore REFUSALS = new Semaphore(1024);

  private final MemoryBudget budget;
  private final Protocol protocol;
  private final AtomicInteger openRequests = new AtomicInteger();
  private volatile int longestLine;
  private volatile boolean multiplexed;
  private volatile @Nullable ChannelHandlerContext handlerContext;
  private int uploads;
  private boolean hadBody;
  private @Nullable ScheduledFuture<?> timer;
  private @Nullable Boolean tls;
  private long charged;
  private long headBytes;
  private int headLines;
  private int quietTicks;
  private boolean hasWritten;
  private boolean refused;

  ConnectionMeter(MemoryBudget budget, Protocol protocol) {
    this.protocol = protocol;
    this.budget = budget;
  }

  /** Null if the connection is not metered, or is closed. */
  static @Nullable ConnectionMeter of(HttpServerRequest request) {
    return ((ConnectionBase) request.connection()).channel().pipeline().get(ConnectionMeter.class);
  }

  /**
   * Until {@link #requestEnded}, the answer is that request's to account for. Call on any thread.
   */
  void requestBegan(HttpServerRequest request) {
    longestLine = Math.max(longestLine, request.uri().length());
    multiplexed = request.version() == HttpVersion.HTTP_2;
    openRequests.incrementAndGet();
  }

  /** Call on the event loop, as the next two. */
  void requestEnded() {
    openRequests.decrementAndGet();
    answered(requireNonNull(handlerContext));
  }

  /** Until {@link #uploadEnded}, what arrives is a body, which is charged elsewhere or dropped. */
  void uploadBegan() {
    uploads++;
    hadBody = true;
  }

  void uploadEnded() {
    uploads--;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    handlerContext = context;
    timer =
        context
            .executor()
            .scheduleWithFixedDelay(
                () -> tick(context), TICK.toSeconds(), TICK.toSeconds(), TimeUnit.SECONDS);
    context.fireChannelActive();
    settle(context);
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    ByteBuf bytes = (ByteBuf) message;
    if (tls == null) {
      tls = bytes.getByte(bytes.readerIndex()) == TLS_HANDSHAKE;
    }
    if (refused) {
      ReferenceCountUtil.release(message);
      answerRefusal(context);
      return;
    }
    if (headBytes == 0) {
      quietTicks = 0;
    }
    int count = bytes.readableBytes();
    int lines = headBytes + count > FREE_HEAD_BYTES ? lines(bytes) : 0;
    headBytes += count;
    headLines += lines;
    // The server reads 64 KiB at most, and only what it leaves unanswered is held any longer.
    context.fireChannelRead(message);
    if (uploads > 0) {
      headBytes = Math.max(0, headBytes - count);
      headLines = Math.max(0, headLines - lines);
    }
    settle(context);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It is the caller's promise.
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    hasWritten = true;
    quietTicks = 0;
    answered(context);
    context.write(message, promise);
  }

  @Override
  public void flush(ChannelHandlerContext context) {
    context.flush();
    settle(context);
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    if (context.channel().isWritable()) {
      quietTicks = 0;
      settle(context);
    }
    context.fireChannelWritabilityChanged();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    requireNonNull(timer).cancel(false);
    budget.release(charged);
    charged = 0;
    context.fireChannelInactive();
  }

  /**
   * Further requests may be queued behind the answered one. If so, one of them is open in a moment.
   */
  private void answered(ChannelHandlerContext context) {
    if (multiplexed || (headBytes <= FREE_HEAD_BYTES && openRequests.get() == 0)) {
      endHead();
    } else if (openRequests.get() == 0) {
      context
          .executor()
          .execute(
              () -> {
                if (openRequests.get() == 0) {
                  endHead();
                  settle(context);
                }
              });
    }
  }

  private void endHead() {
    if (!hadBody && headBytes > FREE_HEAD_BYTES) {
      longestLine = (int) Math.min(LONGEST_LINE_BYTES, Math.max(longestLine, headBytes));
    }
    hadBody = false;
    headBytes = 0;
    headLines = 0;
  }

  /** Brings the charge up to date, or gives the connection up. */
  private void settle(ChannelHandlerContext context) {
    long needed = (long) BASE_BYTES + (Boolean.TRUE.equals(tls) ? TLS_BYTES : 0);
    needed += Math.max(0, Math.min(longestLine, LONGEST_LINE_BYTES) - FREE_HEAD_BYTES);
    needed += 2L * Math.max(0, headBytes - FREE_HEAD_BYTES) + (long) BYTES_PER_HEADER * headLines;
    Channel channel = context.channel();
    if (!channel.isWritable() && openRequests.get() == 0) {
      needed += channel.bytesBeforeWritable();
    }
    if (needed == charged || refused || !channel.isActive()) {
      return;
    }
    // A connection that is in use gives way last.
    boolean inUse = hasWritten || openRequests.get() > 0;
    Priority priority =
        inUse && needed <= SMALL_CHARGE_BYTES + TLS_BYTES ? Priority.HIGH : Priority.MEDIUM;
    if (needed < charged) {
      budget.release(charged - needed);
      charged = needed;
    } else if (budget.tryCharge(needed - charged, priority)) {
      charged = needed;
    } else {
      refuse(context);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A close that fails leaves nothing to do.
  private void refuse(ChannelHandlerContext context) {
    refused = true;
    // A request under way may yet have an effect, which a refusal would deny.
    if (hasWritten || openRequests.get() > 0 || hadBody || !REFUSALS.tryAcquire()) {
      context.close();
      return;
    }
    context.channel().closeFuture().addListener(closed -> REFUSALS.release());
    context
        .executor()
        .schedule(() -> context.close(), REFUSAL_TIME.toMillis(), TimeUnit.MILLISECONDS);
    if (tls != null) {
      answerRefusal(context);
    }
  }

  /** The rest of the request is dropped as it comes: closing at once could destroy the answer. */
  @SuppressWarnings("FutureReturnValueIgnored") // The connection is closed in any case.
  private void answerRefusal(ChannelHandlerContext context) {
    if (!hasWritten && Boolean.FALSE.equals(tls)) {
      hasWritten = true;
      byte[] body =
          protocol.errorBody(
              ApiException.of(429, "This node has no memory for another connection. Try again."),
              MultiMap.caseInsensitiveMultiMap());
      String head =
          "HTTP/1.1 429 Too Many Requests\r\nRetry-After: 1\r\nConnection: close\r\n"
              + "Content-Type: application/json\r\nContent-Length: "
              + body.length
              + "\r\n\r\n";
      context.writeAndFlush(Unpooled.wrappedBuffer(head.getBytes(US_ASCII), body));
    }
  }

  /**
   * Closes a connection that is stuck in a head or an answer, or is idle while others are refused.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // A close that fails leaves nothing to do.
  private void tick(ChannelHandlerContext context) {
    quietTicks = openRequests.get() > 0 ? 0 : quietTicks + 1;
    boolean stuck = headBytes > 0 || !context.channel().isWritable();
    boolean inTheWay = !budget.hasRoom(BASE_BYTES + TLS_BYTES, Priority.MEDIUM);
    if (quietTicks > (inTheWay ? 2 : stuck ? TICKS_FOR_A_HEAD : Integer.MAX_VALUE)) {
      context.close();
    }
  }

  private static int lines(ByteBuf bytes) {
    int lines = 0;
    int end = bytes.writerIndex();
    for (int at = bytes.indexOf(bytes.readerIndex(), end, (byte) '\n');
        at >= 0;
        at = bytes.indexOf(at + 1, end, (byte) '\n')) {
      lines++;
    }
    return lines;
  }
}

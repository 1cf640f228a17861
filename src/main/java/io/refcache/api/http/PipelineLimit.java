package io.refcache.api.http;

import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.ext.web.RoutingContext;

/**
 * Bounds the requests that an HTTP/1 client has sent ahead of their answers. Vert.x queues them
 * all, and answers the queue by recursion, so a few hundred would overflow an event loop's stack.
 * Past the limit, the connection is closed after the answers that are due. The other requests had
 * no effect, and HTTP has the client send them again.
 */
public final class PipelineLimit extends ChannelDuplexHandler {
  private static final int MAX_UNANSWERED = 32;

  /** Starts with the request that installs this handler. */
  private int unanswered = 1;

  private boolean exceeded;

  private PipelineLimit() {}

  /** The first handler of a router. */
  public static void install(RoutingContext routing) {
    if (routing.request().version() != HttpVersion.HTTP_2) {
      ChannelHandlerContext server =
          ((ConnectionBase) routing.request().connection()).channelHandlerContext();
      if (!server.isRemoved() && server.pipeline().get(PipelineLimit.class) == null) {
        server.pipeline().addBefore(server.name(), null, new PipelineLimit());
      }
    }
    routing.next();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    if (message instanceof HttpRequest && !exceeded) {
      exceeded = unanswered == MAX_UNANSWERED;
      unanswered += exceeded ? 0 : 1;
    }
    if (exceeded) {
      ReferenceCountUtil.release(message);
    } else {
      context.fireChannelRead(message);
    }
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // It is the caller's promise.
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    boolean interim =
        message instanceof HttpResponse response
            && response.status().codeClass() == HttpStatusClass.INFORMATIONAL;
    if (message instanceof LastHttpContent && !interim && --unanswered == 0 && exceeded) {
      context.writeAndFlush(message, promise.unvoid()).addListener(ChannelFutureListener.CLOSE);
    } else {
      context.write(message, promise);
    }
  }
}

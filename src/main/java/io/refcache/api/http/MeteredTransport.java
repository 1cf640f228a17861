package io.refcache.api.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.refcache.support.MemoryBudget;
import io.vertx.core.impl.VertxBuilder;
import io.vertx.core.impl.transports.JDKTransport;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.spi.VertxServiceProvider;
import org.jspecify.annotations.Nullable;

/**
 * Gives each connection to the public port a {@link ConnectionMeter}. Neither Quarkus nor Vert.x
 * shows a connection before its first request, so this hooks into Vert.x as a service provider.
 */
public final class MeteredTransport extends JDKTransport implements VertxServiceProvider {
  private record Metering(MemoryBudget budget, Protocol protocol, int managementPort) {}

  private static volatile @Nullable Metering metering;

  /**
   * Meters the servers that listen from now on, but for the management port, which leases need. A
   * connection that is refused before it has a path gets the error body of {@code protocol}.
   */
  public static void meter(MemoryBudget budget, Protocol protocol, int managementPort) {
    metering = new Metering(budget, protocol, managementPort);
  }

  @Override
  public void init(VertxBuilder builder) {
    builder.findTransport(this);
  }

  @Override
  public void configure(NetServerOptions options, boolean domainSocket, ServerBootstrap bootstrap) {
    super.configure(options, domainSocket, bootstrap);
    Metering current = metering;
    if (current != null && options.getPort() != current.managementPort()) {
      bootstrap.handler(
          new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object accepted) {
              ((Channel) accepted)
                  .pipeline()
                  .addFirst(new ConnectionMeter(current.budget(), current.protocol()));
              context.fireChannelRead(accepted);
            }
          });
    }
  }
}

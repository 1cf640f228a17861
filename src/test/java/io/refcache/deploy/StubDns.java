package io.refcache.deploy;

import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.handler.codec.dns.DatagramDnsQuery;
import io.netty.handler.codec.dns.DatagramDnsQueryDecoder;
import io.netty.handler.codec.dns.DatagramDnsResponse;
import io.netty.handler.codec.dns.DatagramDnsResponseEncoder;
import io.netty.handler.codec.dns.DefaultDnsRawRecord;
import io.netty.handler.codec.dns.DnsQuestion;
import io.netty.handler.codec.dns.DnsRecordType;
import io.netty.handler.codec.dns.DnsResponseCode;
import io.netty.handler.codec.dns.DnsSection;
import io.netty.util.NetUtil;
import io.refcache.testing.Programs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The name server of a cluster, on loopback. It knows only the names that a test gives it. */
final class StubDns implements AutoCloseable {
  private final NioEventLoopGroup thread = new NioEventLoopGroup(1);
  private final Map<String, List<String>> addresses = new ConcurrentHashMap<>();
  private final String ownAddress;

  StubDns() {
    // resolv.conf cannot name another port, so runs are kept apart by their address instead.
    long run = ProcessHandle.current().pid();
    ownAddress = "127.53.%d.%d".formatted(run / 250 % 250, 1 + run % 250);
    var bound =
        new Bootstrap()
            .group(thread)
            .channel(NioDatagramChannel.class)
            .handler(
                new ChannelInitializer<>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    channel
                        .pipeline()
                        .addLast(
                            new DatagramDnsQueryDecoder(),
                            new DatagramDnsResponseEncoder(),
                            new Answers());
                  }
                })
            .bind(ownAddress, 53)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      close();
    }
    Programs.require(
        "right to listen on port 53",
        "run the tests as root",
        () -> Optional.of(bound).filter(ChannelFuture::isSuccess));
  }

  /** As the kubelet writes it for a pod in the namespace {@code data}. */
  String resolverConfiguration() {
    return """
        nameserver %s
        search data.svc.cluster.local svc.cluster.local cluster.local
        options ndots:5
        """
        .formatted(ownAddress);
  }

  /** Without addresses the answer is NXDOMAIN, as for a headless Service without pods. */
  void answer(String name, List<String> ipv4Addresses) {
    addresses.put(name + ".", List.copyOf(ipv4Addresses));
  }

  @Override
  public void close() {
    thread.shutdownGracefully(0, 0, TimeUnit.SECONDS).syncUninterruptibly();
  }

  private final class Answers extends SimpleChannelInboundHandler<DatagramDnsQuery> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, DatagramDnsQuery query) {
      DnsQuestion question = query.recordAt(DnsSection.QUESTION);
      List<String> found = addresses.getOrDefault(question.name(), List.of());
      var response =
          new DatagramDnsResponse(
                  /* sender= */ query.recipient(), /* recipient= */ query.sender(), query.id())
              .setAuthoritativeAnswer(true)
              .setRecursionAvailable(true)
              .setCode(found.isEmpty() ? DnsResponseCode.NXDOMAIN : DnsResponseCode.NOERROR)
              .addRecord(DnsSection.QUESTION, question);
      if (question.type().equals(DnsRecordType.A)) {
        for (String address : found) {
          var bytes = Unpooled.wrappedBuffer(NetUtil.createByteArrayFromIpAddressString(address));
          response.addRecord(
              DnsSection.ANSWER,
              new DefaultDnsRawRecord(question.name(), DnsRecordType.A, 1, bytes));
        }
      }
      var unused = context.writeAndFlush(response);
    }
  }
}

package io.refcache.cluster.peers;

import static io.refcache.cluster.node.TestNode.PERSIST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.cluster.node.TestNode;
import io.refcache.model.Ref;
import io.refcache.settings.PeerSettings;
import io.refcache.testing.Ports;
import io.refcache.testing.Programs;
import io.refcache.testing.TestDatabase;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  private static final String NAMES = PERSIST + "cache-invalidations.service-names";
  private static final String ADDRESS = "refcache.peers.address";
  private static final String HOST = "quarkus.management.host";
  private static final String PORT = "quarkus.management.port";

  private final TestDatabase database = TestDatabase.create();

  @Test
  void nodesOnBothAddressFamiliesAndDifferentPortsReachEachOther() throws Exception {
    var ipv6 = Optional.ofNullable(NetworkInterface.getByInetAddress(loopback("::1")));
    Programs.require("address ::1", "switch IPv6 on for the loopback interface", () -> ipv6);
    String one = Integer.toString(Ports.free());
    String other = Integer.toString(Ports.free());
    String names = "=[::1]:" + one + " , 127.0.0.1:" + other;
    try (var a = new TestNode(database, HOST, "::1", PORT, one, NAMES, names);
        var b = new TestNode(database, PORT, other, NAMES, names)) {
      a.awaitCaching().refs().find("main");
      b.awaitCaching().refs().find("main");

      Ref first = b.advance("main");
      assertThat(a.refs().find("main")).contains(first);
      Ref second = a.advance("main");
      assertThat(b.refs().find("main")).contains(second);
      assertThat(a.metric("refcache.holds.received")).isPositive();
      assertThat(b.metric("refcache.write.stalls")).isZero();
    }
  }

  @Test
  void aFailingNameIsReportedAndFoundOnceItResolves() throws Exception {
    String port = Integer.toString(Ports.free());
    String tokens = PERSIST + "cache-invalidations.valid-tokens";
    PeerSettings settings =
        TestNode.settings(Map.of(NAMES, "peers.test:" + port, "refcache.embedded.enabled", "true"))
            .peers();
    var answer = new AtomicReference<InetAddress[]>();
    Discovery.Resolver resolver =
        host -> {
          if (answer.get() == null) {
            throw new UnknownHostException(host);
          }
          return answer.get();
        };
    var meters = new SimpleMeterRegistry();
    var health = new PeerHealth(meters, Duration.ofMinutes(1));
    try (var node = new TestNode(database, PORT, port, tokens, "new,old");
        var client =
            new PeerClient(
                settings,
                TestPeer.tokens(database, "old"),
                new EarlierPeers(Duration.ZERO),
                Duration.ofSeconds(10))) {
      var id = node.node().cluster().membership().node();
      var discovery = new Discovery(id, settings, resolver, client, health);

      assertThat(discovery.lookUp()).isLessThan(settings.lookupInterval());
      assertThat(health.problems().get("peers.test")).contains("DNS");
      assertThat(meters.counter("refcache.peer.failures", "cause", "dns").count()).isOne();

      answer.set(new InetAddress[] {loopback("::1"), loopback("127.0.0.1")});
      assertThat(discovery.lookUp()).isEqualTo(settings.lookupInterval());
      assertThat(discovery.ownAddress()).isEqualTo("127.0.0.1:" + port);
      assertThat(health.problems()).doesNotContainKey("peers.test");
    }
  }

  @Test
  void nodesThatAreToldTheirAddressCacheThoughNoNameLeadsToThem() {
    String nowhere = "127.0.0.1:" + Ports.free();
    try (var a = new TestNode(database, NAMES, nowhere, ADDRESS, "127.0.0.1");
        var b = new TestNode(database, NAMES, nowhere, ADDRESS, "127.0.0.1")) {
      a.awaitCaching().refs().find("main");
      Ref tip = b.awaitCaching().advance("main");

      assertThat(a.refs().find("main")).contains(tip);
      assertThat(b.metric("refcache.write.stalls")).isZero();
    }
  }

  @Test
  void aNodeThatIsToldAnotherNodesAddressNeverGivesAStaleRead() {
    String port = Integer.toString(Ports.free());
    try (var a = new TestNode(database, PORT, port).awaitCaching();
        var b = new TestNode(database, ADDRESS, "127.0.0.1:" + port)) {
      await().until(() -> b.node().cluster().membership().status().startsWith("not reached by"));
      b.refs().find("main");
      Ref tip = a.advance("main");

      assertThat(b.refs().find("main")).contains(tip);
    }
  }

  @Test
  void nodesThatCannotFindEachOtherStallOnceAndStayFresh() {
    String nowhere = "127.0.0.1:" + Ports.free();
    try (var a = new TestNode(database, NAMES, nowhere).awaitCaching();
        var b = new TestNode(database, NAMES, nowhere)) {
      for (int i = 0; i < 20; i++) {
        a.refs().find("main");
        Ref tip = b.advance("main");
        assertThat(a.refs().find("main")).contains(tip);
      }

      assertThat(b.metric("refcache.write.stalls")).isOne();
      assertThat(b.node().cluster().health().problems().toString()).contains("service-names");
    }
  }

  private static InetAddress loopback(String literal) throws UnknownHostException {
    return InetAddress.getAllByName(literal)[0];
  }
}

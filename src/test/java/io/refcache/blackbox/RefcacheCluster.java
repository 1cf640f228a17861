package io.refcache.blackbox;

import static java.util.stream.Collectors.joining;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Three packaged nodes, none started yet, and a PostgreSQL with fsync. Each node reaches the
 * database, and is reached by its peers, through a proxy of its own.
 */
final class RefcacheCluster implements Cluster {
  record Member(NodeProcess process, TcpProxy databaseLink, TcpProxy peerLink) {}

  private static final Path LOGS = Path.of("target", "faults");

  private final TestServer postgres = TestServer.startPrivate();
  private final TestDatabase database = postgres.createDatabase();
  private final List<Member> members = new ArrayList<>();

  RefcacheCluster() {
    for (int node = 0; node < SIZE; node++) {
      var databaseLink = new TcpProxy(database.port());
      var process = new NodeProcess(database.through(databaseLink.port()));
      members.add(new Member(process, databaseLink, new TcpProxy(process.managementPort())));
    }
    String peers = members.stream().map(m -> m.peerLink().address()).collect(joining(","));
    for (Member member : members) {
      member.process().set(NodeProcess.SERVICE_NAMES, peers).set("quarkus.shutdown.delay", "PT1S");
    }
  }

  TestServer postgres() {
    return postgres;
  }

  Member member(int node) {
    return members.get(node);
  }

  NodeProcess process(int node) {
    return member(node).process();
  }

  /** Runs a subcommand as a process of its own, and prints its result. It must succeed. */
  void command(String... arguments) {
    try (var tool = new NodeProcess(database).launch(arguments)) {
      if (tool.awaitExit() != 0) {
        throw new AssertionError(arguments[0] + " failed:\n" + tool.log());
      }
      System.out.print(tool.log());
    }
  }

  List<Integer> running() {
    return IntStream.range(0, SIZE).filter(node -> process(node).isAlive()).boxed().toList();
  }

  @Override
  public List<Endpoint> endpoints() {
    return members.stream()
        .map(Member::process)
        .map(node -> new Endpoint(loopback(node.port()), loopback(node.managementPort())))
        .toList();
  }

  @Override
  public void restartCold() {
    for (Member member : members) {
      member.process().close();
      member.databaseLink().pass();
    }
    command("verify");
    process(0).start();
  }

  /** Ends all processes, and keeps the nodes' logs in target/faults. */
  @Override
  public void close() {
    for (Member member : members) {
      member.process().close();
      member.databaseLink().close();
      member.peerLink().close();
    }
    postgres.close();
    try {
      Files.createDirectories(LOGS);
      for (int node = 0; node < SIZE; node++) {
        if (Files.exists(process(node).folder().resolve("node.log"))) {
          Files.writeString(LOGS.resolve("node-" + node + ".log"), process(node).log());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static InetSocketAddress loopback(int port) {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }
}

package io.refcache.blackbox;

import static java.util.stream.Collectors.joining;

import io.refcache.api.http.Endpoint;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestKeys;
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
 * Three packaged nodes, none started yet, and one or two PostgreSQL servers with fsync. Each node
 * reaches each server, and is reached by its peers, through a proxy of its own.
 */
final class RefcacheCluster implements Cluster {
  record Member(NodeProcess process, List<TcpProxy> databaseLinks, TcpProxy peerLink) {}

  private static final Path LOGS = Path.of("target", "faults");

  private final List<TestServer> servers = new ArrayList<>(List.of(TestServer.startPrivate()));
  private final TestDatabase database = servers.get(0).createDatabase();
  private final List<Member> members = new ArrayList<>();
  private final List<TcpProxy> storageLinks = new ArrayList<>();
  private int primary;
  private String headers = "";

  /** A standby is synchronous, and the nodes' URL names both servers. */
  RefcacheCluster(boolean withStandby) {
    if (withStandby) {
      servers.add(TestServer.startPrivate());
      attachStandby();
    }
    for (int node = 0; node < SIZE; node++) {
      List<TcpProxy> links = servers.stream().map(server -> new TcpProxy(server.port())).toList();
      String hosts = links.stream().map(TcpProxy::address).collect(joining(","));
      var process =
          new NodeProcess(database)
              .set(
                  "quarkus.datasource.jdbc.url",
                  "jdbc:postgresql://" + hosts + "/" + database.name());
      members.add(new Member(process, links, new TcpProxy(process.managementPort())));
    }
    String peers = members.stream().map(m -> m.peerLink().address()).collect(joining(","));
    for (Member member : members) {
      member.process().set(NodeProcess.SERVICE_NAMES, peers).set("quarkus.shutdown.delay", "PT1S");
    }
  }

  /** Gives the nodes a warehouse, which each reaches through a proxy. */
  void useWarehouse(Minio minio) {
    for (Member member : members) {
      var link = new TcpProxy(minio.port());
      storageLinks.add(link);
      minio
          .serve(member.process())
          .set(Minio.OPTIONS + "endpoint", "http://" + link.address())
          .set(Minio.OPTIONS + "request-signing-enabled", false)
          .set(Minio.OPTIONS + "client-iam.enabled", false)
          .set("refcache.storage.timeout", "PT2S");
    }
  }

  void requireKeys() {
    members.forEach(member -> TestKeys.protect(member.process()));
    headers = "Authorization: Bearer " + TestKeys.ADMIN + "\r\n";
  }

  @Override
  public String headers() {
    return headers;
  }

  boolean hasWarehouse() {
    return !storageLinks.isEmpty();
  }

  TcpProxy storageLink(int node) {
    return storageLinks.get(node);
  }

  TestServer postgres() {
    return servers.get(primary);
  }

  TestServer standby() {
    return servers.get(1 - primary);
  }

  /** The database on the present primary, without a proxy. */
  TestDatabase database() {
    return database.through(postgres().port());
  }

  /** The node's link to the present primary. */
  TcpProxy databaseLink(int node) {
    return member(node).databaseLinks().get(primary);
  }

  /** Kills the primary, promotes the standby, and makes the former primary its standby. */
  void failOver() {
    postgres().crash();
    primary = 1 - primary;
    database().query("select pg_promote()");
    attachStandby();
  }

  private void attachStandby() {
    standby().follow(postgres());
    database().execute("alter system set synchronous_standby_names = '*'");
    database().execute("select pg_reload_conf()");
    Waiting.until(
        "the standby is synchronous",
        () -> database().query("select sync_state from pg_stat_replication").contains("sync"));
  }

  Member member(int node) {
    return members.get(node);
  }

  NodeProcess process(int node) {
    return member(node).process();
  }

  /** Runs a subcommand as a process of its own, and prints its result. It must succeed. */
  void command(String... arguments) {
    try (var tool = new NodeProcess(database()).launch(arguments)) {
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
      member.databaseLinks().forEach(TcpProxy::pass);
    }
    command("verify");
    process(0).start();
  }

  /** Ends all processes, and keeps the nodes' logs in target/faults. */
  @Override
  public void close() {
    for (Member member : members) {
      member.process().close();
      member.databaseLinks().forEach(TcpProxy::close);
      member.peerLink().close();
    }
    storageLinks.forEach(TcpProxy::close);
    servers.forEach(TestServer::close);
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

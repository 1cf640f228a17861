package io.refcache.blackbox;

import static java.util.stream.Collectors.joining;

import io.refcache.testing.NessieProcess;
import io.refcache.testing.Ports;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestServer;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Three running nodes of the real Nessie that cache refs and send each other invalidations. */
final class NessieCluster implements Cluster {
  private static final String PERSIST = "nessie.version.store.persist.";

  private final TestServer postgres = TestServer.startPrivate();
  private final List<Endpoint> endpoints = new ArrayList<>();
  private final List<NessieProcess> processes = new ArrayList<>();
  private final Map<String, String> settings = new HashMap<>();

  @SuppressWarnings("AddressSelection") // The hosts are literal addresses.
  NessieCluster() {
    // Nessie's peers share one management port number, and it takes 127.0.0.1 for itself.
    int managementPort = Ports.free();
    for (int node = 0; node < SIZE; node++) {
      String address = "127.0.0." + (node + 2);
      endpoints.add(
          new Endpoint(
              new InetSocketAddress(address, Ports.free()),
              new InetSocketAddress(address, managementPort)));
    }
    TestDatabase database = postgres.createDatabase();
    settings.putAll(
        NessieProcess.onPostgres(database.url(), database.username(), database.password()));
    settings.put(
        PERSIST + "cache-invalidations.service-names",
        endpoints.stream().map(node -> "=" + node.api().getHostString()).collect(joining(",")));
    settings.put(PERSIST + "cache-invalidations.valid-tokens", UUID.randomUUID().toString());
    settings.put(PERSIST + "reference-cache-ttl", "PT5M");
    // The first node sets up the database alone.
    launch(0).awaitReady();
    List.of(launch(1), launch(2)).forEach(NessieProcess::awaitReady);
  }

  @Override
  public List<Endpoint> endpoints() {
    return endpoints;
  }

  @Override
  public void restartCold() {
    killAll();
    launch(0).awaitReady();
  }

  @Override
  public void close() {
    killAll();
    postgres.close();
  }

  private NessieProcess launch(int node) {
    Endpoint at = endpoints.get(node);
    var process =
        NessieProcess.launch(
            at.api().getHostString(), at.api().getPort(), at.management().getPort(), settings);
    processes.add(process);
    return process;
  }

  private void killAll() {
    processes.forEach(NessieProcess::close);
    processes.clear();
  }
}

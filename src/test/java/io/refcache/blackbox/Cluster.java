package io.refcache.blackbox;

import java.net.InetSocketAddress;
import java.util.List;

/** Servers of the Nessie API on one database. Nodes are known by their place in the list. */
interface Cluster extends AutoCloseable {
  int SIZE = 3;

  record Endpoint(InetSocketAddress api, InetSocketAddress management) {}

  List<Endpoint> endpoints();

  /** Whole lines, for each request of a client. */
  default String headers() {
    return "";
  }

  /** Kills all nodes and starts node 0, which then knows only what the database holds. */
  void restartCold();

  @Override
  void close();
}

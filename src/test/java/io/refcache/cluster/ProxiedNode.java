package io.refcache.cluster;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.TcpProxy;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/** A node with one proxy between it and the database, and one between its peers and it. */
record ProxiedNode(NodeProcess process, TcpProxy databaseLink, TcpProxy peerLink) {
  private static final Pattern DATA_TABLES = Pattern.compile("\\.(refs|objs)\\b");

  static ProxiedNode on(TestDatabase database) {
    var databaseLink = new TcpProxy(database.port());
    var process = new NodeProcess(database.through(databaseLink.port()));
    return new ProxiedNode(process, databaseLink, new TcpProxy(process.managementPort()));
  }

  TestClient api() {
    return process.api();
  }

  double metric(String name, String... labels) {
    return process.metric(name, labels);
  }

  /**
   * From now on, counts the statements on refs and objects that cross the database link. The node
   * must not prepare its statements, or their text crosses only once.
   */
  AtomicInteger countDataQueries() {
    var count = new AtomicInteger();
    databaseLink.observeRequests(
        request -> count.addAndGet((int) DATA_TABLES.matcher(request).results().count()));
    return count;
  }

  void mendLinks() {
    databaseLink.observeRequests(request -> {});
    databaseLink.pass();
    peerLink.retarget(process.managementPort());
    peerLink.pass();
  }
}

package io.refcache.blackbox;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Minio;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * Iceberg's own client appends to shared tables through each node's REST catalog, and others load
 * them. The writers have full rights on the storage, so a wrong answer to a commit makes them
 * delete live files.
 */
final class TableWorkload implements AutoCloseable {
  private static final List<String> NAMES = List.of("one", "two");

  private enum Outcome {
    ACKNOWLEDGED,
    REFUSED,
    UNKNOWN
  }

  private final RefcacheCluster cluster;
  private final Minio minio;
  private final Map<String, Outcome> appends = new ConcurrentHashMap<>();
  private final Map<String, Long> acknowledgedSequence = new ConcurrentHashMap<>();
  private final Queue<String> violations = new ConcurrentLinkedQueue<>();
  private final AtomicLong loads = new AtomicLong();
  private final List<CompletableFuture<Void>> threads = new ArrayList<>();
  private volatile boolean running = true;

  /** Starts the clients. Node 0 must be running. */
  TableWorkload(RefcacheCluster cluster, Minio minio) {
    this.cluster = cluster;
    this.minio = minio;
    cluster.process(0).api().createBranch("tables", TestClient.EMPTY).ok();
    rest(0).post("/namespaces", Rest.namespace("db")).ok();
    NAMES.forEach(name -> rest(0).post("/namespaces/db/tables", Rest.table(name)).ok());
    for (int i = 0; i < Cluster.SIZE; i++) {
      int node = i;
      var catalog = Suppliers.memoize(() -> catalog(node));
      repeat(Duration.ofMillis(150), name -> append(catalog.get(), name));
      repeat(Duration.ofMillis(20), name -> load(node, name));
    }
  }

  /**
   * Call after {@link #close}. Reads every snapshot's manifests through node 0, and prints what it
   * finds.
   */
  boolean isClean() {
    RESTCatalog catalog = catalog(0);
    Multiset<String> stored = HashMultiset.create();
    for (String name : NAMES) {
      Table table = catalog.loadTable(TableIdentifier.of("db", name));
      table.snapshots().forEach(snapshot -> snapshot.allManifests(table.io()));
      table.newScan().planFiles().forEach(task -> stored.add(task.file().location()));
    }
    appends.forEach(
        (file, outcome) -> {
          int times = stored.count(file);
          if (times > 1
              || (times == 0 && outcome == Outcome.ACKNOWLEDGED)
              || (times == 1 && outcome == Outcome.REFUSED)) {
            violations.add(
                "An append that was " + outcome + " is in its table " + times + " times: " + file);
          }
        });
    System.out.printf(
        "%nREST: %,d loads; appends %s; %,d files in the tables; %d violations%n",
        loads.get(), HashMultiset.create(appends.values()), stored.size(), violations.size());
    violations.stream().limit(20).forEach(System.out::println);
    return violations.isEmpty() && appends.containsValue(Outcome.ACKNOWLEDGED) && loads.get() > 0;
  }

  @Override
  public void close() {
    running = false;
    threads.forEach(CompletableFuture::join);
  }

  private void append(RESTCatalog catalog, String name) {
    Table table = catalog.loadTable(TableIdentifier.of("db", name));
    String file = table.location() + "/data/" + UUID.randomUUID() + ".parquet";
    try {
      table
          .newAppend()
          .appendFile(
              DataFiles.builder(table.spec())
                  .withPath(file)
                  .withFileSizeInBytes(1)
                  .withRecordCount(1)
                  .build())
          .commit();
      appends.put(file, Outcome.ACKNOWLEDGED);
      acknowledgedSequence.merge(name, table.currentSnapshot().sequenceNumber(), Math::max);
    } catch (RuntimeException e) {
      appends.putIfAbsent(file, e instanceof CleanableFailure ? Outcome.REFUSED : Outcome.UNKNOWN);
    }
  }

  private void load(int node, String name) {
    long least = acknowledgedSequence.getOrDefault(name, 0L);
    Reply reply =
        rest(node)
            .forLoad()
            .withTimeout(Duration.ofMillis(500))
            .get("/namespaces/db/tables/" + name + "?snapshots=refs");
    if (reply.status() == 200) {
      loads.incrementAndGet();
      long seen = reply.json().requiredAt("/metadata/last-sequence-number").asLong();
      if (seen < least) {
        violations.add(
            "Node %d gave %s at sequence number %d after %d was acknowledged"
                .formatted(node, name, seen, least));
      }
    } else if (reply.status() != 503 && reply.status() != 429) {
      violations.add("Node " + node + " answered a load with " + reply);
    }
  }

  private void repeat(Duration pause, Consumer<String> step) {
    threads.add(
        CompletableFuture.runAsync(
            () -> {
              for (int round = 0; running; round++) {
                try {
                  step.accept(NAMES.get(round % NAMES.size()));
                  Waiting.pause(pause);
                } catch (RuntimeException nodeIsAway) {
                  Waiting.pause(Duration.ofMillis(300));
                }
              }
            },
            work -> new Thread(work, "table client").start()));
  }

  private TestClient rest(int node) {
    return Rest.client(cluster.process(node), "tables");
  }

  private RESTCatalog catalog(int node) {
    var catalog = new RESTCatalog();
    catalog.initialize(
        "faults",
        Map.of(
            "uri",
            cluster.process(node).url() + "/iceberg/tables",
            "http-client.type",
            "urlconnection",
            "s3.access-key-id",
            Minio.KEY,
            "s3.secret-access-key",
            Minio.SECRET,
            "s3.endpoint",
            minio.url(),
            "client.region",
            "us-east-1",
            "rest.client.max-retries",
            "2"));
    return catalog;
  }
}

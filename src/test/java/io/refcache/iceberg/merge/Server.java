package io.refcache.iceberg.merge;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** A node with a warehouse, used only through its public port, so that any release will do. */
final class Server implements AutoCloseable {
  final TestDatabase database = TestDatabase.create();
  final Map<String, String> settings = new HashMap<>(database.settings());
  final NodeProcess node = new NodeProcess(database);
  final TestClient api;
  final RESTCatalog catalog;
  private final AtomicInteger names = new AtomicInteger();

  Server(Path jar) {
    this(jar, "file://" + Reaper.temporaryFolder("lake"), null);
  }

  /** {@code minio} is null for a folder. */
  Server(Path jar, String warehouse, Minio minio) {
    settings.put("nessie.catalog.warehouses.lake.location", warehouse);
    settings.put("refcache.lease.term", "1s");
    settings.putAll(minio == null ? Map.of() : minio.options());
    settings.forEach(node::set);
    node.jar(jar).start();
    api = node.api();
    catalog =
        minio == null
            ? Rest.catalog(node.url() + "/iceberg")
            : Rest.catalog(
                node.url() + "/iceberg",
                "io-impl",
                S3FileIO.class.getName(),
                "http-client.type",
                "urlconnection",
                "header.X-Iceberg-Access-Delegation",
                "none",
                "s3.access-key-id",
                Minio.KEY,
                "s3.secret-access-key",
                Minio.SECRET);
    catalog.createNamespace(Namespace.of("db"));
    start = api.head("main");
  }

  /** Has only the namespace. */
  final String start;

  String newName() {
    return "h" + names.incrementAndGet();
  }

  static TableIdentifier on(String branch, String table) {
    return TableIdentifier.of("db", table + "@" + branch);
  }

  List<String> tables(String branch) {
    return api.keys(branch).stream().filter(key -> !key.equals("db")).toList();
  }

  /** {@code request} has what the body has besides the source. */
  Reply merge(String source, String target, String expected, String query, Map<String, ?> request) {
    Map<String, Object> body = new HashMap<>(request);
    body.putAll(Map.of("fromRefName", source, "fromHash", api.head(source)));
    return api.post(
        "/trees/" + target + "@" + expected + "/history/merge?explain=true" + query, body);
  }

  Reply transplant(String source, List<String> commits, String target) {
    return api.post(
        "/trees/" + target + "@" + api.head(target) + "/history/transplant",
        Map.of("fromRefName", source, "hashesToTransplant", commits));
  }

  Reply undo(String verb, Map<String, ?> request) {
    return new TestClient(node.url()).post("/api/" + verb, request);
  }

  static Map<String, Object> key(String table) {
    return Map.of("elements", List.of("db", table));
  }

  @Override
  public void close() throws IOException {
    catalog.close();
    node.close();
  }
}

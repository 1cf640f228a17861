package io.refcache.api.input;

import static io.refcache.testing.TestClient.EMPTY;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A node, and a branch in the state that a sample expects, which is made anew after a change. */
final class Stage implements AutoCloseable {
  final Path warehouse = Reaper.temporaryFolder("lake");
  final NodeProcess node =
      new NodeProcess(TestDatabase.create())
          .set("nessie.catalog.warehouses.lake.location", warehouse)
          .start()
          .awaitCaching();
  final TestClient root = node.api().forLoad().at(node.url());
  private final TestClient api = node.api().forLoad();
  private final Map<String, String> values = new HashMap<>();
  private final String base;
  private int branches;
  private int files;

  Stage() {
    TestClient main = Rest.client(node, "main");
    main.post("/namespaces", Rest.namespace("db")).ok();
    main.post("/namespaces/db/views", Rest.view("v")).ok();
    base = api.head("main");
    api.createBranch("side", base).ok();
    Rest.client(node, "side")
        .post("/namespaces/db/properties", Map.of("updates", Map.of("on", "side")))
        .ok();
    values.put("DB_", api.content("main", "db").text("/content/id"));
    values.put("SIDE_", api.head("side"));
    values.put("ROOT_", warehouse.toString());
  }

  String branch() {
    return values.get("BRANCH_");
  }

  boolean hasChanged() {
    return !api.head(branch()).equals(values.get("TIP_"));
  }

  void reset(Sample sample) {
    String branch = "b" + ++branches;
    values.put("BRANCH_", branch);
    values.put("TIP_", api.createBranch(branch, base).hash());
    String text = sample.path() + sample.body();
    if (text.contains("TABLE_") || text.contains("METADATA_")) {
      // A table of its own, since all branches share what one gives out.
      TestClient rest = Rest.client(node, branch).forLoad();
      Reply created = rest.post("/namespaces/db/tables", Rest.table("t")).ok();
      Reply table =
          rest.post("/namespaces/db/tables/t", Rest.append(created.json(), 1, "main")).ok();
      values.put("TABLE_", "t");
      values.put("UUID_", table.text("/metadata/table-uuid"));
      values.put("LOCATION_", table.text("/metadata/location"));
      values.put("METADATA_", table.text("/metadata-location"));
      values.put("TIP_", api.head(branch));
    }
    if (text.contains("DELETED_")) {
      values.put("DELETED_", "gone" + branches);
      api.delete("gone" + branches, api.createBranch("gone" + branches, EMPTY).hash()).ok();
    }
  }

  Reply send(Sample sample, String body) {
    if (!sample.method().equals("FILE")) {
      return root.send(sample.method(), filled(sample.path()), filled(body));
    }
    try {
      Path folder = Files.createDirectories(warehouse.resolve(branch()));
      Path file = Files.writeString(folder.resolve(++files + ".metadata.json"), filled(body));
      return root.post(
          filled(sample.path()), Map.of("name", "new", "metadata-location", file.toString()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What clients and the browser do with whatever a request has stored. */
  List<Reply> use(Sample sample) {
    if (!sample.isIceberg()) {
      return List.of(
          api.get("/trees/" + branch() + "/history?fetch=ALL"),
          root.get("/api/changes?order=newest&max-records=1"),
          api.get("/config/repository?type=GARBAGE_COLLECTOR"));
    }
    TestClient rest = Rest.client(node, branch()).forLoad();
    String path =
        "/namespaces/db/"
            + (sample.path().contains("view") ? "views/" : "tables/")
            + (sample.path().endsWith("/v") ? "v" : sample.body().contains("TABLE_") ? "t" : "new");
    return List.of(
        rest.get(path + "?snapshots=refs"),
        root.get("/api/diff?from=main&to=" + branch()),
        rest.post(path, Rest.setProperty("used", "yes")));
  }

  private String filled(String text) {
    String filled = text;
    for (var value : values.entrySet()) {
      // Not within a word such as ICEBERG_TABLE.
      filled = filled.replaceAll("\\b" + value.getKey(), value.getValue());
    }
    return filled;
  }

  @Override
  public void close() {
    node.close();
  }
}

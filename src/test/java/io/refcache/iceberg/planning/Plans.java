package io.refcache.iceberg.planning;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.TestClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Fetches plans as plain JSON. */
final class Plans {
  private Plans() {}

  /** All pages, each from the next of the nodes in turn. */
  static List<JsonNode> pages(String table, Object request, TestClient... nodes) {
    List<JsonNode> pages =
        new ArrayList<>(List.of(nodes[0].post(table + "/plan", request).ok().json()));
    for (int at = 0; at < pages.size(); at++) {
      for (JsonNode token : pages.get(at).get("plan-tasks")) {
        pages.add(
            nodes[pages.size() % nodes.length]
                .post(table + "/tasks", Map.of("plan-task", token.asText()))
                .ok()
                .json());
      }
    }
    return pages;
  }

  static List<String> paths(List<JsonNode> pages) {
    return pages.stream()
        .flatMap(page -> page.get("file-scan-tasks").valueStream())
        .map(task -> task.at("/data-file/file-path").asText())
        .toList();
  }
}

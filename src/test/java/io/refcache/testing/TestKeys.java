package io.refcache.testing;

import java.util.List;
import java.util.Map;

/** Built-in keys for tests. */
public final class TestKeys {
  public static final String ADMIN = "refcache_key_" + "0123456789abcdef".repeat(4);

  private TestKeys() {}

  /** Turns sign-in on, with {@link #ADMIN} as the first key. */
  public static NodeProcess protect(NodeProcess node) {
    return node.set("nessie.server.authentication.enabled", true)
        .set("refcache.access.first-key", ADMIN);
  }

  /** For paths from the root. */
  public static TestClient as(NodeProcess node, String key) {
    return new TestClient(node.url()).withHeader("Authorization", "Bearer " + key);
  }

  /** A key whose one role has its name. */
  public static String create(NodeProcess node, String name) {
    return as(node, ADMIN)
        .post("/api/access/keys", Map.of("name", name, "roles", List.of(name)))
        .ok()
        .text("/key");
  }

  public static void grant(
      NodeProcess node, String level, String namespace, String role, String branches) {
    as(node, ADMIN).post("/api/access/grants", grants(level, namespace, role, branches)).ok();
  }

  public static Map<String, Object> grants(
      String level, String namespace, String role, String branches) {
    return Map.of(
        "grants",
        List.of(
            Map.of("level", level, "namespace", namespace, "role", role, "branches", branches)));
  }
}

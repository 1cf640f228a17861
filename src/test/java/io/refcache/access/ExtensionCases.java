package io.refcache.access;

import static io.refcache.access.GuardedCatalog.assertDenied;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.TestClient;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules on Refcache's own routes. An admin asks first, so that each answer is in the cache. */
abstract class ExtensionCases {
  private final GuardedCatalog catalog;
  private final TestClient admin;
  private final TestClient reader;

  ExtensionCases(GuardedCatalog catalog) {
    this.catalog = catalog;
    this.admin = client("ada", "admins");
    this.reader = client("rita", "sales-readers");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/changes?ref=hidden",
        "/changes?follow=true&ref=hidden",
        "/diff?to=hidden",
        "/diff?from=hidden&to=main",
        "/refs?base=hidden",
        "/resolve?revision=hidden",
        "/children?revision=hidden"
      })
  void aHiddenRefIsDenied(String path) {
    admin.get(path.replace("follow=true&", "")).ok();

    assertDenied(reader.get(path), "VIEW_REFERENCE on reference 'hidden'");
    assertThat(new TestClient(catalog.node.url() + "/api").get(path).status()).isEqualTo(401);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tables/sales.orders", "busiest/tables", "idle/tables?for=1d"})
  void aTablesUseOnHiddenRefsIsNotShown(String path) {
    admin.get("/usage/" + path).ok();
    reader.get("/usage/refs/main").ok();

    assertDenied(reader.get("/usage/" + path), "VIEW_REFERENCE on reference 'DETACHED'");
  }

  @Test
  void listingsLeaveOutHiddenRefsAndKeys() {
    for (String path : List.of("/changes", "/children", "/diff?from=main~1&to=main")) {
      assertThat(admin.get(path).ok().body()).contains("people");
      assertThat(reader.get(path).ok().body())
          .contains("sales")
          .doesNotContain("people", "hidden", "plans");
    }
    assertThat(reader.get("/changes?key=people").ok().json().path("changes")).isEmpty();
    assertThat(reader.get("/changes?caller=ada").ok().json().findValuesAsText("caller"))
        .containsOnly("ada");
    assertThat(reader.get("/refs").ok().json().findValuesAsText("name")).containsExactly("main");
  }

  @Test
  void aReaderMayRehearseARevertButNotMakeItNorRestoreARef() {
    assertThat(
            reader
                .post("/revert", Map.of("branch", "main", "hash", catalog.main, "dryRun", true))
                .ok()
                .body())
        .contains("orders")
        .doesNotContain("people");

    assertDenied(
        reader.post("/revert", Map.of("branch", "main", "hash", catalog.main)),
        "COMMIT_CHANGE_AGAINST_REFERENCE on reference 'main'");
    assertDenied(
        reader.post("/refs/restore", Map.of("name", "hidden")),
        "VIEW_REFERENCE on reference 'hidden'");
    assertThat(catalog.admin().head("main")).isEqualTo(catalog.main);
  }

  @Test
  void onlyTheBrowsersOwnFilesNeedNoToken() {
    var stranger = new TestClient(catalog.node.url());

    assertThat(stranger.get("/ui/").ok().header("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'", "connect-src 'self' " + catalog.issuer.url() + ";");
    assertThat(stranger.get("/ui/settings.json").ok().text("/signIn/issuer"))
        .isEqualTo(catalog.issuer.url());
    assertThat(stranger.get("/ui/../api/v2/trees").status()).isEqualTo(401);
  }

  private TestClient client(String name, String role) {
    return new TestClient(catalog.node.url() + "/api")
        .withHeader("Authorization", "Bearer " + catalog.issuer.token(name, role));
  }
}

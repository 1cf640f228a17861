package io.refcache.release;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.TestIssuer;
import io.refcache.testing.TestKeys;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The last release knows no keys and grants, so none is given out beside it. */
class MixedAccessIT {
  @Test
  void nothingIsGrantedUntilTheReleasedNodeHasGone() {
    try (var issuer = new TestIssuer();
        Pair pair = Pair.create()) {
      pair.nodes()
          .forEach(
              node ->
                  issuer
                      .protect(node)
                      .set("nessie.server.authorization.enabled", true)
                      .set("nessie.server.authorization.rules.ada", "role == 'ada'"));
      pair.start();
      var admin = TestKeys.as(pair.current(), issuer.token("root", "refcache-admin"));
      var grant = TestKeys.grants("read", "*", "guests", "*");
      String guest = issuer.token("bob", "guests");

      assertThat(admin.post("/api/access/grants", grant).body()).contains("Finish the upgrade");
      assertThat(
              admin
                  .post("/api/access/keys", Map.of("name", "k", "roles", List.of("guests")))
                  .status())
          .isEqualTo(409);
      assertThat(pair.nodes())
          .map(node -> TestKeys.as(node, guest).get("/api/v2/trees/main/entries").status())
          .containsOnly(403);

      pair.released().stop();
      admin.post("/api/access/grants", grant).ok();
      TestKeys.as(pair.current(), guest).get("/api/v2/trees/main/entries").ok();

      // After a rollback, it denies what only a grant allows, and delays no revocation.
      pair.released().start().awaitCaching();
      assertThat(TestKeys.as(pair.released(), guest).get("/api/v2/trees/main/entries").status())
          .isEqualTo(403);
      admin.post("/api/access/grants/revoke", grant).ok();
      assertThat(TestKeys.as(pair.current(), guest).get("/api/v2/trees/main/entries").status())
          .isEqualTo(403);
      assertThat(TestKeys.as(pair.released(), issuer.token("ada")).get("/api/changes").ok().body())
          .doesNotContain("guests");
    }
  }
}

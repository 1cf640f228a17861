package io.refcache.api.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Browser;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The catalog browser while its server or the issuer is away. */
class BrowserOutagesIT {
  @AutoClose private static Browser browser;

  @BeforeAll
  static void start() {
    browser = new Browser();
  }

  @Test
  void whatFailedDuringAnOutageLoadsByItselfAfterwards() {
    try (var node =
        new NodeProcess(TestDatabase.create())
            .set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("lake"))
            .set("refcache.lease.term", "1s")
            .start()) {
      TestClient rest = Rest.client(node, "main");
      rest.post("/namespaces", Rest.namespace("db")).ok();
      rest.post("/namespaces/db/tables", Rest.table("orders")).ok();
      String tip = node.api().head("main");
      browser.open(node.url() + "/ui/#/tables");
      browser.expect("#entries", "db");

      during(node, () -> browser.type("input[name=q]", "ord"));
      browser.expect("#entries", "db.orders");

      during(node, () -> browser.run("location.hash = '#/commit?hash=" + tip + "'"));
      browser.expect("#diff", "db.orders table added");

      browser.click("db.orders");
      browser.expect("#schema", "id long");
      browser.run("location.hash = '#/table?key=db.orders'");
      browser.expect("#commits", "Create table");
      // Each look at the ref now fails, and shows its error above the title.
      browser.run(
          "window.own = fetch; fetch = (url, o) => url.includes('/resolve') ? Promise.reject() : own(url, o)");
      rest.post("/namespaces/db/tables/orders", Rest.setProperty("owner", "ada")).ok();
      browser.expect(".problem", "did not answer");
      browser.run("fetch = own");
      browser.expect("main", "owner ada");
      assertThat(browser.text("main")).startsWith("Catalog / db / orders");

      node.freeze();
      browser.expect("#following", "Not live");
      node.thaw();
      browser.eventually(() -> assertThat(browser.text("#following")).isEqualTo("Live"));
    }
  }

  @Test
  void anIssuerMayHaveItsTokensElsewhereWantAnAudienceAndBeAwayAtTheSignOut() {
    try (var issuer = new TestIssuer();
        var node = issuer.protect(new NodeProcess(TestDatabase.create())).start()) {
      String origin = issuer.moveTokenEndpoint();
      browser.open(node.url() + "/ui/#/branches");
      browser.click("Sign in");
      browser.expect(".problem", "refcache.ui.token-origin=" + origin);

      node.set("refcache.ui.token-origin", origin + "/token")
          .set("refcache.ui.sign-in-parameters", "audience = refcache, state=mine")
          .restart();
      browser.open(node.url() + "/ui/#/branches");
      browser.click("Sign in");
      browser.expect("#refs", "main");
      assertThat(issuer.lastVisit()).doesNotContainKey("prompt");

      issuer.setDown(true);
      browser.click("Sign out");
      browser.expect(".problem", "still signed in at the issuer");
      browser.shoot("signed-out");
      issuer.setDown(false);
      browser.open(node.url() + "/ui/#/branches");
      browser.click("Sign in");
      browser.expect("#user", "visitor");
      assertThat(issuer.lastVisit()).containsEntry("prompt", "login");

      issuer.setDown(true);
      browser.click("Sign out");
      browser.expect(".problem", "still signed in at the issuer");
      issuer.setDown(false);
      browser.click("Try again");
      browser.eventually(
          () -> assertThat(issuer.lastVisit()).containsKey("post_logout_redirect_uri"));
    }
  }

  private static void during(NodeProcess node, Runnable step) {
    node.stop();
    step.run();
    browser.expect("body", "Not live", "The server did not answer.");
    browser.shoot("outage");
    node.start();
    browser.eventually(
        () -> assertThat(browser.text("body")).doesNotContain("Not live", "did not answer"));
  }
}

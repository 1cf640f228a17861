package io.refcache.access;

import static io.refcache.cluster.redis.TestLinks.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestDatabase;
import io.refcache.testing.TestIssuer;
import io.refcache.testing.TestIssuer.SigningKey;
import org.junit.jupiter.api.Test;

/** No token here has a key that a node never knew, so only age makes the nodes fetch keys. */
class SigningKeysIT {
  private final TestIssuer issuer = new TestIssuer();

  @Test
  void keysAreFetchedAgainAndOutlastTheIssuerForALimitedTime() {
    SigningKey kept = issuer.key();
    SigningKey leaked = SigningKey.create("leaked");
    issuer.publish(kept, leaked);
    var database = TestDatabase.create();
    try (issuer;
        var node = node(database);
        var strict = node(database).set("refcache.access.keys.max-age", "4s")) {
      NodeProcess.startAll(node, strict);
      read(node, leaked).ok();

      issuer.publish(kept);
      eventually().until(() -> read(node, leaked).status() == 401);

      issuer.setDown(true);
      eventually().until(() -> read(strict, kept).status() == 503);
      assertThat(read(strict, kept).text("/message")).contains("issuer");
      eventually().until(() -> node.log().contains("Cannot fetch the token issuer's keys"));
      read(node, kept).ok();
      assertThat(node.log()).doesNotContain("Exception");

      issuer.setDown(false);
      eventually().until(() -> read(strict, kept).status() == 200);
    }
  }

  private NodeProcess node(TestDatabase database) {
    return issuer
        .protect(new NodeProcess(database))
        .set("refcache.access.keys.refresh-interval", "2s");
  }

  private Reply read(NodeProcess node, SigningKey key) {
    String token = key.sign(issuer.claims("ada"));
    return node.api().withHeader("Authorization", "Bearer " + token).get("/config");
  }
}

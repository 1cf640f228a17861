package io.refcache.access;

import static io.refcache.access.GuardedCatalog.assertDenied;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestIssuer;
import io.refcache.testing.TestIssuer.SigningKey;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

abstract class TokenCases {
  private final GuardedCatalog catalog;
  private final TestIssuer issuer;

  TokenCases(GuardedCatalog catalog) {
    this.catalog = catalog;
    this.issuer = catalog.issuer;
  }

  @ParameterizedTest
  @CsvSource({
    "GET, /api/v2/trees",
    "GET, /api/v2/trees/main/entries",
    "GET, /api/v2/trees/main/watch",
    "POST, /api/v2/trees/main/contents",
    "DELETE, /api/v2/trees/hidden",
    "GET, /api/v2/config/repository",
    "GET, /api/v2/config/../config/repository",
    "GET, /api/usage/busiest/refs",
    "GET, /nessie-openapi/openapi.json",
    "GET, /unknown",
  })
  void everyRouteNeedsAToken(String method, String path) {
    Reply reply =
        new TestClient(catalog.node.url()).send(method, path, method.equals("POST") ? "{}" : null);

    assertRefused(reply, "Authorization: Bearer");
    assertThat(reply.header("WWW-Authenticate")).hasValue("Bearer");
  }

  @Test
  void anAnonymousPathNeedsNoTokenButIsStillRuled() {
    assertThat(catalog.node.api().get("/config").ok().text("/defaultBranch")).isEqualTo("main");
    assertDenied(catalog.node.api().ref("main"), "VIEW_REFERENCE on reference 'main'");
    assertRefused(catalog.with("stray").get("/config"), "is not valid");
  }

  @ParameterizedTest
  @CsvSource({
    "exp, -5, has expired",
    "exp, , needs the claims",
    "nbf, 600, is not valid yet",
    "iss, another, is from another issuer",
    "aud, another, is for another audience",
    "aud, , is for another audience",
    "sub, , names no principal",
  })
  void aSignedTokenWithAWrongClaimIsRefused(String claim, String value, String cause) {
    Map<String, Object> claims = issuer.claims("ada", "admins");
    claims.remove(claim);
    if (value != null) {
      long now = Instant.now().getEpochSecond();
      claims.put(claim, value.equals("another") ? value : now + Long.parseLong(value));
    }
    String token = issuer.key().sign(claims);
    catalog.admin().ref("main").ok();

    Reply reply = catalog.with(token).ref("main");

    assertRefused(reply, cause);
    assertThat(reply.header("WWW-Authenticate")).hasValue("Bearer error=\"invalid_token\"");
    assertThat(reply.body() + catalog.node.log()).doesNotContain(TestIssuer.part(claims));
  }

  @Test
  void aTokenWithoutTheIssuersSignatureIsRefused() {
    Map<String, Object> claims = issuer.claims("ada", "admins");
    String id = issuer.key().id();
    String unsigned =
        TestIssuer.part(Map.of("alg", "none", "kid", id)) + "." + TestIssuer.part(claims);
    String[] good = issuer.token("rita", "sales-readers").split("\\.", -1);
    String altered = good[0] + "." + TestIssuer.part(claims) + "." + good[2];

    assertRefused(
        catalog.with(SigningKey.create(id).sign(claims)).ref("main"), "is not signed with a key");
    assertRefused(catalog.with(altered).ref("main"), "is not signed with a key");
    assertRefused(catalog.with(unsigned + ".").ref("main"), "is not valid");
    assertRefused(catalog.with(unsigned + "." + good[2]).ref("main"), "is not valid");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"Bearer", "Basic YWRhOmFkYQ==", "Bearer a.b.c", "Bearer ..", "Bearer a b"})
  void aHeaderThatHoldsNoTokenIsRefused(String header) {
    assertRefused(catalog.node.api().withHeader("Authorization", header).ref("main"), "earer");
  }

  @Test
  void theSchemeMayBeInAnyCase() {
    String header = "bearer  " + issuer.token("ada", "admins");

    assertThat(catalog.node.api().withHeader("Authorization", header).head("main"))
        .isEqualTo(catalog.main);
  }

  @Test
  @Timeout(120)
  void expiryEndsAWatchAndIsNotPutOffByRememberingTheToken() throws Exception {
    Instant expiry;
    String token;
    HttpURLConnection watch;
    int life = 1;
    // On a busy machine, a short life can be over before the request arrives.
    do {
      life *= 2;
      Map<String, Object> claims = issuer.claims("ada", "admins");
      expiry = Instant.ofEpochSecond(Instant.now().getEpochSecond() + life);
      claims.put("exp", expiry.getEpochSecond());
      token = issuer.key().sign(claims);
      URI url = URI.create(catalog.node.apiUrl() + "/trees/main/watch");
      watch = (HttpURLConnection) url.toURL().openConnection();
      watch.setRequestProperty("Authorization", "Bearer " + token);
      watch.setReadTimeout(60_000);
    } while (watch.getResponseCode() == 401 && Instant.now().isAfter(expiry));

    try (InputStream events = watch.getInputStream()) {
      assertThat(new String(events.readAllBytes(), UTF_8))
          .containsSubsequence("id: " + catalog.main, "event: expired");
    }

    assertThat(Instant.now()).isAfterOrEqualTo(expiry);
    assertRefused(catalog.with(token).ref("main"), "has expired");
  }

  @Test
  void keysRotateWithoutARefusalOfAGoodToken() {
    SigningKey old = issuer.key();
    SigningKey fresh = SigningKey.create("second");
    SigningKey last = SigningKey.create("third");
    List<String> tokens =
        IntStream.range(0, 8).mapToObj(i -> fresh.sign(issuer.claims("ada", "admins"))).toList();
    // It uses up the node's turn to fetch the keys, just before they change.
    assertRefused(catalog.with(tokens.get(0)).ref("main"), "is not signed with a key");

    issuer.publish(fresh, old);

    tokens.stream()
        .map(
            token ->
                CompletableFuture.supplyAsync(
                    () -> catalog.with(token).ref("main"), task -> new Thread(task).start()))
        .toList()
        .forEach(reply -> reply.join().ok());
    catalog.with(old.sign(issuer.claims("ada", "admins"))).ref("main").ok();

    issuer.publish(last, fresh);
    catalog.admin().ref("main").ok();
    assertRefused(
        catalog.with(old.sign(issuer.claims("ada", "admins"))).ref("main"), "is not signed");
  }

  @Test
  void anIssuerThatIsDownStopsOnlyTokensOfUnknownKeys() {
    assertThat(catalog.beforeTheIssuerWasUp.status()).isEqualTo(503);
    String unknown =
        new SigningKey("unknown", issuer.key().pair()).sign(issuer.claims("ada", "admins"));
    issuer.setDown(true);
    try {
      catalog.admin().ref("main").ok();
      Reply reply = catalog.with(unknown).ref("main");

      assertThat(reply.status()).as(reply.body()).isEqualTo(503);
      assertThat(reply.text("/message")).contains("issuer");
    } finally {
      issuer.setDown(false);
    }
  }

  private static void assertRefused(Reply reply, String cause) {
    assertThat(reply.status()).as(reply.body()).isEqualTo(401);
    assertThat(reply.text("/reason")).isEqualTo("Unauthorized");
    assertThat(reply.text("/message")).contains(cause);
  }
}

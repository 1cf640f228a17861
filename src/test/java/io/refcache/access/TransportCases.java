package io.refcache.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.KeyStore;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

abstract class TransportCases {
  private static final String PREFIX = "/catalog";

  private final GuardedCatalog catalog;

  TransportCases(GuardedCatalog catalog) {
    this.catalog = catalog;
  }

  @ParameterizedTest
  @EnumSource(HttpClient.Version.class)
  void signInWorksOverTls(HttpClient.Version version) throws Exception {
    var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    trust.init(
        KeyStore.getInstance(
            catalog.keyStore.toFile(), GuardedCatalog.STORE_PASSWORD.toCharArray()));
    var tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    var client =
        HttpClient.newBuilder()
            .version(version)
            .sslContext(tls)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    var request =
        HttpRequest.newBuilder(
            URI.create("https://127.0.0.1:" + catalog.tlsPort + "/api/v2/trees/hidden"));

    assertThat(client.send(request.build(), BodyHandlers.ofString()).statusCode()).isEqualTo(401);
    request.header("Authorization", "Bearer " + catalog.issuer.token("ada", "admins"));
    var answer = client.send(request.build(), BodyHandlers.ofString());
    assertThat(answer.version()).isEqualTo(version);
    assertThat(answer.body()).contains(catalog.hidden);
  }

  @Test
  void theAdvertisedAddressWorksBehindAProxyThatStripsAPrefix() throws IOException {
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext(PREFIX + "/", this::forward);
    proxy.start();
    try {
      String root = "http://127.0.0.1:" + proxy.getAddress().getPort() + PREFIX;
      TestClient client =
          new TestClient("")
              .withHeader("Authorization", "Bearer " + catalog.issuer.token("ada", "admins"));
      String document = root + "/nessie-openapi/openapi.json";

      URI api = URI.create(document).resolve(client.get(document).ok().text("/servers/0/url"));

      assertThat(api).hasToString(root + "/api");
      assertThat(client.get(api + "/v2/trees/main").hash()).isEqualTo(catalog.main);
      assertThat(client.get(api + "/v2/config").ok().body()).doesNotContain("http");
    } finally {
      proxy.stop(0);
    }
  }

  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply =
          new TestClient(catalog.node.url())
              .withHeader("Authorization", exchange.getRequestHeaders().getFirst("Authorization"))
              .withHeader("X-Forwarded-Prefix", PREFIX)
              .get(exchange.getRequestURI().toString().substring(PREFIX.length()));
      byte[] body = reply.body().getBytes(UTF_8);
      exchange.sendResponseHeaders(reply.status(), body.length);
      exchange.getResponseBody().write(body);
    }
  }
}

package io.refcache.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reaper;
import io.refcache.testing.TestDatabase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names under which a node answers, and the URLs that it gives out. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AddressesIT {
  private final NodeProcess plain = node();
  private final NodeProcess told =
      node()
          .set(
              "refcache.public-urls",
              "https://example.com/catalog/, http://lake.example, http://cat.data.svc:19120");

  @BeforeAll
  void start() {
    NodeProcess.startAll(plain, told);
  }

  @AfterAll
  void stop() {
    plain.close();
    told.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | Host: a.example:8 | http://a.example:8
          false | Host: [::1]:8 | http://[::1]:8
          false | Host: a.example⏎X-Forwarded-Proto: https, http⏎X-Forwarded-Prefix: /b/ | https://a.example/b
          false | Host: node:8⏎X-Forwarded-Host: a.example:9, b⏎X-Forwarded-Proto: HTTPS | https://a.example:9
          false | Host: node⏎Forwarded: for=b;proto=https;host="a.example:9", proto=http | https://a.example:9
          false | Host: node⏎X-Forwarded-Host: a/b⏎X-Forwarded-Prefix: @b | http://node
          true | Host: example.com⏎X-Forwarded-Proto: http | https://example.com/catalog
          true | Host: 127.0.0.1:8 | https://example.com/catalog
          true | Host: Lake.example | http://lake.example
          true | Host: lake.example⏎X-Forwarded-Proto: https | https://lake.example
          true | Host: cat:19120 | http://cat.data.svc:19120
          true | Host: cat.data.svc.cluster.local:19120 | http://cat.data.svc:19120
          """)
  void enginesAreToldTheUrlThatTheyCameBy(boolean withSetting, String headers, String root)
      throws IOException {
    assertThat(get((withSetting ? told : plain).port(), "/iceberg/v1/config", headers))
        .containsIgnoringCase("Cache-Control: no-store")
        .contains(
            "\"nessie.core-base-uri\":\"" + root + "/api/\"",
            "\"nessie.iceberg-base-uri\":\"" + root + "/iceberg/\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | Host: other.example⏎User-Agent: curl/8.11
          200 | Host: other.example⏎User-Agent: python-requests/2⏎Accept-Encoding: gzip
          200 | Host: 10.1.2.3:9000⏎User-Agent: kube-probe/1.34
          200 | Host: localhost:9000⏎Accept-Language: en
          200 | Host: [fd00::1]:9000⏎Accept-Language: en
          200 | Host: other.data.svc.cluster.local⏎Accept-Language: en
          200 | Host: LAKE.example:80⏎Accept-Language: en
          200 | Host: other.example⏎Accept-Language: en⏎Sec-Fetch-Mode: navigate
          403 | Host: other.example⏎Accept-Language:⏎User-Agent: curl/8.11
          403 | Host: other.example⏎User-Agent: Mozilla/5.0
          403 | Host: lake.example.other.example⏎Accept-Language: en
          403 | Host: a_b.other.example⏎Accept-Language: en
          403 | Host: node⏎X-Forwarded-Host: localhost, other.example⏎Accept-Language: en
          403 | Host: node⏎Forwarded: for=b;host="other.example:80"⏎Accept-Language: en
          """)
  void onlyABrowserWithoutTlsNeedsAKnownName(int status, String headers) throws IOException {
    assertThat(get(told.port(), "/api/v2/trees", headers)).startsWith("HTTP/1.1 " + status);
    assertThat(get(told.managementPort(), "/q/health/live", headers))
        .startsWith("HTTP/1.1 " + status);
  }

  private static String get(int port, String path, String headers) throws IOException {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(30_000);
      String request = "GET " + path + " HTTP/1.1⏎Connection: close⏎" + headers + "⏎⏎";
      socket.getOutputStream().write(request.replace("⏎", "\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private static NodeProcess node() {
    return new NodeProcess(TestDatabase.create())
        .set("nessie.catalog.warehouses.lake.location", Reaper.temporaryFolder("lake"));
  }
}

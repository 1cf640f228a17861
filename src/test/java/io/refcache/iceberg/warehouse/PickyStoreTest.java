package io.refcache.iceberg.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.refcache.model.StorageRefusedException;
import io.refcache.model.UnavailableException;
import io.refcache.settings.WarehouseSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A stand-in for the stores that take less than MinIO does. */
class PickyStoreTest {
  private static final Location FILE = new Location("s3://lake/t/a");

  private final HttpServer store =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private final String url = "http://127.0.0.1:" + store.getAddress().getPort();
  private final Map<String, String> files = new ConcurrentHashMap<>();
  private final Set<String> askedToDelete = ConcurrentHashMap.newKeySet();
  private final AtomicInteger failingCalls = new AtomicInteger();
  private volatile int missingBytes;
  private volatile int failureStatus;
  private volatile String failureCode;
  private final Warehouse warehouse =
      new Warehouse(
          new WarehouseSettings(
              "lake",
              "s3://lake",
              Map.of(
                  "endpoint", url,
                  "path-style-access", "true",
                  "access-key.name", "key",
                  "access-key.secret", "secret"),
              Map.of(),
              Map.of()),
          new Location("s3://lake"),
          Duration.ofSeconds(20),
          new SimpleMeterRegistry());

  PickyStoreTest() throws IOException {
    store.createContext("/", this::answer);
    store.start();
  }

  @AfterEach
  void stop() {
    store.stop(0);
  }

  @Test
  void aFileIsWrittenAsItIs() {
    warehouse.write(FILE, "text".getBytes(UTF_8));

    assertThat(files).containsExactly(Map.entry("t/a", "text"));
  }

  @Test
  void aDownloadThatBreaksOffIsNotTakenForTheFile() {
    warehouse.write(FILE, "text".getBytes(UTF_8));
    assertThat(warehouse.read(FILE, false, 100)).asString(UTF_8).isEqualTo("text");
    missingBytes = 1;

    assertThatThrownBy(() -> warehouse.read(FILE, false, 100))
        .isExactlyInstanceOf(UnavailableException.class);
  }

  @Test
  void deletionsGoOnWhileTheStoreIsBusy() {
    List<String> keys = IntStream.range(0, 600).mapToObj(i -> "t/" + i).toList();
    keys.forEach(key -> files.put(key, ""));
    fail(1, 409, "OperationAborted");

    warehouse.delete(keys.stream().map(key -> "s3://lake/" + key).toList());

    assertThat(files).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "403, InvalidAccessKeyId, true",
    "404, NoSuchBucket, true",
    "301, PermanentRedirect, true",
    "400, RequestTimeout, false",
    "500, InternalError, false"
  })
  void theCallerLearnsTheCauseAndWhetherItLasts(int status, String code, boolean lasts) {
    fail(100, status, code);

    assertThatThrownBy(() -> warehouse.write(FILE, new byte[1]))
        .isExactlyInstanceOf(lasts ? StorageRefusedException.class : UnavailableException.class)
        .hasMessageContainingAll("'lake'", status + " " + code, "the store's own words");
  }

  @Test
  void noUploadIsSignedAsCreateOnlyIfTheStoreIgnoresThat() {
    var table = List.of(FILE.parent());
    var grant = new Grant("", table, List.of(), table, true, "");

    assertThatThrownBy(
            () -> warehouse.s3().sign(grant, "PUT", URI.create(url + "/lake/t/a"), Map.of()))
        .hasMessageContaining("ignores If-None-Match");
  }

  private void fail(int calls, int status, String code) {
    failureStatus = status;
    failureCode = code;
    failingCalls.set(calls);
  }

  private void answer(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    var headers = exchange.getRequestHeaders();
    if (failingCalls.getAndDecrement() > 0) {
      send(exchange, failureStatus, error(failureCode, ""));
    } else if (headers.getFirst("x-amz-content-sha256").startsWith("STREAMING")) {
      send(exchange, 501, error("NotImplemented", ""));
    } else if (exchange.getRequestMethod().equals("PUT")) {
      files.put(exchange.getRequestURI().getPath().substring("/lake/".length()), body);
      send(exchange, 200, "");
    } else if (exchange.getRequestMethod().equals("GET")
        && exchange.getRequestURI().getPath().equals("/lake/t/a")) {
      byte[] file = files.get("t/a").getBytes(UTF_8);
      exchange.sendResponseHeaders(200, file.length + missingBytes);
      try (var out = exchange.getResponseBody()) {
        out.write(file);
        out.flush();
      }
    } else if (!headers.containsKey("Content-MD5")) {
      send(exchange, 400, error("MissingContentMD5", ""));
    } else {
      var result = new StringBuilder("<DeleteResult>");
      for (var found : Pattern.compile("<Key>(.*?)</Key>").matcher(body).results().toList()) {
        if (askedToDelete.add(found.group(1)) && found.group(1).endsWith("7")) {
          result.append(error("SlowDown", found.group()));
        } else {
          files.remove(found.group(1));
        }
      }
      send(exchange, 200, result + "</DeleteResult>");
    }
  }

  private static String error(String code, String key) {
    return "<Error>%s<Code>%s</Code><Message>the store's own words</Message></Error>"
        .formatted(key, code);
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body.isEmpty() ? -1 : body.length());
      exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
  }
}

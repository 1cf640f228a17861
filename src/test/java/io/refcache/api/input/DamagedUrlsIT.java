package io.refcache.api.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Fuzzer;
import io.refcache.testing.TestClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Fuzzes paths, revisions, keys, parameters, page tokens and cursors, through a real node. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DamagedUrlsIT {
  private static final Pattern TOKEN =
      Pattern.compile("\"(?:token|next-page-token|cursor)\":\"([^\"]+)\"");

  @AutoClose private final Stage stage = new Stage();
  private final List<String> faults = new ArrayList<>();

  @BeforeAll
  void fill() {
    TestClient main = Rest.client(stage.node, "main");
    for (String name : List.of("a", "b", "t")) {
      main.post("/namespaces/db/tables", Rest.table(name)).ok();
    }
    for (String name : List.of("rest", "v1", "etl/side")) {
      stage.node.api().createBranch(name, stage.node.api().head("main")).ok();
    }
  }

  @Test
  void noUrlIsAFaultOfTheServer() throws IOException {
    String hash = stage.node.api().head("side");
    List<byte[]> urls =
        Stream.concat(
                Files.readAllLines(Path.of("src/test/resources/release/requests.txt")).stream()
                    .filter(line -> line.startsWith("200 GET "))
                    .map(line -> line.substring("200 GET ".length()).replace("BASE", hash)),
                Stream.of(
                    "/api/refs?prefix=m&after=a&max-records=1",
                    "/api/children?revision=main&namespace=db&first=a&max-records=1",
                    "/api/usage/refs/main",
                    "/api/usage/tables/db.t?ref=main",
                    "/api/usage/idle/refs?for=30d&max-records=5",
                    "/iceberg/v1/main%7Clake/namespaces/db/tables/t@rest%23" + hash,
                    "/iceberg/v1/main/namespaces/db/tables/t%232026-01-31T00:00:00Z/credentials",
                    "/ui/index.html"))
            .map(url -> url.getBytes(UTF_8))
            .toList();
    faults.clear();

    new Fuzzer(Fuzzer.SIGNS).run(4000, urls, url -> get(new String(url, ISO_8859_1)));

    assertThat(faults).isEmpty();
  }

  /** A token is Base64, so what it holds is damaged. */
  @Test
  void noTokenOrCursorIsAFaultOfTheServer() {
    var fuzzer = new Fuzzer(Fuzzer.SIGNS);
    faults.clear();
    for (String listing :
        List.of(
            "/api/v2/trees?max-records=1&page-token=",
            "/api/v2/trees/main/entries?max-records=1&page-token=",
            "/api/v2/trees/main/history?max-records=1&page-token=",
            "/api/v2/trees/side/diff/main?max-records=1&page-token=",
            "/api/diff?from=side&to=main&max-records=1&page-token=",
            "/api/usage/idle/refs?for=0s&max-records=1&page-token=",
            "/api/changes?max-records=1&cursor=",
            "/api/changes?order=newest&max-records=1&cursor=",
            "/iceberg/v1/main/namespaces/db/tables?pageSize=1&pageToken=")) {
      Matcher token = TOKEN.matcher(stage.root.get(listing).ok().body());
      assertThat(token.find()).as(listing).isTrue();
      String numbers =
          listing.contains("cursor") ? token.group(1).replaceAll("^(\\d+-\\d+-).*", "$1") : "";
      byte[] inside = Base64.getUrlDecoder().decode(token.group(1).substring(numbers.length()));
      fuzzer.run(
          150,
          List.of(inside),
          damaged ->
              get(
                  listing
                      + (fuzzer.random.nextBoolean() && !numbers.isEmpty()
                          ? fuzzer.damage(numbers)
                          : numbers)
                      + Base64.getUrlEncoder()
                          .withoutPadding()
                          .encodeToString(unescaped(damaged))));
    }

    assertThat(faults).isEmpty();
  }

  private static byte[] unescaped(byte[] text) {
    String escaped = new String(text, ISO_8859_1).replaceAll("%(?!\\p{XDigit}{2})", "%25");
    return URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1);
  }

  /** Over a socket, since Java's client sends no malformed URL. */
  private void get(String url) {
    try (var socket = new Socket(InetAddress.getLoopbackAddress(), stage.node.port())) {
      socket.setSoTimeout(30_000);
      socket
          .getOutputStream()
          .write(
              ("GET " + url + " HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")
                  .getBytes(ISO_8859_1));
      String answer = new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
      if (!answer.matches("(?s)HTTP/1\\.[01] [234].*")) {
        faults.add("\n%.200s: %.40s".formatted(url, answer));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(url, e);
    }
  }
}

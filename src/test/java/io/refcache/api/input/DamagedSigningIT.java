package io.refcache.api.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.refcache.api.iceberg.Rest;
import io.refcache.testing.Fuzzer;
import io.refcache.testing.Minio;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import io.refcache.testing.TestDatabase;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fuzzes the requests that a client wants signed. None is sent to the store. */
class DamagedSigningIT {
  private static final String BODY =
      """
      {"region":"us-east-1","method":"%s","uri":"%s","properties":{},"body":"",\
      "headers":{"Content-Length":["1"],"x-amz-meta-a":["b"]}}""";

  @Test
  void noneIsAFaultOfTheServerAndNoneIsSignedForAnotherPlace() {
    try (var minio = new Minio();
        var node = minio.serve(new NodeProcess(TestDatabase.create())).start()) {
      TestClient rest = Rest.client(node, "main").forLoad();
      rest.post("/namespaces", Rest.namespace("db")).ok();
      String location =
          rest.post("/namespaces/db/tables", Rest.table("t")).ok().text("/metadata/location");
      String folder = location.substring("s3:/".length()) + "/";
      List<String> faults = new ArrayList<>();
      List<URI> signed = new ArrayList<>();
      List<String> good =
          List.of(
              BODY.formatted("GET", minio.url() + folder + "data/a"),
              BODY.formatted("PUT", minio.url() + folder + "data/a?uploadId=1&partNumber=1"));
      var sample = new Sample("POST", "/namespaces/db/tables/t/sign", good.get(0));
      List<String> bodies = new ArrayList<>();
      for (Sample.Place place : sample.places()) {
        Stream.of(null, "null", "7", "[]", "{}", "\"\"", "\"a\\r\\nb\"")
            .forEach(value -> bodies.add(sample.with(place, value)));
      }
      new Fuzzer(Fuzzer.SIGNS)
          .run(
              2500,
              good.stream().map(text -> text.getBytes(UTF_8)).toList(),
              body -> bodies.add(new String(body, UTF_8)));

      for (String body : bodies) {
        Reply reply = rest.post(sample.path(), body);
        if (reply.status() == 200) {
          signed.add(URI.create(reply.text("/uri")));
        } else if (reply.status() >= 500) {
          faults.add("\n%.400s".formatted(body));
        }
      }

      assertThat(faults).isEmpty();
      assertThat(signed)
          .isNotEmpty()
          .allSatisfy(
              uri -> {
                assertThat(uri.getPath()).startsWith(folder);
                assertThat(uri.getPath() + "/").doesNotContain("/../");
                assertThat(uri.getPort()).isEqualTo(minio.port());
              });
    }
  }
}

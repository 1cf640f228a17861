package io.refcache.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.refcache.testing.Minio;
import io.refcache.testing.Reply;
import io.refcache.testing.TestClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.signer.AwsS3V4Signer;
import software.amazon.awssdk.auth.signer.params.AwsS3V4SignerParams;
import software.amazon.awssdk.http.SdkHttpFullRequest;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.regions.Region;

/** Sends requests to MinIO with what the catalog gives one caller for one table. */
final class StorageClient {
  enum Way {
    CREDENTIALS("vended-credentials"),
    SIGNATURE("remote-signing");

    private final String wish;

    Way(String wish) {
      this.wish = wish;
    }
  }

  private static final Reply REFUSED = new Reply(403, null, "");

  final TestClient catalog;
  final Reply loaded;
  private final String store;
  private final String table;
  private final Way way;

  /** Loads the table. */
  StorageClient(Minio minio, TestClient rest, String name, Way way) {
    this.store = minio.url() + "/" + Minio.BUCKET;
    this.table = RuledLake.pathOf(name);
    this.way = way;
    this.catalog = rest.withHeader("X-Iceberg-Access-Delegation", way.wish);
    this.loaded = catalog.get(table);
  }

  /** Where an engine would put its next data file. */
  String newFile() {
    JsonNode metadata = loaded.json().path("metadata");
    return metadata
            .at("/properties/write.data.path")
            .asText(metadata.path("location").asText("s3://lake/unknown") + "/data")
        + "/"
        + UUID.randomUUID();
  }

  Reply get(String file) {
    return send("GET", "/" + RuledLake.keyOf(file), Map.of(), Map.of(), null);
  }

  Reply list(String directory) {
    return send(
        "GET",
        "?list-type=2&prefix=" + (RuledLake.keyOf(directory) + "/").replace("/", "%2F"),
        Map.of(),
        Map.of(),
        null);
  }

  Reply delete(String file) {
    return send("DELETE", "/" + RuledLake.keyOf(file), Map.of(), Map.of(), null);
  }

  Reply put(String file, String text) {
    return put(file, text, Map.of(), Map.of());
  }

  /** {@code unsigned} headers are added to the signed request. */
  Reply put(String file, String text, Map<String, String> signed, Map<String, String> unsigned) {
    return send("PUT", "/" + RuledLake.keyOf(file), signed, unsigned, text);
  }

  void putInParts(String file, String text) {
    String path = "/" + RuledLake.keyOf(file);
    Reply begun = send("POST", path + "?uploads", Map.of(), Map.of(), "");
    if (begun.status() == 200) {
      String id = begun.body().replaceFirst("(?s).*<UploadId>(.*)</UploadId>.*", "$1");
      Reply part = send("PUT", path + "?partNumber=1&uploadId=" + id, Map.of(), Map.of(), text);
      send(
          "POST",
          path + "?uploadId=" + id,
          Map.of(),
          Map.of(),
          "<CompleteMultipartUpload><Part><PartNumber>1</PartNumber><ETag>%s</ETag></Part></CompleteMultipartUpload>"
              .formatted(part.ok().header("ETag").orElseThrow()));
    }
  }

  /** An archive of one file, which MinIO can be asked to unpack. */
  static String archive(String file, String text) {
    var bytes = new ByteArrayOutputStream();
    try (var tar = new TarArchiveOutputStream(bytes)) {
      var entry = new TarArchiveEntry(RuledLake.keyOf(file));
      entry.setSize(text.length());
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      tar.putArchiveEntry(entry);
      tar.write(text.getBytes(UTF_8));
      tar.closeArchiveEntry();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toString(UTF_8);
  }

  private Reply send(
      String method,
      String path,
      Map<String, String> signed,
      Map<String, String> unsigned,
      String body) {
    Map<String, List<String>> asked = new HashMap<>();
    signed.forEach((name, value) -> asked.put(name, List.of(value)));
    Map<String, String> headers = new HashMap<>(unsigned);
    if (way == Way.SIGNATURE) {
      Reply answer =
          catalog.post(
              table + "/sign",
              Map.of(
                  "method", method, "region", "us-east-1", "uri", store + path, "headers", asked));
      if (answer.status() != 200) {
        return answer;
      }
      answer
          .json()
          .get("headers")
          .forEachEntry((name, values) -> headers.put(name, values.get(0).asText()));
    } else if (loaded.status() == 200) {
      signLocally(method, store + path, asked)
          .forEach((name, values) -> headers.put(name, values.get(0)));
    } else {
      return REFUSED;
    }
    headers.remove("Host");
    TestClient client = new TestClient(store);
    for (var header : headers.entrySet()) {
      client = client.withHeader(header.getKey(), header.getValue());
    }
    return client.send(method, path, body);
  }

  @SuppressWarnings("deprecation")
  private Map<String, List<String>> signLocally(
      String method, String url, Map<String, List<String>> headers) {
    return AwsS3V4Signer.create()
        .sign(
            SdkHttpFullRequest.builder()
                .method(SdkHttpMethod.fromValue(method))
                .uri(URI.create(url))
                .headers(headers)
                .build(),
            AwsS3V4SignerParams.builder()
                .awsCredentials(
                    AwsSessionCredentials.create(
                        loaded.text("/config/s3.access-key-id"),
                        loaded.text("/config/s3.secret-access-key"),
                        loaded.text("/config/s3.session-token")))
                .signingName("s3")
                .signingRegion(Region.US_EAST_1)
                .doubleUrlEncode(false)
                .build())
        .headers();
  }
}

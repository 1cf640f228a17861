package io.refcache.iceberg.warehouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.refcache.settings.WarehouseSettings;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class S3RequestTest {
  private static final List<Location> DIRECTORY = List.of(new Location("s3://lake/db/t"));

  @ParameterizedTest
  @CsvSource({
    "GET, http://store:9000/lake/db/t/data/zone=Europe%252FBerlin/a",
        "HEAD, http://lake.store:9000/db/t/data/a%20b",
        "PUT, https://outer/s3/lake/db/t/a?x-id=PutObject",
    "POST, http://store:9000/lake/db/t/a?uploads",
        "PUT, http://store:9000/lake/db/t/a?uploadId=1&partNumber=1",
        "DELETE, http://store:9000/lake/db/t/a?uploadId=1",
    "GET, http://store:9000/lake?list-type=2&prefix=db%2Ft%2F",
        "GET, http://lake.store:9000/?list-type=2&prefix=db/t/data/a"
  })
  void allows(String method, String url) {
    assertThatCode(
            () -> request(method, url, Map.of()).requireAllowedBy(grant(DIRECTORY, DIRECTORY)))
        .doesNotThrowAnyException();
  }

  @ParameterizedTest
  @CsvSource({
    "GET, http://store:9000/lake/db/t2/a",
    "GET, http://store:9000/lake/db/t",
    "GET, http://store:9000/lake2/db/t/a",
    "GET, http://other.store:9000/db/t/a",
    "GET, http://other.store:9000/lake/db/t/a",
    "GET, http://elsewhere/lake/db/t/a",
    "GET, http://user@store:9000/lake/db/t/a",
    "GET, https://lake.s3.amazonaws.com/db/t/a",
    "GET, http://store:9000/lake/db/t/../u/a",
    "GET, http://store:9000/lake/db/t/%2E%2E/u/a",
    "GET, http://store:9000/lake/db/t//a",
    "DELETE, http://store:9000/lake/db/t/a",
    "DELETE, http://store:9000/lake/db/t/a?uploadId=",
    "DELETE, http://store:9000/lake/db/t/a?uploadId",
    "PUT, http://store:9000/lake/db/t/a?uploadId=1&partNumber=x",
    "POST, http://store:9000/lake?delete",
    "PUT, http://store:9000/lake/db/t/a?acl",
    "GET, http://store:9000/lake?policy",
    "GET, http://store:9000/lake",
    "GET, http://store:9000/lake?list-type=2&prefix=db/t",
    "GET, http://store:9000/lake?list-type=2&prefix=db/t/&prefix=db/",
    "GET, http://store:9000/lake?list-type=2&prefix=db/t/.."
  })
  void refuses(String method, String url) {
    assertThatThrownBy(
            () -> request(method, url, Map.of()).requireAllowedBy(grant(DIRECTORY, DIRECTORY)))
        .isInstanceOf(ForbiddenException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "X-Amz-Copy-Source",
        "x-amz-acl",
        "x-amz-grant-read",
        "x-amz-object-lock-mode",
        "X-Amz-Meta-Snowball-Auto-Extract"
      })
  void refusesAHeaderThatReachesFurther(String header) {
    assertThatThrownBy(
            () ->
                request("PUT", "http://store:9000/lake/db/t/a", Map.of(header, List.of("x")))
                    .requireAllowedBy(grant(DIRECTORY, DIRECTORY)))
        .hasMessageContaining(header);
  }

  @Test
  void aPolicyEscapesWildcardsAndKeepsToItsLimit() {
    var root = new Location("s3://lake");
    assertThat(
            SessionPolicy.of(
                grant(List.of(new Location("s3://lake/a*${b}\"")), List.of()),
                root,
                "arn:aws-cn:iam::1:role/r"))
        .contains("\"arn:aws-cn:s3:::lake/a${*}${$}{b}\\\"/*\"")
        .doesNotContain("Put", "Delete");
    assertThatThrownBy(
            () ->
                SessionPolicy.of(
                    grant(List.of(new Location("s3://lake/" + "a".repeat(950))), DIRECTORY),
                    root,
                    ""))
        .hasMessageContaining("too long");
  }

  private static Grant grant(List<Location> reads, List<Location> writes) {
    return new Grant("", reads, reads, writes, false, "");
  }

  private static S3Request request(String method, String url, Map<String, List<String>> headers) {
    var settings =
        new WarehouseSettings(
            "lake",
            "s3://lake",
            Map.of("endpoint", "http://store:9000", "external-endpoint", "https://outer/s3/"),
            Map.of(),
            Map.of());
    return new S3Request(settings, "lake", "us-east-1", method, URI.create(url), headers);
  }
}

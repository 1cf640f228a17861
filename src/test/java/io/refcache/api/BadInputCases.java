package io.refcache.api;

import static io.refcache.api.Api.EMPTY;
import static io.refcache.api.Api.assertError;
import static io.refcache.api.Api.commitOf;
import static io.refcache.api.Api.table;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.hasItem;

import io.refcache.api.nessie.NessieJson;
import io.restassured.RestAssured;
import io.restassured.response.ValidatableResponse;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.projectnessie.model.Operation;

/** Bad input gets a 4xx that names the cause, and changes nothing. */
abstract class BadInputCases {
  private static final String COMMIT = "/trees/main@" + EMPTY + "/history/commit";
  private static final String GOOD = new String(NessieJson.write(commitOf(table("t"))), UTF_8);

  private final Api api;

  BadInputCases(Api api) {
    this.api = api;
  }

  @AfterEach
  void nothingChanged() {
    assertThat(api.tip("main")).isEqualTo(EMPTY);
  }

  @Test
  void aBodyThatIsNotACommit() {
    refused(GOOD.substring(0, GOOD.length() / 2), "end-of-input");
    refused("", "needs a JSON body");
    refused("null", "needs a JSON body");
    refused(GOOD + "}", "not valid");
    refused(GOOD.replace("snapshotId", "snapshotID"), "snapshotId");
    refused(GOOD.replace("\"snapshotId\":1", "\"snapshotId\":1.23E+18"), "snapshotId");
    refused(GOOD.replace("ICEBERG_TABLE", "ICEBERG_TABEL"), "ICEBERG_TABEL");
    refused("{\"commitMeta\":{\"message\":\"m\"},\"operations\":[]}", "operations");
    refused("{\"commitMeta\":{\"message\":\"m\"},\"operations\":[null]}", "null");
    refused("{\"commitMeta\":{\"message\":" + "[".repeat(5000), "nesting depth");
  }

  @Test
  void aMisspeltDryRunMergesNothing() {
    String source = api.commit(api.branch("unmerged"), table("t"));
    var merge = Map.of("fromRefName", "unmerged", "fromHash", source, "dry_run", true);

    assertError(
        api.post("/trees/main@" + EMPTY + "/history/merge", merge), 400, "BAD_REQUEST", "dry_run");
  }

  @Test
  void aKeyPastItsLimits() {
    refused(withKey("\"" + "k".repeat(501) + "\""), "500");
    refused(withKey("\"k\",".repeat(20) + "\"k\""), "20");
    refused(withKey("\"a\\u0000b\""), "must not contain characters");
    refused(withKey(""), "must not be empty");
  }

  @Test
  void aWrongMediaTypeOrEncoding() {
    for (String path : List.of(COMMIT, "/trees/main/contents", "/config/repository")) {
      assertError(
          api.request().contentType("text/plain").body(GOOD).post(path).then(),
          415,
          "UNSUPPORTED_MEDIA_TYPE",
          "text/plain");
    }
    assertError(postEncoded("br", new byte[1]), 415, "UNSUPPORTED_MEDIA_TYPE", "br");
    assertError(postEncoded("gzip", GOOD.getBytes(UTF_8)), 400, "BAD_REQUEST", "gzip");
  }

  @Test
  void aBodyPastTheLimitBeforeOrAfterInflating() throws IOException {
    byte[] large = (GOOD + " ".repeat(ApiContract.MAX_BODY_BYTES)).getBytes(UTF_8);
    String limit = "" + ApiContract.MAX_BODY_BYTES;

    assertError(postEncoded("identity", large), 413, "BAD_REQUEST", limit);
    assertError(
        api.request().body(new ByteArrayInputStream(large)).post(COMMIT).then(),
        413,
        "BAD_REQUEST",
        limit);
    assertError(postEncoded("gzip", gzip(large)), 413, "BAD_REQUEST", limit);
  }

  @Test
  void tooManyOperations() {
    Operation[] operations =
        IntStream.rangeClosed(0, ApiContract.MAX_OPERATIONS)
            .mapToObj(i -> table("t" + i))
            .toArray(Operation[]::new);

    assertError(
        api.post(COMMIT, commitOf(operations)),
        400,
        "BAD_REQUEST",
        "" + ApiContract.MAX_OPERATIONS);
  }

  @ParameterizedTest
  @CsvSource({
    "/trees/1st, Reference name must",
    "/trees/main@xyz/entries, Hash",
    "/trees/main@abcdef123/entries, Hash",
    "/trees/main@cafebabe, Hashes are not allowed",
    "/trees/main/contents/a..b, empty element",
    "/trees/main/contents, keys",
    "/trees?fetch=SOME, fetch",
    "/config/repository?type=GC, GC",
    "/trees?max-records=-1, max-records",
    "/trees?page-token=abc, page-token",
    "/trees?filter=ref.name, neither true nor false",
    "/trees/main/history?filter=commit.x, no field",
    "/trees/main/entries?prefix-key=a&min-key=b, prefix-key",
  })
  void aBadPathOrQuery(String path, String cause) {
    assertError(api.get(path), 400, "BAD_REQUEST", cause);
  }

  @Test
  void aMissingNamespaceIsAConflictWithDetailsForClientsThatTakeThem() {
    byte[] commit = NessieJson.write(commitOf(table("a", "b", "t")));
    ValidatableResponse response = api.request().body(commit).post(COMMIT).then();

    assertError(response, 409, "REFERENCE_CONFLICT", "a.b");
    response.body(
        "errorDetails.conflicts.conflictType", hasItem("NAMESPACE_ABSENT"),
        "errorDetails.conflicts.key.elements", hasItem(List.of("a", "b")));
    var olderClient = RestAssured.given().urlEncodingEnabled(false).contentType("application/json");
    assertThat(olderClient.body(commit).post(api.node().url() + "/api/v2" + COMMIT).asString())
        .contains("REFERENCE_CONFLICT")
        .doesNotContain("errorDetails");
  }

  @Test
  void aCompressedBodyWithAByteOrderMarkAndWindowsLineEndsIsFine() throws IOException {
    byte[] saved = ("\ufeff" + GOOD.replace(",", ",\r\n") + "\r\n").getBytes(UTF_8);

    api.request()
        .header("Content-Encoding", "gzip")
        .body(gzip(saved))
        .post(api.commitPath(api.branch("saved")))
        .then()
        .statusCode(200);

    api.get("/trees/saved/contents/t").statusCode(200);
  }

  private void refused(String body, String cause) {
    assertError(
        api.request().body(body.getBytes(UTF_8)).post(COMMIT).then(), 400, "BAD_REQUEST", cause);
  }

  private ValidatableResponse postEncoded(String encoding, byte[] body) {
    return api.request().header("Content-Encoding", encoding).body(body).post(COMMIT).then();
  }

  private static String withKey(String elements) {
    return GOOD.replace("[\"t\"]", "[" + elements + "]");
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    var out = new ByteArrayOutputStream();
    try (var compressing = new GZIPOutputStream(out)) {
      compressing.write(plain);
    }
    return out.toByteArray();
  }
}

package io.refcache.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import io.refcache.api.nessie.NessieJson;
import io.refcache.testing.NodeProcess;
import io.refcache.testing.TestClient;
import io.restassured.path.json.JsonPath;
import io.restassured.response.ValidatableResponse;
import io.restassured.specification.RequestSpecification;
import java.net.URLEncoder;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.ImmutableOperations;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Operations;

/** Requests to one node in Nessie's own types, for tests that match on the answers. */
record Api(NodeProcess node) {
  static final String EMPTY = TestClient.EMPTY;

  RequestSpecification request() {
    return node.api().request();
  }

  ValidatableResponse get(String path) {
    return request().get(path).then();
  }

  /** The body of a successful read. */
  JsonPath read(String path) {
    return get(path).statusCode(200).extract().jsonPath();
  }

  ValidatableResponse post(String path, Object json) {
    return request().body(NessieJson.write(json)).post(path).then();
  }

  String tip(String name) {
    return node.api().head(escape(name));
  }

  void create(String type, String name, String hash) {
    post("/trees?type=" + type + "&name=" + escape(name), Detached.of(hash))
        .statusCode(200)
        .body("reference.type", equalTo(type));
  }

  /** Creates an empty branch. */
  String branch(String name) {
    node.api().createBranch(escape(name), EMPTY).ok();
    return name;
  }

  /** Commits, and returns the new tip. */
  String commit(String branch, Operation... operations) {
    return post(commitPath(branch), commitOf(operations))
        .statusCode(200)
        .extract()
        .path("targetBranch.hash");
  }

  String commitPath(String branch) {
    return "/trees/" + escape(branch) + "@" + tip(branch) + "/history/commit";
  }

  static Operations commitOf(Operation... operations) {
    return ImmutableOperations.builder()
        .commitMeta(CommitMeta.fromMessage("test"))
        .addOperations(operations)
        .build();
  }

  static Operation table(String... key) {
    return Operation.Put.of(ContentKey.of(key), IcebergTable.of(String.join("/", key), 1, 2, 3, 4));
  }

  static Operation namespace(String... key) {
    return Operation.Put.of(ContentKey.of(key), Namespace.of(key));
  }

  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  static void assertError(ValidatableResponse response, int status, String code, String cause) {
    response
        .statusCode(status)
        .contentType("application/json")
        .body(
            "status",
            equalTo(status),
            "errorCode",
            equalTo(code),
            "message",
            containsString(cause));
  }
}

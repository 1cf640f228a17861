package io.refcache.testing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.restassured.http.Headers;
import java.util.Optional;

/** An HTTP answer of any status. */
public record Reply(int status, Headers headers, String body) {
  /** Returns this reply, or fails the test unless its status is 2xx. */
  public Reply ok() {
    if (status / 100 != 2) {
      throw new AssertionError("Expected success, but got " + this);
    }
    return this;
  }

  public JsonNode json() {
    try {
      return TestClient.JSON.readTree(body);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Expected JSON, but got " + this, e);
    }
  }

  /** The value at a JSON pointer such as {@code /reference/hash}, which must be there. */
  public String text(String pointer) {
    JsonNode value = json().at(pointer);
    if (value.isMissingNode()) {
      throw new AssertionError("Expected " + pointer + " in " + this);
    }
    return value.asText();
  }

  /** The hash in a successful answer about a ref or to a commit. */
  public String hash() {
    return text(ok().json().has("targetBranch") ? "/targetBranch/hash" : "/reference/hash");
  }

  public Optional<String> header(String name) {
    return headers.getValues(name).stream().findFirst();
  }

  @Override
  public String toString() {
    return status + " " + body;
  }
}

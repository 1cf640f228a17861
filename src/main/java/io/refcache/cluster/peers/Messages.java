package io.refcache.cluster.peers;

import io.refcache.cluster.coherence.Hold;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.UUID;

/**
 * Format 1 of what peers say. Unknown fields are ignored, so that adjacent versions understand each
 * other; a change of meaning takes a new path.
 */
final class Messages {
  static final String ROOT = "/refcache/peer/v1/";
  static final String CHALLENGE = ROOT + "challenge";
  static final String HOLD = ROOT + "hold";
  static final String RELEASE = ROOT + "release";
  static final String IDENTIFY = ROOT + "identify";
  static final String REPORT = ROOT + "report";

  /** The answer to every message but a request for a report. */
  record Identity(UUID node, UUID member) {}

  private Messages() {}

  static Buffer encode(Hold hold) {
    return json(hold.id())
        .put("names", new JsonArray(hold.names()))
        .put("everything", hold.everything())
        .toBuffer();
  }

  static Buffer encode(Hold.Id hold) {
    return json(hold).toBuffer();
  }

  static Buffer encode(Identity identity) {
    return JsonObject.of("node", identity.node().toString(), "member", identity.member().toString())
        .toBuffer();
  }

  static Hold hold(Buffer body) {
    var json = new JsonObject(body);
    List<String> names =
        List.copyOf(json.getJsonArray("names").stream().map(String.class::cast).toList());
    return new Hold(holdId(json), names, json.getBoolean("everything"));
  }

  static Hold.Id holdId(Buffer body) {
    return holdId(new JsonObject(body));
  }

  static Identity identity(Buffer body) {
    var json = new JsonObject(body);
    return new Identity(
        UUID.fromString(json.getString("node")), UUID.fromString(json.getString("member")));
  }

  private static Hold.Id holdId(JsonObject json) {
    return new Hold.Id(UUID.fromString(json.getString("writer")), json.getLong("number"));
  }

  private static JsonObject json(Hold.Id hold) {
    return new JsonObject().put("writer", hold.writer().toString()).put("number", hold.number());
  }
}

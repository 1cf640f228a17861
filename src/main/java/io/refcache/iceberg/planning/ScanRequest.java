package io.refcache.iceberg.planning;

import static com.google.common.base.Preconditions.checkArgument;
import static io.refcache.iceberg.json.Shape.optional;
import static io.refcache.iceberg.json.Shape.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.refcache.iceberg.format.BadInput;
import io.refcache.iceberg.json.JsonTrees;
import io.refcache.iceberg.json.Shape;
import java.util.Base64;
import java.util.List;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.NoSuchPlanTaskException;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * What a client asks to have planned. The token of a further page is this again, with the snapshot
 * pinned and a {@link Slice}. It needs no signature: it names no file, and nothing that its bearer
 * could not ask for.
 *
 * @param start for the appends after that snapshot; else null
 * @param snapshot null for the current one
 * @param slice null for the first page
 */
public record ScanRequest(
    @Nullable Long start,
    @Nullable Long snapshot,
    JsonNode filter,
    boolean caseSensitive,
    boolean useSnapshotSchema,
    List<String> statsFields,
    @Nullable Slice slice) {

  /**
   * A part of a plan, from a row of one manifest up to another manifest.
   *
   * @param check differs if the manifests or the filter's columns are no longer the plan's
   */
  record Slice(int manifest, int row, int end, String check) {}

  private static final Shape PLACE =
      Shape.that(value -> value.isInt() && value.intValue() >= 0, "a position");

  private static final Shape REQUEST =
      Shape.object(
          optional("snapshot-id", Shape.LONG),
          optional("start-snapshot-id", Shape.LONG),
          optional("end-snapshot-id", Shape.LONG),
          optional("filter", any -> {}),
          optional("case-sensitive", Shape.FLAG),
          optional("use-snapshot-schema", Shape.FLAG),
          optional("stats-fields", Shape.listOf(Shape.TEXT)));

  private static final Shape TOKEN =
      Shape.object(
          required("manifest", PLACE),
          required("row", PLACE),
          required("end", PLACE),
          required("check", Shape.TEXT));

  /**
   * It ignores {@code select}, and {@code min-rows-requested}, which clients send with ordered
   * limits too.
   */
  public static ScanRequest ofPlan(JsonNode body) {
    return BadInput.refusing(() -> of(body, null));
  }

  public static ScanRequest ofTask(JsonNode body) {
    String token =
        BadInput.refusing(
            () -> {
              Shape.object(required("plan-task", Shape.TEXT)).check(body);
              return body.get("plan-task").textValue();
            });
    try {
      JsonNode json = JsonTrees.read(Base64.getUrlDecoder().decode(token));
      TOKEN.check(json);
      return of(
          json,
          new Slice(
              json.get("manifest").intValue(),
              json.get("row").intValue(),
              json.get("end").intValue(),
              json.get("check").textValue()));
    } catch (IllegalArgumentException e) {
      throw new NoSuchPlanTaskException("The plan-task is not from a plan of this server.");
    }
  }

  private static ScanRequest of(JsonNode json, @Nullable Slice slice) {
    REQUEST.check(json);
    Long start = JsonUtil.getLongOrNull("start-snapshot-id", json);
    checkArgument(
        json.has("end-snapshot-id") == (start != null)
            && !(start != null && json.has("snapshot-id")),
        "Give either snapshot-id, or both start-snapshot-id and end-snapshot-id, or none of them.");
    return new ScanRequest(
        start,
        JsonUtil.getLongOrNull(start == null ? "snapshot-id" : "end-snapshot-id", json),
        json.has("filter") ? json.get("filter") : BooleanNode.TRUE,
        json.path("case-sensitive").asBoolean(true),
        json.path("use-snapshot-schema").asBoolean(false),
        json.path("stats-fields").valueStream().map(JsonNode::textValue).toList(),
        slice);
  }

  String token(long pinned, JsonNode plainFilter, Slice part) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("start-snapshot-id", start)
            .put(start == null ? "snapshot-id" : "end-snapshot-id", pinned)
            .put("case-sensitive", caseSensitive)
            .put("use-snapshot-schema", useSnapshotSchema)
            .put("manifest", part.manifest())
            .put("row", part.row())
            .put("end", part.end())
            .put("check", part.check())
            .set("filter", plainFilter);
    statsFields.forEach(json.putArray("stats-fields")::add);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(json.toString().getBytes(UTF_8));
  }

  /** A plan is refused for what a later page has only outlived. */
  RuntimeException missing(String problem) {
    return slice == null ? new BadRequestException("%s", problem) : outlived();
  }

  static RuntimeException outlived() {
    return new NoSuchPlanTaskException(
        "The table no longer has the snapshot or the columns of this plan. Plan the scan again.");
  }
}

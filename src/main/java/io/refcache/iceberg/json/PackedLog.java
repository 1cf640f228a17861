package io.refcache.iceberg.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.primitives.ImmutableLongArray;
import java.io.IOException;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The entries of a {@code snapshot-log} as numbers. Each is a tree only while it is looked at. */
final class PackedLog extends AbstractList<JsonNode> {
  private final ImmutableLongArray timesAndIds;
  private final List<JsonNode> added = new ArrayList<>();

  private PackedLog(ImmutableLongArray timesAndIds) {
    this.timesAndIds = timesAndIds;
  }

  /** Goes over the list at which the parser stands. Null unless each entry has just its numbers. */
  static @Nullable PackedLog read(JsonParser parser) throws IOException {
    ImmutableLongArray.Builder numbers = ImmutableLongArray.builder();
    boolean plain = true;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      plain = plain && readEntry(parser, numbers);
      parser.skipChildren();
    }
    return plain ? new PackedLog(numbers.build()) : null;
  }

  private static boolean readEntry(JsonParser parser, ImmutableLongArray.Builder into)
      throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      return false;
    }
    Long time = null;
    Long id = null;
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      Long number = TableJson.isLong(parser) ? parser.getLongValue() : null;
      time = name.equals("timestamp-ms") ? number : time;
      id = name.equals("snapshot-id") ? number : id;
      parser.skipChildren();
    }
    if (time == null || id == null) {
      return false;
    }
    into.add(time).add(id);
    return true;
  }

  @Override
  public JsonNode get(int index) {
    return 2 * index >= timesAndIds.length()
        ? added.get(index - timesAndIds.length() / 2)
        : JsonNodeFactory.instance
            .objectNode()
            .put("timestamp-ms", timesAndIds.get(2 * index))
            .put("snapshot-id", timesAndIds.get(2 * index + 1));
  }

  @Override
  public boolean add(JsonNode entry) {
    return added.add(entry);
  }

  @Override
  public int size() {
    return timesAndIds.length() / 2 + added.size();
  }
}

package io.refcache.iceberg.json;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * The heap that Iceberg's library takes for what it makes of a tree. It indexes each column by its
 * full name, so a schema takes the length of a struct's name times the number of fields in it.
 *
 * <p>The tree need not be valid: any object with a name counts as a column.
 */
public final class ParsedSize {
  /** A schema is indexed once as it is built, and in more ways once it is the current one. */
  private static final int INDEXES_OF_EACH = 3;

  private static final int MORE_INDEXES_OF_ONE = 5;
  private static final int INDEX_ENTRY_BYTES = 80;
  private static final int ELEMENT_NAME = ".element".length();

  private static final int STRING_BYTES = 48;

  private long objects;
  private long strings;
  private boolean isWide;
  private long columns;
  private long names;
  private long largestNames;
  private long mostColumns;

  private ParsedSize() {}

  public static ParsedSize of(JsonNode tree) {
    var size = new ParsedSize();
    size.add(tree, 0, false);
    return size;
  }

  /** Of the library's objects. */
  public long bytes() {
    return objects
        + INDEX_ENTRY_BYTES * (columns + MORE_INDEXES_OF_ONE * mostColumns)
        + characterBytes() * (INDEXES_OF_EACH * names + MORE_INDEXES_OF_ONE * largestNames);
  }

  /** While the tree is there too, whose strings the library keeps without a copy. */
  public long besideTree() {
    return bytes() - strings;
  }

  /** With the copies that are made when those are written as JSON of that length. */
  public long withText(int length) {
    return bytes() + (isWide ? 7L : 4L) * length;
  }

  /** One character beyond Latin-1 doubles each text that it becomes a part of. */
  private int characterBytes() {
    return isWide ? 2 : 1;
  }

  private void add(JsonNode value, long prefix, boolean inSchema) {
    if (value.isTextual()) {
      objects += 80;
      strings += STRING_BYTES + value.textValue().length();
      add(value.textValue());
    } else if (value.isArray()) {
      objects += 32;
      for (JsonNode element : value) {
        objects += element.isContainerNode() ? 8 : 56;
        add(element, prefix, inSchema);
      }
    } else if (value.isObject()) {
      addObject(value, prefix, inSchema);
    }
  }

  private void addObject(JsonNode object, long prefix, boolean inSchema) {
    long namesBefore = names;
    long columnsBefore = columns;
    boolean isSchema = !inSchema && object.has("fields");
    long fullName = prefix;
    if (inSchema) {
      boolean hasElements = object.has("element") || object.has("value");
      fullName += hasElements ? ELEMENT_NAME : 0;
      fullName += object.has("name") ? object.get("name").asText().length() + 1 : 0;
      int count = (object.has("name") ? 1 : 0) + (hasElements ? 2 : 0);
      columns += count;
      names += count * fullName;
    }
    objects += 64;
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (!inSchema && member.getValue().isTextual()) {
        add(member.getKey());
      }
      add(member.getValue(), fullName, inSchema || isSchema);
    }
    if (isSchema) {
      largestNames = Math.max(largestNames, names - namesBefore);
      mostColumns = Math.max(mostColumns, columns - columnsBefore);
    }
  }

  private void add(String text) {
    boolean wide = false;
    for (int i = 0; i < text.length() && !wide; i++) {
      wide = text.charAt(i) > 0xff;
    }
    objects += (wide ? 2L : 1L) * text.length();
    isWide |= wide;
  }
}

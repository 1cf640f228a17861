package io.refcache.model;

import java.util.UUID;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * A key and what it leads to: a content, a subtree, or nothing.
 *
 * @param key the elements, joined by U+0000. No element holds a control character, so plain string
 *     order is element-by-element order.
 * @param target the id of the content or of the subtree; the empty hash for a removal
 */
public record IndexEntry(String key, Hash target, Content.Type type, UUID contentId) {
  private static final String SEPARATOR = "\0";
  private static final UUID NO_CONTENT = new UUID(0, 0);

  /** An entry of an inner node, under the lowest key of the subtree. */
  public static IndexEntry pointer(String key, Hash node) {
    return new IndexEntry(key, node, Content.Type.UNKNOWN, NO_CONTENT);
  }

  public static IndexEntry removal(String key) {
    return pointer(key, Hash.EMPTY);
  }

  public static String keyOf(ContentKey key) {
    return String.join(SEPARATOR, key.getElements());
  }

  public static ContentKey contentKeyOf(String key) {
    return ContentKey.of(key.split(SEPARATOR, -1));
  }

  /** The key without its last element; empty at the top level. */
  public static String parentOf(String key) {
    return key.substring(0, Math.max(0, key.lastIndexOf(SEPARATOR)));
  }

  public ContentKey contentKey() {
    return contentKeyOf(key);
  }

  public boolean isRemoval() {
    return target.isEmpty();
  }

  public boolean isNamespace() {
    return type.equals(Content.Type.NAMESPACE);
  }

  public int heapBytes() {
    return 184 + 2 * key.length();
  }
}

package io.refcache.tables;

import org.projectnessie.model.ContentKey;

/** Keys as Iceberg's messages and directories spell them. */
final class Names {
  private static final int LONGEST_SEGMENT = 40;

  private Names() {}

  static String of(ContentKey key) {
    return String.join(".", key.getElements());
  }

  static ContentKey parentOf(ContentKey key) {
    return ContentKey.of(key.getElements().subList(0, key.getElementCount() - 1));
  }

  /** Letters, digits, - and _ alone, which mean nothing in a path or a policy. */
  static String asSegment(String element) {
    return element
        .substring(0, Math.min(element.length(), LONGEST_SEGMENT))
        .replaceAll("[^A-Za-z0-9_-]", "_");
  }
}

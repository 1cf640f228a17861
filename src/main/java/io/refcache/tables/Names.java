package io.refcache.tables;

import org.projectnessie.model.ContentKey;

/** Keys as Iceberg's messages spell them. */
final class Names {
  private Names() {}

  static String of(ContentKey key) {
    return String.join(".", key.getElements());
  }

  static ContentKey parentOf(ContentKey key) {
    return ContentKey.of(key.getElements().subList(0, key.getElementCount() - 1));
  }
}

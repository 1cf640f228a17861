package io.refcache.iceberg.format;

import org.projectnessie.model.ContentKey;

/** Keys as Iceberg's messages spell them. */
public final class Names {
  private Names() {}

  public static String of(ContentKey key) {
    return String.join(".", key.getElements());
  }

  public static ContentKey parentOf(ContentKey key) {
    return ContentKey.of(key.getElements().subList(0, key.getElementCount() - 1));
  }
}

package io.refcache.usage;

import io.refcache.model.usage.UsageSubject;
import org.projectnessie.model.ContentKey;

/** Tables as subjects, and estimates of the heap that counting one takes. */
public final class Subjects {
  private static final int ENTRY_BYTES = 160;

  private Subjects() {}

  public static UsageSubject table(ContentKey key) {
    return new UsageSubject(UsageSubject.Kind.TABLE, key.toPathStringEscaped());
  }

  public static int weight(String name) {
    return ENTRY_BYTES + 2 * name.length();
  }

  static int weight(ContentKey key) {
    int weight = ENTRY_BYTES;
    for (String element : key.getElements()) {
      weight += 2 * (element.length() + 1);
    }
    return weight;
  }
}

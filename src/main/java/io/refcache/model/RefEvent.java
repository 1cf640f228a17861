package io.refcache.model;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/**
 * What one write did to a ref, for the record.
 *
 * @param caller empty if nobody had signed in; null if the record does not say
 * @param tip the ref's tip afterwards; null for that of the whole change
 * @param source the ref that the write took commits from, or empty
 * @param keys the first {@link #MOST_KEYS} that changed
 * @param hasAllKeys false if there were more, or if they are not known
 * @param description empty but for {@link Kind#ACCESS}
 */
public record RefEvent(
    Kind kind,
    @Nullable String caller,
    @Nullable Hash tip,
    String source,
    List<Key> keys,
    boolean hasAllKeys,
    String description) {
  public static final int MOST_KEYS = 1000;

  /** Stored by name. */
  public enum Kind {
    CREATE,
    COMMIT,
    MERGE,
    TRANSPLANT,
    REVERT,
    ASSIGN,
    DELETE,
    RESTORE,
    IMPORT,
    /** No ref has changed, but keys or grants have. */
    ACCESS
  }

  public record Key(ContentKey key, Content.Type type) {}

  public RefEvent(
      Kind kind,
      @Nullable String caller,
      @Nullable Hash tip,
      String source,
      List<Key> keys,
      boolean hasAllKeys) {
    this(kind, caller, tip, source, keys, hasAllKeys, "");
  }

  public static RefEvent ofAccess(String caller, String description) {
    return new RefEvent(Kind.ACCESS, caller, null, "", List.of(), true, description);
  }
}

package io.refcache.api.nessie;

import static io.refcache.api.http.ApiException.badRequest;

import io.refcache.api.http.Query;
import io.refcache.api.nessie.filter.KeyPrefix;
import io.refcache.catalog.reads.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/** Content keys and key ranges in paths and queries. */
public final class Keys {
  private Keys() {}

  public static ContentKey parse(String encoded) {
    try {
      ContentKey key = ContentKey.fromPathString(encoded);
      // The model reads "a..b" as a key in the escaped form that begins at its second character.
      if (key.getElementCount() == 0 || (!encoded.startsWith(".") && encoded.contains(".."))) {
        throw badRequest("Content key '" + encoded + "' must not contain an empty element");
      }
      return key;
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw badRequest(String.valueOf(e.getMessage()));
    }
  }

  public static List<ContentKey> all(Query query) {
    return query.all("key").stream().map(Keys::parse).toList();
  }

  /** The range that the parameters ask for, narrowed to the keys that a filter can match. */
  public static KeyRange range(Query query, KeyPrefix matchable) {
    var range =
        new KeyRange(
            optional(query, "min-key"),
            optional(query, "max-key"),
            optional(query, "prefix-key"),
            all(query));
    if (range.prefix() != null && (range.min() != null || range.max() != null)) {
      throw badRequest("The parameter prefix-key cannot be combined with min-key or max-key");
    }
    ContentKey first = matchable.lowerBound();
    return first == null ? range : range.resumeAt(first);
  }

  private static @Nullable ContentKey optional(Query query, String name) {
    String encoded = query.exact(name);
    return encoded == null ? null : parse(encoded);
  }
}

package io.refcache.catalog.reads;

import io.refcache.model.IndexEntry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * The keys that meet all the given conditions. Each narrows what is read.
 *
 * @param min inclusive; also the way to resume a listing
 * @param max inclusive
 * @param prefix that key and all below it, on element boundaries
 * @param keys just these; empty for any
 */
public record KeyRange(
    @Nullable ContentKey min,
    @Nullable ContentKey max,
    @Nullable ContentKey prefix,
    List<ContentKey> keys) {

  public static final KeyRange ALL = new KeyRange(null, null, null, List.of());

  /** The part of this range from {@code key} on, inclusive. */
  public KeyRange resumeAt(ContentKey key) {
    return min != null && min.compareTo(key) > 0 ? this : new KeyRange(key, max, prefix, keys);
  }

  /** The lowest index key of the range. */
  String from() {
    String from = min == null ? "" : IndexEntry.keyOf(min);
    String first = prefix == null ? "" : IndexEntry.keyOf(prefix);
    return from.compareTo(first) > 0 ? from : first;
  }

  /** The lowest index key past the range, or null if there is none. */
  @Nullable String until() {
    String until = max == null ? null : IndexEntry.keyOf(max) + '\0';
    if (prefix == null || prefix.getElementCount() == 0) {
      return until;
    }
    String pastChildren = IndexEntry.keyOf(prefix) + '\1';
    return until != null && until.compareTo(pastChildren) < 0 ? until : pastChildren;
  }
}

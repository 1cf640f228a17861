package io.refcache.api.nessie.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * Keys that begin with some whole elements and then the start of another. In key order they lie
 * next to each other.
 */
public record KeyPrefix(List<String> elements, String partial) {

  /** From the start of a key in the form of the CEL field {@code encodedKey}. */
  static KeyPrefix ofEncoded(String encoded) {
    List<String> parts =
        Stream.of(encoded.split("\\.", -1)).map(part -> part.replace('\u001d', '.')).toList();
    var prefix = new KeyPrefix(parts.subList(0, parts.size() - 1), parts.get(parts.size() - 1));
    try {
      prefix.lowerBound();
      return prefix;
    } catch (IllegalArgumentException | IllegalStateException e) {
      // No key starts like this, as the filter itself will find.
      return new KeyPrefix(List.of(), "");
    }
  }

  /** The first key that can match, or null if every key matches. */
  public @Nullable ContentKey lowerBound() {
    List<String> bound = new ArrayList<>(elements);
    if (!partial.isEmpty()) {
      bound.add(partial);
    }
    return bound.isEmpty() ? null : ContentKey.of(bound);
  }

  /** For a key from the lower bound on: false if neither it nor any later key can match. */
  public boolean reaches(ContentKey key) {
    List<String> all = key.getElements();
    int whole = elements.size();
    return all.size() >= whole
        && all.subList(0, whole).equals(elements)
        && (all.size() == whole || all.get(whole).startsWith(partial));
  }
}

package io.refcache.api.history;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Enums;
import io.refcache.api.http.ApiException;
import io.refcache.api.http.Query;
import io.refcache.api.nessie.Keys;
import io.refcache.api.nessie.Revisions;
import io.refcache.model.RefEvent;
import io.refcache.model.RefMove;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.projectnessie.model.ContentKey;

/**
 * Which changes a request asks for. A null or empty part lets all pass.
 *
 * @param key that key, and all below it
 * @param refPart in lower case, as are the other parts
 */
record ChangeFilter(
    @Nullable String ref,
    @Nullable ContentKey key,
    @Nullable String caller,
    String refPart,
    String keyPart,
    String callerPart,
    Set<RefEvent.Kind> kinds,
    @Nullable Instant since,
    @Nullable Instant until) {
  static ChangeFilter of(Query query, Revisions revisions) {
    String ref = query.get("ref");
    String key = query.exact("key");
    return new ChangeFilter(
        ref == null ? null : revisions.of(ref, null).nameOrDetached(),
        key == null ? null : Keys.parse(key),
        query.get("caller"),
        lowerCase(query.get("ref-contains")),
        lowerCase(query.get("key-contains")),
        lowerCase(query.get("caller-contains")),
        query.all("type").stream()
            .flatMap(types -> Stream.of(types.split(",", -1)))
            .map(ChangeFilter::kind)
            .collect(toSet()),
        time(query, "since"),
        time(query, "until"));
  }

  /** All but the key, which takes the caller's rights into account. */
  boolean passes(RefMove move, RefEvent event) {
    return (ref == null || ref.equals(move.name()))
        && (caller == null || caller.equals(event.caller()))
        && (refPart.isEmpty() || lowerCase(move.name()).contains(refPart))
        && (callerPart.isEmpty() || lowerCase(event.caller()).contains(callerPart))
        && (kinds.isEmpty() || kinds.contains(event.kind()))
        && (since == null || !move.time().isBefore(since))
        && (until == null || move.time().isBefore(until));
  }

  boolean asksForKeys() {
    return key != null || !keyPart.isEmpty();
  }

  boolean passes(ContentKey changed) {
    return (key == null || changed.startsWith(key))
        && (keyPart.isEmpty()
            || lowerCase(String.join(".", changed.getElements())).contains(keyPart));
  }

  private static String lowerCase(@Nullable String text) {
    return text == null ? "" : text.toLowerCase(Locale.ROOT);
  }

  private static RefEvent.Kind kind(String text) {
    return Enums.getIfPresent(RefEvent.Kind.class, text.strip().toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(
            () ->
                ApiException.badRequest(
                    "The parameter 'type' must be among "
                        + List.of(RefEvent.Kind.values())
                        + ", but is '"
                        + text
                        + "'"));
  }

  private static @Nullable Instant time(Query query, String name) {
    String text = query.get(name);
    try {
      // The plus sign of an offset arrives as a space, unless it was escaped.
      return text == null ? null : OffsetDateTime.parse(text.replace(' ', '+')).toInstant();
    } catch (DateTimeException e) {
      throw ApiException.badRequest(
          "The parameter '"
              + name
              + "' must be a time such as 2026-01-31T12:00:00Z, but is '"
              + text
              + "'");
    }
  }
}

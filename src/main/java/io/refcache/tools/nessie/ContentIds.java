package io.refcache.tools.nessie;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;

/** Old clients chose content ids themselves. Here each must be a UUID in lower case. */
final class ContentIds {
  private static final Pattern ANY_CASE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  private ContentIds() {}

  /** One id gives the same UUID in every commit and every run. With no id, the key stands in. */
  static Content canonical(ContentKey key, Content content) {
    String id = requireNonNullElseGet(content.getId(), key::toPathStringEscaped);
    return content.withId(
        ANY_CASE.matcher(id).matches()
            ? id.toLowerCase(Locale.ROOT)
            : UUID.nameUUIDFromBytes(id.getBytes(UTF_8)).toString());
  }
}

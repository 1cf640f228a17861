package io.refcache.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a location may look like, be it a warehouse's in the settings or a table's. */
public final class LocationSyntax {
  /** S3's limit on keys is 1,024 bytes, and a file's name must still fit. */
  private static final int MAX_BYTES = 1000;

  /** Clients disagree on what these mean, or they lead out of a directory. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}?#\\\\]|//|(^|/)\\.\\.?(/|$)|(?i:%2[ef])");

  private static final Pattern FORM =
      Pattern.compile("(?:file:(?://)?)?(/.*)|\\w+://([^/].*)", Pattern.DOTALL);

  private LocationSyntax() {}

  /** Empty if it is no absolute location of a known kind, or is not safe to compare. */
  public static Optional<String> canonical(String given) {
    Matcher form = FORM.matcher(given);
    if (given.getBytes(UTF_8).length > MAX_BYTES
        || !form.matches()
        || (form.group(1) == null && given.startsWith("file:"))) {
      return Optional.empty();
    }
    String whole = requireNonNullElse(form.group(1), form.group(2));
    String path = whole.endsWith("/") ? whole.substring(0, whole.length() - 1) : whole;
    return StorageKind.of(given)
        .filter(kind -> !UNSAFE.matcher(path).find() && !path.endsWith("/"))
        .map(kind -> kind.scheme() + "://" + path);
  }
}

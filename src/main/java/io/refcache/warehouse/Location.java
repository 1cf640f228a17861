package io.refcache.warehouse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.refcache.settings.StorageKind;
import java.util.Collection;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file or directory in canonical form, so that two can be compared as text.
 *
 * @param text with one spelling of its scheme, and no slash at the end
 */
public record Location(String text) {
  /** S3's limit on keys is 1,024 bytes, and a file's name must still fit. */
  private static final int MAX_BYTES = 1000;

  /** Clients disagree on what these mean, or they lead out of a directory. */
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cs}?#\\\\]|//|(^|/)\\.\\.?(/|$)|(?i:%2[ef])");

  private static final Pattern FORM =
      Pattern.compile("(?:file:(?://)?)?(/.*)|\\w+://([^/].*)", Pattern.DOTALL);

  /** Empty if it is no absolute location of a known kind, or is not safe to compare. */
  public static Optional<Location> parse(String given) {
    Matcher form = FORM.matcher(given);
    if (given.getBytes(UTF_8).length > MAX_BYTES
        || !form.matches()
        || (form.group(1) == null && given.startsWith("file:"))) {
      return Optional.empty();
    }
    String path = withoutLastSlash(requireNonNullElse(form.group(1), form.group(2)));
    return StorageKind.of(given)
        .filter(kind -> !UNSAFE.matcher(path).find() && !path.endsWith("/"))
        .map(kind -> new Location(kind.scheme() + "://" + path));
  }

  public static String withoutLastSlash(String text) {
    return text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
  }

  /** Whether {@code other} is this or lies below it. */
  public boolean contains(Location other) {
    return other.asDirectory().startsWith(asDirectory());
  }

  public boolean isInAny(Collection<Location> directories) {
    return directories.stream().anyMatch(directory -> directory.contains(this));
  }

  public Location parent() {
    return new Location(text.substring(0, text.lastIndexOf('/')));
  }

  public String asDirectory() {
    return text + "/";
  }

  /** Empty for a local file. */
  String bucket() {
    return asDirectory().split("/", 4)[2];
  }

  /** What follows the bucket and its slash. */
  String path() {
    return withoutLastSlash(asDirectory().split("/", 4)[3]);
  }

  @Override
  public String toString() {
    return text;
  }
}

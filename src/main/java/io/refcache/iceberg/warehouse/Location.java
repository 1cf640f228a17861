package io.refcache.iceberg.warehouse;

import io.refcache.settings.LocationSyntax;
import java.util.Collection;
import java.util.Optional;

/**
 * A file or directory in canonical form, so that two can be compared as text.
 *
 * @param text with one spelling of its scheme, and no slash at the end
 */
public record Location(String text) {
  private static final int LONGEST_SEGMENT = 40;

  /** Empty if it is no absolute location of a known kind, or is not safe to compare. */
  public static Optional<Location> parse(String given) {
    return LocationSyntax.canonical(given).map(Location::new);
  }

  public static boolean areInOneFolder(String file, String other) {
    Optional<Location> folder = parse(file).map(Location::parent);
    return folder.isPresent() && folder.equals(parse(other).map(Location::parent));
  }

  public static String withoutLastSlash(String text) {
    return text.endsWith("/") ? text.substring(0, text.length() - 1) : text;
  }

  /** A name with letters, digits, - and _ alone, which mean nothing in a path or a policy. */
  public static String asSegment(String name) {
    return name.substring(0, Math.min(name.length(), LONGEST_SEGMENT))
        .replaceAll("[^A-Za-z0-9_-]", "_");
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

  /** For a metadata file: its table's directory, as far as the path tells. */
  public Location tableDirectory() {
    return parent().text().endsWith("/metadata") ? parent().parent() : parent();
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

package io.refcache.model;

import org.jspecify.annotations.Nullable;

/**
 * How the last {@code refcache maintain} ended. It names no table, since anyone may see the status.
 *
 * @param endedAt and {@code succeededAt} are seconds since 1970; the latter is 0 if none has yet
 * @param summary for people
 */
public record MaintenanceRun(
    long endedAt, long succeededAt, boolean succeeded, boolean dryRun, String summary) {
  /** Of the shared value. */
  public static final String NAME = ValueUpdate.PREFIX + "maintenance";

  /** Null for the empty text. */
  public static @Nullable MaintenanceRun parse(String text) {
    String[] parts = text.split(" ", 5);
    return text.isEmpty()
        ? null
        : new MaintenanceRun(
            Long.parseLong(parts[0]),
            Long.parseLong(parts[1]),
            Boolean.parseBoolean(parts[2]),
            Boolean.parseBoolean(parts[3]),
            parts[4]);
  }

  public String text() {
    return endedAt + " " + succeededAt + " " + succeeded + " " + dryRun + " " + summary;
  }
}

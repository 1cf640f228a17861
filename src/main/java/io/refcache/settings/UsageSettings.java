package io.refcache.settings;

/** Whether reads and commits are counted, and how much may wait to be written. */
public record UsageSettings(boolean enabled, long bufferBytes) {
  static UsageSettings read(SettingsReader reader) {
    boolean enabled =
        reader.read(
            "refcache.usage.enabled",
            "true",
            Parsers::flag,
            "Whether reads and commits are [counted](usage.md).");
    int megabytes =
        reader.read(
            "refcache.usage.buffer-mb",
            "32",
            Parsers.integer(1, 4096),
            "Room for the counts of tables that are not yet written, about 200 bytes a table. Refs"
                + " get a quarter as much again. With Redis, callers that wait take up to 1.25 times"
                + " as much again.");
    return new UsageSettings(enabled, (long) megabytes << 20);
  }
}

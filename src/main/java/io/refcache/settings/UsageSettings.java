package io.refcache.settings;

import io.refcache.support.Heap;

/** Whether reads and commits are counted, and how much may wait to be written. */
public record UsageSettings(boolean enabled, long bufferBytes) {
  static UsageSettings read(SettingsReader reader) {
    boolean enabled =
        reader.read(
            "refcache.usage.enabled",
            "true",
            Parsers::flag,
            "Whether reads and commits are [counted](../guides/usage.md).");
    Integer megabytes =
        reader.optional(
            "refcache.usage.buffer-mb",
            Parsers.integer(1, 4096),
            "Room for the counts of tables that are not yet written, about 200 bytes a table. With"
                + " refs, callers and the batch being written, the buffers take up to 3.75 times as"
                + " much. Unset: 1/80 of the heap, up to 32.");
    return new UsageSettings(
        enabled, megabytes != null ? (long) megabytes << 20 : Heap.share(80, 32 << 20));
  }
}

package io.refcache.model.usage;

import java.time.Instant;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** How often a ref or table was read and committed to, and when last. */
public record Usage(
    long reads,
    long commits,
    @Schema(nullable = true) @Nullable Instant lastRead,
    @Schema(nullable = true) @Nullable Instant lastCommit) {
  public static final Usage NONE = new Usage(0, 0, null, null);

  /** From times as {@link #lastReadMillis} gives them. */
  public static Usage ofMillis(long reads, long commits, long lastRead, long lastCommit) {
    return new Usage(reads, commits, instant(lastRead), instant(lastCommit));
  }

  public long uses() {
    return reads + commits;
  }

  /** Since 1970, or 0 for never. */
  public long lastReadMillis() {
    return lastRead == null ? 0 : lastRead.toEpochMilli();
  }

  /** Since 1970, or 0 for never. */
  public long lastCommitMillis() {
    return lastCommit == null ? 0 : lastCommit.toEpochMilli();
  }

  public Usage plus(Usage other) {
    return ofMillis(
        reads + other.reads,
        commits + other.commits,
        Math.max(lastReadMillis(), other.lastReadMillis()),
        Math.max(lastCommitMillis(), other.lastCommitMillis()));
  }

  private static @Nullable Instant instant(long millis) {
    return millis == 0 ? null : Instant.ofEpochMilli(millis);
  }
}

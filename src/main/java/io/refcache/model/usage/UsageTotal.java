package io.refcache.model.usage;

import java.util.Map;
import java.util.UUID;

/**
 * The stored usage of one subject.
 *
 * @param asOfMicros by the database's clock; the total holds every write that ended before then
 * @param receipts by writer
 */
public record UsageTotal(Usage stored, long asOfMicros, Map<UUID, Receipt> receipts) {
  /** A writer's latest batch in the total, and how much of that batch it holds. */
  public record Receipt(long batch, long reads, long commits) {}

  /** The part of {@code share} that this total lacks, by the rule of {@code add_usage}. */
  public Usage lacking(UsageShare share) {
    Receipt receipt = receipts.get(share.writer());
    Usage amounts = share.amounts();
    if (receipt == null || receipt.batch() < share.batch()) {
      return amounts;
    }
    if (receipt.batch() > share.batch()) {
      return Usage.NONE;
    }
    return new Usage(
        Math.max(0, amounts.reads() - receipt.reads()),
        Math.max(0, amounts.commits() - receipt.commits()),
        amounts.lastRead(),
        amounts.lastCommit());
  }

  public UsageTotal orNewer(UsageTotal other) {
    return other.asOfMicros > asOfMicros ? other : this;
  }
}

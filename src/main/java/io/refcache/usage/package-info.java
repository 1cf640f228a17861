/**
 * Counts who reads and commits to which refs and tables. Plain Java, without HTTP.
 *
 * <p>Requests add to {@code StripedCounters}. Each second {@code UsageWriter} moves those into its
 * batch and writes that to counter rows that only this node updates. A batch keeps its number, and
 * grows, until a write of all of it is acknowledged. Each row remembers how much of its latest
 * batch it holds and adds only the excess. So any copy of a batch, old or new, whole or in part,
 * may be written any number of times by anyone, and each use still counts once. That one rule
 * covers a lost acknowledgement, a node that delivers another's copy from Redis, and totals during
 * an outage.
 */
package io.refcache.usage;

/**
 * Commit, merge, transplant, history and diff, written as if no cache existed.
 *
 * <p>It is one package so that its parts can stay hidden behind {@link
 * io.refcache.repository.Repository}. Reads are in {@code Resolver}, {@code ContentReader} and
 * {@code HistoryReader}. A write is a {@code RefWrite}, made by {@code CommitWrite}, {@code
 * MergeWrites} or {@code RefLifecycle}; {@code WriteQueues} groups those for one ref into a {@code
 * WriteBatch}. A merge finds its {@code MergeBase}, and {@code KeyMerger} decides each key.
 */
package io.refcache.repository;

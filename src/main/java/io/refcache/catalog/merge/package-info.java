/**
 * Merges, transplants and reverts. {@code MergeWrites} finds the {@code MergeBase}, and {@code
 * KeyMerger} decides each key. What is inside a table is left to a {@code ContentMerger}.
 */
package io.refcache.catalog.merge;

/**
 * The reference cache. Start at {@code coherence}, which says why a read is never stale. {@code
 * cache} holds the entries, {@code peers} carries the messages, {@code redis} reaches the optional
 * shared tier, and {@code node} puts them together.
 */
package io.refcache.cluster;

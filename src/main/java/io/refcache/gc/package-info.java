/**
 * Reclaims tables' storage. {@code SnapshotExpiry} trims their metadata. A {@code Collector} asks
 * {@code Retention} which commits count, has {@code LiveFiles} mark what those need, and sweeps the
 * rest.
 */
package io.refcache.gc;

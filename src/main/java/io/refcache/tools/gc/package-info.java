/**
 * Reclaims tables' storage. {@code SnapshotExpiry} trims their metadata. A {@code Collector} asks
 * {@code Retention} which commits count, and has {@code LiveFiles} mark what those need. {@code
 * TableDirectories} and {@code OtherCatalogs} say where it may delete, and {@code Deletions} takes
 * the rest.
 */
package io.refcache.tools.gc;

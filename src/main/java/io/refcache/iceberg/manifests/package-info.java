/**
 * Manifests in memory, for merges and scan plans. {@code Manifests} reads them through the {@code
 * ManifestCache}, which holds each by columns, and the statistics of a table's column only once
 * they have been needed.
 */
package io.refcache.iceberg.manifests;

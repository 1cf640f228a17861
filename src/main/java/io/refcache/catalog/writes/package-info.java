/**
 * Changes refs. A write is a {@code RefWrite}, and {@code WriteQueues} groups those for one ref
 * into a {@code WriteBatch}.
 */
package io.refcache.catalog.writes;

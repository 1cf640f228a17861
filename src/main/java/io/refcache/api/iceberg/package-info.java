/**
 * Iceberg's REST catalog protocol, under {@code /iceberg}. No class of Iceberg's is loaded before
 * the first request.
 */
package io.refcache.api.iceberg;

/**
 * What differs between the metadata of a table and a view, and what Iceberg's library says to a bad
 * request.
 */
package io.refcache.iceberg.format;

/**
 * Iceberg's tables, views and namespaces on a branch, written as if no cache existed. The metadata
 * file is the truth, and the repository holds a pointer to it. Refusals are Iceberg's exceptions.
 */
package io.refcache.iceberg.tables;

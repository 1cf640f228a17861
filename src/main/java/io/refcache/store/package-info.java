/**
 * The store interfaces and their one implementation, on PostgreSQL. All SQL is here. May touch
 * {@code model} only.
 */
package io.refcache.store;

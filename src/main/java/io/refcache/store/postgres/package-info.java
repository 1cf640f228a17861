/** The stores on PostgreSQL. All SQL is here. */
package io.refcache.store.postgres;

/** Runs statements: pools, deadlines, errors and the schema. */
package io.refcache.store.postgres.connection;

/** The counts of reads and commits. */
package io.refcache.store.postgres.usage;

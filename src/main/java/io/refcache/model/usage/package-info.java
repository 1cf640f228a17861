/** Counts of reads and commits. */
package io.refcache.model.usage;

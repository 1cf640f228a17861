/**
 * Commit, merge, transplant, history and diff, written as if no cache existed. {@link
 * io.refcache.catalog.Repository} is the way in.
 */
package io.refcache.catalog;

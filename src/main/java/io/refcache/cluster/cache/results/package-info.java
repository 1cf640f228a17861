/**
 * The cache of computed results: their kinds, what each depends on, and one read-through entry
 * point. Knows nothing of HTTP.
 */
package io.refcache.cluster.cache.results;

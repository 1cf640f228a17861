/**
 * The cache of computed results: their kinds, what each depends on, and one read-through entry
 * point. Knows nothing of HTTP. May touch {@code cache}, {@code cache.shared}, {@code logging} and
 * {@code model}.
 */
package io.refcache.cache.results;

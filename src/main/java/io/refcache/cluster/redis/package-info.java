/**
 * The connection to an optional Redis, which may be slow, down or full at any moment. Knows nothing
 * of what is kept there.
 */
package io.refcache.cluster.redis;

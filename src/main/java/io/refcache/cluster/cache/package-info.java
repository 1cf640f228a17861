/** Decorators of the store interfaces, and computed results. */
package io.refcache.cluster.cache;

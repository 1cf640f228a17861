/**
 * Decorators of the store interfaces, and computed results. May touch {@code peers}, {@code
 * coherence}, {@code store} and {@code model}.
 */
package io.refcache.cache;

/**
 * Timers, and the one budget for the memory that requests hold. May touch {@code logging} and
 * {@code model}.
 */
package io.refcache.support;
